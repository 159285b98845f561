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

// Fold returns text in the form we compare: lower case, in one Unicode form, with straight apostrophes.
func Fold(text string) string {
	return strings.ToLower(norm.NFKC.String(strings.ReplaceAll(text, "’", "'")))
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
