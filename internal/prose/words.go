package prose

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Fold returns text in the form we compare: lower case, in one Unicode form, with
// straight apostrophes. Only the stretches that are not ASCII take the slow path.
func Fold(text string) string {
	folded := make([]byte, 0, len(text))
	for text != "" {
		ascii := 0
		for ascii < len(text) && text[ascii] < utf8.RuneSelf {
			ascii++
		}
		end := ascii
		for end < len(text) && text[end] >= utf8.RuneSelf {
			end++
		}
		if end > ascii && ascii > 0 {
			ascii-- // the stretch may open with an accent on the letter before it
		}
		folded = append(folded, text[:ascii]...)
		LowerASCII(folded[len(folded)-ascii:])
		folded = append(folded, strings.ReplaceAll(strings.ToLower(norm.NFKC.String(text[ascii:end])), "’", "'")...)
		text = text[end:]
	}
	return string(folded)
}

// LowerASCII folds the ASCII letters of text in place.
func LowerASCII(text []byte) {
	for i, c := range text {
		if c-'A' < 26 {
			text[i] = c | 0x20
		}
	}
}

// IsCJK reports whether r is of a script that is written without spaces between words.
func IsCJK(r rune) bool {
	return r >= 0x0E00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai))
}

// IsWordRune reports whether r continues a word in a script that has spaces.
func IsWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return r|0x20 >= 'a' && r|0x20 <= 'z' || r >= '0' && r <= '9'
	}
	return unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && !IsCJK(r)
}

// Tokens yields the folded words of text. A CJK run gives its overlapping pairs
// of characters, or itself when it is one character long.
func Tokens(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := Fold(text); rest != ""; {
			r, size := utf8.DecodeRuneInString(rest)
			switch {
			case IsWordRune(r):
				size = runLength(rest, IsWordRune)
				if !yield(rest[:size]) {
					return
				}
			case IsCJK(r):
				size = runLength(rest, IsCJK)
				if !yieldPairs(rest[:size], yield) {
					return
				}
			}
			rest = rest[size:]
		}
	}
}

func runLength(text string, belongs func(rune) bool) int {
	for i, r := range text {
		if !belongs(r) {
			return i
		}
	}
	return len(text)
}

func yieldPairs(run string, yield func(string) bool) bool {
	for {
		_, first := utf8.DecodeRuneInString(run)
		_, second := utf8.DecodeRuneInString(run[first:])
		if !yield(run[:first+second]) {
			return false
		}
		if first+second == len(run) {
			return true
		}
		run = run[first:]
	}
}

// CountWord returns how often word stands whole in text. Both are already folded.
// An edge of word that is CJK or punctuation needs no boundary.
func CountWord(text, word string) int {
	first, _ := utf8.DecodeRuneInString(word)
	last, _ := utf8.DecodeLastRuneInString(word)
	count := 0
	for from := 0; word != ""; {
		at := strings.Index(text[from:], word)
		if at < 0 {
			break
		}
		at += from
		from = at + len(word)
		before, _ := utf8.DecodeLastRuneInString(text[:at])
		after, _ := utf8.DecodeRuneInString(text[from:])
		joined := IsWordRune(first) && IsWordRune(before) || IsWordRune(last) && IsWordRune(after)
		if !joined {
			count++
		}
	}
	return count
}
