package facts

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/lazy"
)

var plainMarks = strings.NewReplacer("‐", "-", "–", "-", "−", "-", "’", "'", "*", "")

// normalize makes digits, spaces, hyphens and apostrophes of every kind plain ones, and drops emphasis.
func normalize(passage string) string {
	return plainMarks.Replace(norm.NFKC.String(passage))
}

// piece is a word, a number, or any other single character but a space. Each CJK character is a word.
// Facts lie in the case, signs and punctuation that text.Words leaves out.
type piece struct {
	written string
	folded  string
	space   string // the white space before it
}

// pieces are those of one passage, in order.
type pieces []piece

func split(passage string) pieces {
	rest := normalize(passage)
	all := make(pieces, 0, len(rest)/4)
	for {
		trimmed := strings.TrimLeftFunc(rest, unicode.IsSpace)
		if trimmed == "" {
			return all
		}
		space := rest[:len(rest)-len(trimmed)]
		written := trimmed[:pieceLength(trimmed)]
		rest = trimmed[len(written):]
		opensWord := space != "" || all.at(len(all)-1).is("", "$", "(", "-")
		if written == "." && opensWord && unicode.IsDigit(firstRune(rest)) {
			decimals := rest[:pieceLength(rest)]
			written = "0." + decimals // ".5" is not 5
			rest = rest[len(decimals):]
		}
		all = append(all, piece{written: written, folded: strings.ToLower(written), space: space})
	}
}

// pieceLength returns how many bytes the first piece of a passage has.
func pieceLength(passage string) int {
	first, size := utf8.DecodeRuneInString(passage)
	if !text.IsWordRune(first) {
		return size
	}
	previous := first
	for i, r := range passage {
		if !text.IsWordRune(r) && !joins(previous, r, firstRune(passage[i+1:])) {
			return i
		}
		previous = r
	}
	return len(passage)
}

// joins reports whether a mark stands within a word or a number, as in "isn't" and "1,200.5".
func joins(before, mark, after rune) bool {
	if mark == '\'' {
		return text.IsWordRune(after)
	}
	return (mark == '.' || mark == ',') && unicode.IsDigit(before) && unicode.IsDigit(after)
}

// at returns an empty piece beyond either end.
func (p pieces) at(i int) piece {
	if i < 0 || i >= len(p) {
		return piece{}
	}
	return p[i]
}

func (p piece) isWord() bool {
	first := firstRune(p.written)
	return text.IsWordRune(first) || text.IsCJK(first)
}

func (p piece) isNumber() bool { return unicode.IsDigit(firstRune(p.written)) }

func (p piece) isLowerCase() bool { return unicode.IsLower(firstRune(p.written)) }

func firstRune(word string) rune {
	if word == "" {
		return 0
	}
	first, _ := utf8.DecodeRuneInString(word)
	return first
}

// isSign reports whether a piece is a sign that belongs to a figure or a name, as in -5, $40, <3, 7% and C++.
func (p pieces) isSign(i int) bool {
	before, after := p.at(i-1), p.at(i+1)
	if p[i].is("-") {
		isHyphen := before.isWord() && p[i].isAttached()
		return !isHyphen && after.isNumber() && after.isAttached()
	}
	if p[i].is("+", "#") && p[i].isAttached() {
		return true
	}
	mark := firstRune(p[i].written)
	isSymbol := mark == '%' || (mark != '|' && unicode.In(mark, unicode.Sc, unicode.Sm))
	return isSymbol && (before.isNumber() || after.isNumber())
}

// withDigitsApart splits the words that have both letters and digits, such as "v3.5" and "40kg".
func (p pieces) withDigitsApart() pieces {
	apart := make(pieces, 0, len(p))
	for _, whole := range p {
		if !text.HasDigit(whole.written) {
			apart = append(apart, whole)
			continue
		}
		space := whole.space
		for _, part := range digitsOrNotPattern().FindAllString(whole.written, -1) {
			apart = append(apart, piece{written: part, folded: strings.ToLower(part), space: space})
			space = ""
		}
	}
	return apart
}

var digitsOrNotPattern = lazy.Regexp(`\d+(?:[.,']\d+)*|\D+`)

// String returns the passage as it was written.
func (p pieces) String() string {
	var written strings.Builder
	for _, next := range p {
		written.WriteString(next.space + next.written)
	}
	return strings.TrimSpace(written.String())
}

// after returns i, or the next index if the piece at i is one of these.
func (p pieces) after(i int, skipped ...string) int {
	isDash := p.at(i).is("-") && !p.at(i).isAttached() // it parts what a hyphen would join
	if p.at(i).is(skipped...) && !isDash {
		return i + 1
	}
	return i
}

func (p piece) is(words ...string) bool { return slices.Contains(words, p.folded) }

func (p piece) isCJK() bool { return text.IsCJK(firstRune(p.written)) }

// isAttached reports whether a piece follows the one before it with no space.
func (p piece) isAttached() bool { return p.written != "" && p.space == "" }
