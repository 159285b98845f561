package dedupe

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/judge/facts"
	"github.com/rss-ingest/rss-ingest/internal/sets"
)

// maxTextBytes bounds the work spent on one title or body.
const maxTextBytes = 4096

// wording is a title or body, reduced to the hashes that comparison needs.
type wording struct {
	plain   string
	words   []uint64 // distinct, in the order of their first use
	exact   uint64   // of all the words, or 0 if there are none
	numbers uint64   // of those that have digits
}

// tokens returns the words of a text, split at dots too, so that each part of a version or a date is a number.
func tokens(plain string) []string {
	return text.Words(strings.ReplaceAll(plain, ".", " "))
}

func newWording(plain string) wording {
	plain = plain[:min(len(plain), maxTextBytes)]
	all := tokens(plain)
	w := wording{plain: plain, words: make([]uint64, 0, len(all))}
	for _, token := range all {
		hash := xxhash.Sum64String(token)
		w.words = sets.AppendNew(w.words, hash)
		w.exact = mix(w.exact, hash)
		if text.HasDigit(token) {
			w.numbers = mix(w.numbers, hash)
		}
	}
	return w
}

// mix adds value to a hash of a sequence, in which order counts.
func mix(sum, value uint64) uint64 {
	return bits.RotateLeft64((sum^value)*0x9E3779B97F4A7C15, 29)
}

// resembles reports whether two texts share enough of their words, in the same order, and state the same facts.
func (w *wording) resembles(other *wording, threshold float64) bool {
	if w.numbers != other.numbers {
		return false
	}
	places := w.placesIn(other)
	all := len(w.words) + len(other.words) - len(places)
	isSimilar := all == 0 || float64(len(places))/float64(all) >= threshold
	return isSimilar && inOrder(places) && !facts.Clash(w.plain, other.plain)
}

// restates is resembles where words may be added but none replaced.
func (w *wording) restates(other *wording, threshold float64) bool {
	return w.resembles(other, threshold) && len(w.placesIn(other)) == min(len(w.words), len(other.words))
}

// placesIn returns where the other text has each word that the two share.
func (w *wording) placesIn(other *wording) []int {
	places := make([]int, 0, len(w.words))
	for _, word := range w.words {
		if place := slices.Index(other.words, word); place >= 0 {
			places = append(places, place)
		}
	}
	return places
}

// inOrder tells "A beats B" from "B beats A". It allows a rotation, which is
// how "Reuters: …" becomes "… - Reuters".
func inOrder(places []int) bool {
	descents := 0
	for i, place := range places {
		if place > places[(i+1)%len(places)] {
			descents++
		}
	}
	return descents <= 1
}
