package facts

import (
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/lazy"
	"github.com/rss-ingest/rss-ingest/internal/sets"
)

var isQualifier = lazy.WordSet(`alpha beta rc preview anti fake false denies denied
	today tonight tomorrow yesterday morning afternoon evening am pm`)

// IsFactWord reports whether a folded word changes what a text states when it alone is added or replaced:
// a figure, a part of a date, a negation, or a letter as in "Plan B".
func IsFactWord(word string) bool {
	if text.IsCJK(firstRune(word)) {
		const directions = "上下涨漲跌升降胜勝败敗な"
		return isNegation(word) || strings.ContainsAny(word, cjkNumerals+directions)
	}
	isScale := len(word) > len("mln") && scaleOf(word) > 1
	isNegated := strings.HasPrefix(word, "un") && strings.HasSuffix(word, "ed") && word != "united" // "unconfirmed"
	// A letter alone names a kind, as in "plan B". These four come from "a", "I", "it's" and "I'm".
	isLetter := len(word) == 1 && !strings.ContainsAny(word, "aism")
	isNumber := text.HasDigit(word) || isNumberWord(word) || isScale || slices.Contains(romanNumerals[1:], word)
	return isNumber || isLetter || isNegated || isNegation(word) || isQualifier(word) || IsCalendarWord(word)
}

// Clash reports whether two texts in nearly the same words state different facts:
// one has a figure, date, sign or negation that the other lacks, or they take opposite sides.
func Clash(a, b string) bool {
	if a == b {
		return false
	}
	statedA, stancesA := readStatement(a)
	statedB, stancesB := readStatement(b)
	onlyInB := sets.Without(stancesB, stancesA)
	isOpposed := func(taken stance) bool { return slices.Contains(onlyInB, taken.opposite()) }
	return !slices.Equal(statedA, statedB) || slices.ContainsFunc(sets.Without(stancesA, stancesB), isOpposed)
}

// readStatement returns what a text commits itself to: its fact words and signs in order, and the sides that it takes.
func readStatement(plain string) (stated []string, stances []stance) {
	all := split(plain)
	for i, p := range all {
		if all.isSign(i) || (p.isWord() && IsFactWord(p.folded)) {
			stated = append(stated, p.folded)
		}
		if p.isWord() {
			stances = append(stances, stanceOf(p.folded))
		}
	}
	return stated, stances
}
