package facts

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/runes"
	"golang.org/x/text/unicode/norm"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/judge/facts/dictionary"
	"github.com/rss-ingest/rss-ingest/internal/lazy"
)

// sameButForTypos reads two texts side by side, and stops at the first difference that is no slip of the pen.
func sameButForTypos(a, b []string) bool {
	// In a few characters each one counts: 服务正常, 服务异常.
	const leastCharacters = 15
	forgivesCharacters := min(len(a), len(b)) >= leastCharacters
	previous := ""
	for len(a) > 0 || len(b) > 0 {
		fromA, fromB := sameOpening(a, b)
		if fromA == 0 && forgivesCharacters {
			fromA, fromB = slippedCharacter(a, b)
		}
		switch {
		case fromA+fromB > 0:
			previous = strings.Join(a[:fromA], "")
			a = a[fromA:]
			b = b[fromB:]
		case len(a) > 0 && len(b) > 0 && isPictograph(a[0]) && isPictograph(b[0]):
			return false // one that comes or goes is an ornament, but ✅ in place of ❌ is news
		case len(a) > 0 && isDispensable(a, previous):
			a = a[1:]
		case len(b) > 0 && isDispensable(b, previous):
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
	case isFigurePart(a[0]) || isFigurePart(b[0]) || strings.ContainsFunc(a[0]+b[0], text.IsCJK):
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

// slippedCharacter is sameOpening for one Chinese, Japanese or Korean character that is
// mistyped, added or left out, or two that are swapped. The texts must agree again after it.
func slippedCharacter(a, b []string) (fromA, fromB int) {
	const agreeing = 2
	for _, slip := range [][2]int{{1, 1}, {1, 0}, {0, 1}, {2, 2}} {
		fromA, fromB = slip[0], slip[1]
		if fromA > len(a) || fromB > len(b) {
			continue
		}
		if fromA == 2 && (a[0] != b[1] || a[1] != b[0]) {
			continue
		}
		afterA := a[fromA:min(len(a), fromA+agreeing)]
		afterB := b[fromB:min(len(b), fromB+agreeing)]
		if slices.Equal(afterA, afterB) && !slices.ContainsFunc(slices.Concat(a[:fromA], b[:fromB]), isNoSlip) {
			return fromA, fromB
		}
	}
	return 0, 0
}

// isNoSlip reports whether a word is other than one character, or a character that can turn a sentence by itself.
func isNoSlip(word string) bool {
	const (
		figures = cjkNumerals + "半今去明昨年月日周週时時分秒일이삼사오육칠팔구십백"
		poles   = "已前后後高低多少生死上下左右东東西南北内外大小閉正异異男女早晚新旧春夏秋冬"
	)
	_, hasOpposite := listedStances()[word]
	return !text.IsCJK(firstRune(word)) || hasOpposite || isNegation(word) || strings.ContainsAny(word, figures+poles)
}

// isSmallWord is true of the words that are most often left out or mistaken for each other.
// Most stop words are not among them: "before", "all" and "may" all carry a fact.
var isSmallWord = lazy.WordSet("a an the of to at in and that is are it its it's their there they're then than")

// isDispensable reports whether the first of some words can come or go without changing what is said.
func isDispensable(words []string, previous string) bool {
	word := words[0]
	if word == "to" && len(words) > 1 && isFigurePart(words[1]) {
		return false // "fell 3%" is not "fell to 3%"
	}
	isDoubled := word == previous && !isFigurePart(word)
	return isSmallWord(word) || isPictograph(word) || isDoubled
}

// isFigurePart reports whether a word has a digit, or is a sign.
func isFigurePart(word string) bool {
	return text.HasDigit(word) || !unicode.IsLetter(firstRune(word))
}

// isTypo reports whether one word is the other, misspelt.
func isTypo(first, second string) bool {
	if isNegation(first) != isNegation(second) || stanceOf(first) == stanceOf(second).opposite() {
		return false
	}
	first, second = strings.ReplaceAll(first, "'", ""), strings.ReplaceAll(second, "'", "")
	if len(first) > 3 && slices.Equal(skeleton(first), skeleton(second)) {
		return true
	}
	if first == second {
		return true
	}
	// A slip that makes another word may be none: "county" and "country".
	return isOneSlipApart(first, second) && (!dictionary.HasWord(first) || !dictionary.HasWord(second))
}

// isOneSlipApart reports whether two letters are swapped, or one is added or mistyped.
// The ends of a word carry too much to be slips: million and billion, Iran and Iraq.
func isOneSlipApart(first, second string) bool {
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

// skeleton returns a word without what people most often get wrong: its accents and its doubled letters.
func skeleton(word string) []rune {
	return slices.Compact([]rune(runes.Remove(runes.In(unicode.Mn)).String(norm.NFD.String(word))))
}
