package dedupe

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/judge/facts"
)

// maxTextBytes bounds the work spent on one title or body.
const maxTextBytes = 4096

type word struct {
	hash     uint32
	position int32 // of its first use
}

// wording is a title or body, reduced to what comparison needs.
type wording struct {
	plain   string
	words   []word // distinct, sorted by hash
	sketch  uint64 // a bit for each word, to dismiss most pairs at a glance
	exact   uint64 // hash of all the words, in order
	numbers uint64 // likewise, of those that have digits

	// These cost more, and are read only once another text has nearly the same words.
	statement *facts.Statement
	kind      *titleKind
}

// tokens returns the words of a text, split at dots too, so that each part of a version or a date is a number.
func tokens(plain string) []string {
	return text.Words(strings.ReplaceAll(plain, ".", " "))
}

func newWording(plain string) wording {
	plain = plain[:min(len(plain), maxTextBytes)]
	all := tokens(plain)
	w := wording{plain: plain, words: make([]word, len(all))}
	for position, token := range all {
		hash := xxhash.Sum64String(token)
		w.words[position] = word{hash: uint32(hash), position: int32(position)}
		w.sketch |= 1 << (hash % 64)
		w.exact = mix(w.exact, hash)
		if text.HasDigit(token) {
			w.numbers = mix(w.numbers, hash)
		}
	}
	slices.SortFunc(w.words, func(a, b word) int {
		return cmp.Or(cmp.Compare(a.hash, b.hash), cmp.Compare(a.position, b.position))
	})
	w.words = slices.CompactFunc(w.words, func(a, b word) bool { return a.hash == b.hash })
	return w
}

// is returns what kind of title the text makes.
func (w *wording) is() *titleKind {
	if w.kind == nil {
		w.kind = readTitleKind(w.plain)
	}
	return w.kind
}

// mix adds value to a hash of a sequence, in which order counts.
func mix(sum, value uint64) uint64 {
	return bits.RotateLeft64((sum^value)*0x9E3779B97F4A7C15, 29)
}

// resembles reports whether the token sets are similar, with the same facts
// and with the shared words in the same order.
func (w *wording) resembles(other *wording, threshold float64) bool {
	if w.exact == other.exact {
		return !w.clashes(other)
	}
	total := len(w.words) + len(other.words)
	similar := func(shared int) bool { return float64(shared)/float64(total-shared) >= threshold }
	atMost := (total - bits.OnesCount64(w.sketch^other.sketch)) / 2
	if w.numbers != other.numbers || !similar(atMost) {
		return false
	}
	shared := w.shared(other, make([][2]int32, 0, 32))
	return similar(len(shared)) && inOrder(shared) && !w.clashes(other)
}

// clashes reports whether the two state different facts.
func (w *wording) clashes(other *wording) bool {
	return w.plain != other.plain && w.read().Clashes(other.read())
}

func (w *wording) read() *facts.Statement {
	if w.statement == nil {
		w.statement = facts.ReadStatement(w.plain)
	}
	return w.statement
}

// restates is resembles where words may be added but none replaced.
func (w *wording) restates(other *wording, threshold float64) bool {
	return w.resembles(other, threshold) && len(w.shared(other, nil)) == min(len(w.words), len(other.words))
}

// shared appends to positions where each shared word stands in w and in other.
func (w *wording) shared(other *wording, positions [][2]int32) [][2]int32 {
	a, b := w.words, other.words
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0].hash < b[0].hash:
			a = a[1:]
		case a[0].hash > b[0].hash:
			b = b[1:]
		default:
			positions = append(positions, [2]int32{a[0].position, b[0].position})
			a = a[1:]
			b = b[1:]
		}
	}
	return positions
}

// inOrder tells "A beats B" from "B beats A". It allows a rotation, which is
// how "Reuters: …" becomes "… - Reuters".
func inOrder(positions [][2]int32) bool {
	slices.SortFunc(positions, func(a, b [2]int32) int { return cmp.Compare(a[0], b[0]) })
	descents := 0
	for i, p := range positions {
		if p[1] > positions[(i+1)%len(positions)][1] {
			descents++
		}
	}
	return descents <= 1
}
