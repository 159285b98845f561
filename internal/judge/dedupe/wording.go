package dedupe

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"
	"unicode"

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
	plain  string
	words  []word // distinct, sorted by hash
	sketch uint64 // a bit for each word, to dismiss most pairs at a glance
	exact  uint64 // hash of all the words, in order

	statement *facts.Statement // read only once another text has nearly the same words

	distinctive bool // two authors would hardly choose it for different stories
	generic     bool // only everyday words: "Weekly links"
	blank       bool // names no subject: "", "Untitled", "v2.0", "Release 3"
}

// tokens returns the words of a text, split at dots too, so that each part of a version or a date is a number.
func tokens(plain string) []string {
	return text.Words(strings.ReplaceAll(plain, ".", " "))
}

// tally measures a text in half words, as a CJK pair overlaps its neighbours.
type tally struct {
	length       int // of all but numbers
	subject      int // of the words that say what it is about
	hasNumber    bool
	hasFact      bool
	aboutRelease bool
}

func newWording(plain string) wording {
	plain = plain[:min(len(plain), maxTextBytes)]
	all := tokens(plain)
	w := wording{plain: plain, words: make([]word, 0, len(all))}
	var counts tally
	for _, token := range all {
		w.add(token, &counts)
	}
	w.blank = counts.subject == 0 && (counts.hasNumber || counts.hasFact || counts.length == 0)
	if hasVersion(plain) {
		counts.subject += 4 // a name with a version is as telling as three words
	} else if counts.hasNumber && counts.length >= 4 && !counts.aboutRelease {
		w.blank = false // "My 2026 in review" is plain, but it is a title
	}
	w.generic = counts.subject == 0
	w.distinctive = counts.isDistinctive()
	slices.SortFunc(w.words, func(a, b word) int {
		return cmp.Or(cmp.Compare(a.hash, b.hash), cmp.Compare(a.position, b.position))
	})
	w.words = slices.CompactFunc(w.words, func(a, b word) bool { return a.hash == b.hash })
	return w
}

func (w *wording) add(token string, counts *tally) {
	hash := xxhash.Sum64String(token)
	w.words = append(w.words, word{hash: uint32(hash), position: int32(len(w.words))})
	w.sketch |= 1 << (hash % 64)
	w.exact = mix(w.exact, hash)
	switch classify(token) {
	case numberWord:
		counts.hasNumber = true
	case factWord:
		counts.hasFact = true
		counts.length += 2
	case commonWord:
		counts.length += 2
		if strings.HasPrefix(token, "releas") || token == "version" || token == "available" {
			counts.aboutRelease = true
		}
	case subjectWord:
		counts.length += 2
		counts.subject += 2
	case cjkPair:
		counts.length++
		counts.subject++
	}
}

// isDistinctive asks for four words of which three name the subject, or five of which two do.
func (t tally) isDistinctive() bool {
	withNumber := t.length
	if t.hasNumber {
		withNumber += 2
	}
	return (withNumber >= 8 && t.subject >= 6) || (t.length >= 10 && t.subject >= 4)
}

// isLong reports whether a title has five words. Two CJK characters make a word.
func isLong(title string) bool {
	halves, inWord := 0, false
	for _, r := range title {
		switch {
		case text.IsCJK(r):
			halves++
			inWord = false
		case unicode.IsSpace(r):
			inWord = false
		case !inWord && text.IsWordRune(r):
			halves += 2
			inWord = true
		}
		if halves >= 10 {
			return true
		}
	}
	return false
}

// hasVersion reports whether a text has a dot between two digits.
func hasVersion(plain string) bool {
	for i := 1; i+1 < len(plain); i++ {
		if plain[i] == '.' && unicode.IsDigit(rune(plain[i-1])) && unicode.IsDigit(rune(plain[i+1])) {
			return true
		}
	}
	return false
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
	if !similar(atMost) {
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
