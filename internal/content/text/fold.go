// Package text decides what a word is, for everything that compares texts:
// search, filters, grouping and ranking. It also holds the query language.
// It works on plain text, and knows nothing of HTML or Markdown.
package text

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Fold returns text in the form we compare: lower case, in one Unicode form, with
// straight apostrophes. Only the stretches that are not ASCII take the slow path.
func Fold(text string) string {
	if start, _ := nextNonASCII(text); start == len(text) {
		return strings.ToLower(text)
	}
	folded := make([]byte, 0, len(text))
	for text != "" {
		start, end := nextNonASCII(text)
		folded = appendLowerASCII(folded, text[:start])
		stretch := strings.ToLower(norm.NFKC.String(text[start:end]))
		folded = append(folded, strings.ReplaceAll(stretch, "’", "'")...)
		text = text[end:]
	}
	return string(folded)
}

func appendLowerASCII(folded []byte, ascii string) []byte {
	folded = append(folded, ascii...)
	added := folded[len(folded)-len(ascii):]
	for i, c := range added {
		if 'A' <= c && c <= 'Z' {
			added[i] = c + ('a' - 'A')
		}
	}
	return folded
}

// nextNonASCII finds the first stretch of text that is not ASCII. The stretch
// includes the character before it, since it may open with an accent on that letter.
func nextNonASCII(text string) (start, end int) {
	for start < len(text) && text[start] < utf8.RuneSelf {
		start++
	}
	end = start
	for end < len(text) && text[end] >= utf8.RuneSelf {
		end++
	}
	if end > start && start > 0 {
		start--
	}
	return start, end
}

// IsCJK reports whether r is of a script in which spaces do not mark off each
// word: Chinese, Japanese, Korean and also Thai.
func IsCJK(r rune) bool {
	const firstThai = 0x0E00
	if r < firstThai {
		return false
	}
	return r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
}

// IsWordRune reports whether r continues a word in a script that has spaces.
func IsWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return isASCIILetter(byte(r)) || isDigit(byte(r))
	}
	return unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && !IsCJK(r)
}

func isASCIILetter(c byte) bool {
	lower := c | 0x20
	return lower >= 'a' && lower <= 'z'
}

func isDigit(c byte) bool {
	return c >= '0' && c <= '9'
}

// CountWord returns how often word stands whole in text. Both are already folded.
// An edge of word that is CJK or punctuation needs no boundary.
func CountWord(text, word string) int {
	if word == "" {
		return 0
	}
	first, _ := utf8.DecodeRuneInString(word)
	last, _ := utf8.DecodeLastRuneInString(word)
	count := 0
	end := 0
	for {
		offset := strings.Index(text[end:], word)
		if offset < 0 {
			return count
		}
		start := end + offset
		end = start + len(word)
		before, _ := utf8.DecodeLastRuneInString(text[:start])
		after, _ := utf8.DecodeRuneInString(text[end:])
		joinedBefore := IsWordRune(first) && IsWordRune(before)
		joinedAfter := IsWordRune(last) && IsWordRune(after)
		if !joinedBefore && !joinedAfter {
			count++
		}
	}
}

// HasDigit reports whether text has a digit of any script.
func HasDigit(text string) bool {
	return strings.ContainsFunc(text, unicode.IsDigit)
}
