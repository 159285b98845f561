package state

import (
	"slices"
	"strings"
	"unicode"

	"github.com/rss-ingest/rss-ingest/internal/link"
	"github.com/rss-ingest/rss-ingest/internal/text"
)

// ChangedMaterially reports whether two plain texts may say different things. Spelling, case,
// punctuation, small words and counters of comments or views do not count. Any other word or figure does.
func ChangedMaterially(oldText, newText string) bool {
	return oldText != newText && compareWords(oldText, newText).material
}

// wordsOf returns the words of a text, without what changes by itself: counters, and tokens in addresses.
func wordsOf(plain string) []string {
	words := text.Words(link.ReplaceIn(plain, link.Bare))
	kept := make([]string, 0, len(words))
	for i, word := range words {
		if isCounter(word) {
			continue
		}
		besideCounter := i > 0 && isCounter(words[i-1]) || i+1 < len(words) && isCounter(words[i+1])
		if !besideCounter || !hasDigit(word) {
			kept = append(kept, word)
		}
	}
	return kept
}

func isCounter(word string) bool {
	switch word {
	case "comment", "comments", "view", "views", "likes", "upvotes", "reply", "replies":
		return true
	}
	return false
}

func hasDigit(word string) bool {
	return strings.ContainsFunc(word, unicode.IsDigit)
}

// sameButForTypos reads two texts side by side, and stops at the first difference that is no slip of the pen.
func sameButForTypos(a, b []string) bool {
	previous := ""
	for len(a) > 0 || len(b) > 0 {
		fromA, fromB := sameOpening(a, b)
		switch {
		case fromA > 0:
			previous = a[fromA-1]
			a, b = a[fromA:], b[fromB:]
		case len(a) > 0 && isDispensable(a[0], previous):
			a = a[1:]
		case len(b) > 0 && isDispensable(b[0], previous):
			b = b[1:]
		default:
			return false
		}
	}
	return true
}

// sameOpening returns how many words of a and of b spell the same first word, or zeros.
func sameOpening(a, b []string) (fromA, fromB int) {
	switch {
	case len(a) == 0 || len(b) == 0:
		return 0, 0
	case a[0] == b[0]:
		return 1, 1
	case hasDigit(a[0]) || hasDigit(b[0]):
		return 0, 0
	case len(a) > 1 && a[0]+a[1] == b[0]:
		return 2, 1
	case len(b) > 1 && b[0]+b[1] == a[0]:
		return 1, 2
	case isTypo(a[0], b[0]):
		return 1, 1
	}
	return 0, 0
}

// isDispensable reports whether a word can come or go without changing what is said.
func isDispensable(word, previous string) bool {
	switch word {
	case "a", "an", "the", "of", "to", "that", "is", "are", "it", "its", "it's", "their", "there", "then", "than":
		return true
	}
	return word == previous && !hasDigit(word)
}

// isTypo reports whether two words are one slip apart: two letters swapped, or one added or
// mistyped. The ends of a word carry too much to be slips: million and billion, Iran and Iraq.
func isTypo(first, second string) bool {
	if isNegation(first) != isNegation(second) {
		return false
	}
	short, long := []rune(first), []rune(second)
	if len(short) > len(long) {
		short, long = long, short
	}
	at := 0
	for at < len(short) && short[at] == long[at] {
		at++
	}
	switch {
	case len(long) < 3 || len(long) > len(short)+1:
		return false
	case len(long) > len(short):
		return slices.Equal(short[at:], long[at+1:]) && at > 0
	case at == len(short)-1:
		return len(short) >= 6
	case short[at] == long[at+1] && short[at+1] == long[at]:
		return slices.Equal(short[at+2:], long[at+2:])
	}
	return at > 0 && slices.Equal(short[at+1:], long[at+1:])
}

func isNegation(word string) bool {
	switch word {
	case "no", "not", "nor", "none", "never", "cannot", "cant", "dont", "wont", "isnt", "doesnt", "didnt":
		return true
	}
	return strings.HasSuffix(word, "n't")
}
