package facts

import (
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/lazy"
)

var isQualifier = lazy.WordSet(`alpha beta rc preview anti fake false denies denied half
	today tonight tomorrow yesterday morning afternoon evening am pm`)

// IsFactWord reports whether a folded word changes what a text states when it alone is added or replaced:
// a figure, a part of a date, a negation, or a letter as in "Plan B".
func IsFactWord(word string) bool {
	if text.IsCJK(firstRune(word)) {
		const directions = "上下涨漲跌升降胜勝败敗な"
		return isNegation(word) || strings.ContainsAny(word, cjkNumerals+directions)
	}
	_, isNumberWord := numberWords()[word]
	isNegated := strings.HasPrefix(word, "un") && strings.HasSuffix(word, "ed") && word != "united" // "unconfirmed"
	isLetter := len(word) == 1 && !strings.ContainsAny(word, "aism")                                // but "a", "I", "it's" and "I'm"
	return text.HasDigit(word) || isNumberWord || factorOf(word) > 1 || romanValue(word) > 1 || isLetter ||
		isNegated || isNegation(word) || isQualifier(word) || IsCalendarWord(word)
}

// Statement is what a text commits itself to.
type Statement struct {
	stated  []string // its fact words and signs, in order
	stances map[stance]bool
}

// ReadStatement reads a plain text.
func ReadStatement(plain string) *Statement {
	s := &Statement{stances: map[stance]bool{}}
	all := split(plain)
	for i, p := range all {
		endsName := (p.written == "+" || p.written == "#") && p.space == "" // C++ and C#
		if all.isSign(i) || endsName {
			s.stated = append(s.stated, p.written)
		}
		if !p.isWord() {
			continue
		}
		for _, word := range inCharacters([]string{p.folded}) {
			s.stances[stanceOf(word)] = true
			if IsFactWord(word) {
				s.stated = append(s.stated, word)
			}
		}
	}
	return s
}

// Clashes reports whether two texts in nearly the same words state different facts:
// one has a figure, date, sign or negation that the other lacks, or they take opposite sides.
func (s *Statement) Clashes(other *Statement) bool {
	for taken := range s.stances {
		if other.stances[taken.opposite()] && !other.stances[taken] && !s.stances[taken.opposite()] {
			return true
		}
	}
	return !slices.Equal(s.stated, other.stated)
}
