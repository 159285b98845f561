package dedupe

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"

	"github.com/rss-ingest/rss-ingest/internal/prose"
)

// maxTextBytes bounds the work spent on one title or body.
const maxTextBytes = 4096

type word struct {
	hash     uint32
	position int32 // of its first use
}

// wording is a title or body, reduced to what comparison needs.
type wording struct {
	words  []word // distinct, sorted by hash
	sketch uint64 // a bit for each word, to dismiss most pairs at a glance
	facts  uint64 // hash of the numbers, dates, negations and signs, in order
	exact  uint64 // hash of everything, in order
	sides  uint64 // the bits of its words in opposites

	distinctive bool // two authors would hardly choose it for different stories
	generic     bool // only everyday words: "Weekly links"
	blank       bool // names no subject: "", "Untitled", "v2.0", "Release 3"
}

func newWording(text string) wording {
	text = text[:min(len(text), maxTextBytes)]
	w := wording{words: make([]word, 0, len(text)/4)}
	var length, subject, number int // in half words, as a CJK pair overlaps its neighbours
	aboutRelease := false
	for token := range prose.Tokens(text) {
		hash := xxhash.Sum64String(token)
		w.words = append(w.words, word{uint32(hash), int32(len(w.words))})
		w.sketch |= 1 << (hash % 64)
		w.exact = mix(w.exact, hash)
		w.sides |= sides()[token]
		switch classify(token) {
		case numberWord:
			w.facts, number = mix(w.facts, hash), 2
		case factWord:
			w.facts, length = mix(w.facts, hash), length+2
		case commonWord:
			length += 2
			aboutRelease = aboutRelease || strings.HasPrefix(token, "releas") || token == "version" || token == "available"
		case subjectWord:
			length, subject = length+2, subject+2
		case cjkPair:
			length, subject = length+1, subject+1
		}
	}
	w.blank = subject == 0 && (w.facts != 0 || length == 0)
	if hasVersion := w.addSigns(text); hasVersion {
		subject += 4 // a name with a version is as telling as three words
	} else if number > 0 && length >= 4 && !aboutRelease {
		w.blank = false // "My 2026 in review" is plain, but it is a title
	}
	w.generic, w.distinctive = subject == 0, length+number >= 8 && subject >= 6 || length >= 10 && subject >= 4
	w.exact = mix(mix(w.exact, 0), w.facts) // stirred first: in "v1.2" the two are equal, and would cancel
	slices.SortFunc(w.words, func(a, b word) int {
		return cmp.Or(cmp.Compare(a.hash, b.hash), cmp.Compare(a.position, b.position))
	})
	w.words = slices.CompactFunc(w.words, func(a, b word) bool { return a.hash == b.hash })
	return w
}

// isLong reports whether a title has five words. Two CJK characters make a word.
func isLong(title string) bool {
	halves, inWord := 0, false
	for _, r := range title {
		switch {
		case prose.IsCJK(r):
			halves, inWord = halves+1, false
		case unicode.IsSpace(r):
			inWord = false
		case !inWord && prose.IsWordRune(r):
			halves, inWord = halves+2, true
		}
		if halves >= 10 {
			return true
		}
	}
	return false
}

// addSigns adds the facts that tokens lose, as in "C++", "-5%", "€5" and "不支持".
func (w *wording) addSigns(text string) (hasVersion bool) {
	previous := ' '
	for i, r := range text {
		isSign := false
		switch {
		case r == '.' || r == '-' || r == '−':
			next, _ := utf8.DecodeRuneInString(text[i+utf8.RuneLen(r):])
			hasVersion = hasVersion || r == '.' && unicode.IsDigit(previous) && unicode.IsDigit(next)
			isSign = r != '.' && previous == ' ' && unicode.IsDigit(next)
		case r < utf8.RuneSelf:
			isSign = r == '+' || r == '$' || r == '%' || r == '#' && previous != ' '
		default:
			isSign = isCJKFact(r) || strings.ContainsRune("€£¥₹", r)
		}
		if isSign {
			w.facts = mix(w.facts, uint64(r))
		}
		previous = r
	}
	return hasVersion
}

func mix(sum, value uint64) uint64 {
	return bits.RotateLeft64((sum^value)*0x9E3779B97F4A7C15, 29)
}

// resembles reports whether the token sets are similar, with the same facts
// and with the shared words in the same order.
func (w *wording) resembles(other *wording, threshold float64) bool {
	if w.exact == other.exact {
		return true
	}
	total := len(w.words) + len(other.words)
	similar := func(shared int) bool { return float64(shared)/float64(total-shared) >= threshold }
	atMost := (total - bits.OnesCount64(w.sketch^other.sketch)) / 2
	if w.facts != other.facts || opposed(w.sides, other.sides) || !similar(atMost) {
		return false
	}
	shared := w.shared(other, make([][2]int32, 0, 32))
	return similar(len(shared)) && inOrder(shared)
}

// restates is resembles where words may be added but none replaced.
func (w *wording) restates(other *wording, threshold float64) bool {
	return w.exact == other.exact ||
		w.resembles(other, threshold) && len(w.shared(other, nil)) == min(len(w.words), len(other.words))
}

// shared appends to positions where each shared word stands in w and in other.
func (w *wording) shared(other *wording, positions [][2]int32) [][2]int32 {
	for a, b := w.words, other.words; len(a) > 0 && len(b) > 0; {
		switch {
		case a[0].hash < b[0].hash:
			a = a[1:]
		case a[0].hash > b[0].hash:
			b = b[1:]
		default:
			positions = append(positions, [2]int32{a[0].position, b[0].position})
			a, b = a[1:], b[1:]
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
