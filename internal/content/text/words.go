package text

import (
	"iter"
	"strings"
	"unicode/utf8"
)

// typicalWordBytes, which includes the space, sizes the slices that hold words.
const typicalWordBytes = 5

// Words returns the folded words of text. Names keep the signs that tell them apart
// ("c++", "c#", ".net", "3.5.0"), and a possessive "'s" is dropped. A run of CJK
// gives its overlapping pairs of characters, or itself when it is one character long.
func Words(text string) []string {
	folded := Fold(text)
	words := make([]string, 0, len(folded)/typicalWordBytes)
	for word := range scan(folded) {
		if !word.closesRun {
			words = append(words, folded[word.start:word.end])
		}
	}
	return words
}

// Terms returns the stemmed words of text, stop words included.
func Terms(text string) []string {
	terms := Words(text)
	for i, word := range terms {
		terms[i] = Stem(word)
	}
	return terms
}

// span is where a word stands in a text, in bytes.
type span struct {
	start, end int

	// closesRun marks the last character of a run of CJK, which the run's last pair
	// has covered already. Search needs it so that every character starts some word.
	closesRun bool
}

// scan yields the words of text, which need not be folded.
func scan(text string) iter.Seq[span] {
	return func(yield func(span) bool) {
		for at := 0; at < len(text); {
			r, size := utf8.DecodeRuneInString(text[at:])
			switch {
			case IsWordRune(r):
				end := wordEnd(text, at)
				if !yield(span{start: wordStart(text, at, end), end: end}) {
					return
				}
				at = end + possessiveLength(text[end:])
			case IsCJK(r):
				end := runEnd(text, at, IsCJK)
				if !yieldPairs(text, at, end, yield) {
					return
				}
				at = end
			default:
				at += size
			}
		}
	}
}

// wordStart takes in the dot of ".NET". Other words lose a leading dot, so that
// "gitignore" finds ".gitignore".
func wordStart(text string, start, end int) int {
	afterDot := start > 0 && text[start-1] == '.'
	if afterDot && strings.EqualFold(text[start:end], "net") {
		return start - 1
	}
	return start
}

// wordEnd returns where the word that begins at start ends.
func wordEnd(text string, start int) int {
	end := start
	// Nearly all words are ASCII, which needs no decoding.
	for end < len(text) && (isASCIILetter(text[end]) || isDigit(text[end])) {
		end++
	}
	if end < len(text) && text[end] >= utf8.RuneSelf {
		end = runEnd(text, end, IsWordRune)
	}
	for end+1 < len(text) && text[end] == '.' && isDigit(text[end-1]) && isDigit(text[end+1]) {
		end = runEnd(text, end+1, IsWordRune)
	}
	if end-start > 1 || !isASCIILetter(text[start]) {
		return end
	}
	// Signs matter after a single letter. "Notepad" should still find "Notepad++".
	switch {
	case strings.HasPrefix(text[end:], "++"):
		return end + len("++")
	case strings.HasPrefix(text[end:], "#"):
		return end + len("#")
	}
	return end
}

func runEnd(text string, start int, belongs func(rune) bool) int {
	for i, r := range text[start:] {
		if !belongs(r) {
			return start + i
		}
	}
	return len(text)
}

// possessiveLength returns the length of the "'s" that rest begins with, or 0.
func possessiveLength(rest string) int {
	if !strings.HasPrefix(rest, "'s") {
		return 0
	}
	next, _ := utf8.DecodeRuneInString(rest[len("'s"):])
	if IsWordRune(next) {
		return 0
	}
	return len("'s")
}

// yieldPairs yields each character of a CJK run together with the one after it.
func yieldPairs(text string, start, end int, yield func(span) bool) bool {
	for at := start; at < end; {
		_, first := utf8.DecodeRuneInString(text[at:end])
		_, second := utf8.DecodeRuneInString(text[at+first : end])
		if !yield(span{start: at, end: at + first + second, closesRun: second == 0 && at > start}) {
			return false
		}
		at += first
	}
	return true
}
