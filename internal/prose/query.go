package prose

import (
	"math"
	"slices"
	"strings"
	"unicode"
)

// Query is the folded words of a search. A document matches when it holds them all.
type Query []string

// ParseQuery splits words at spaces and drops the punctuation around each, except that of "C++", "C#" and ".NET".
func ParseQuery(words string) Query {
	var query Query
	for word := range strings.FieldsSeq(Fold(Clean(words))) {
		word = strings.TrimLeftFunc(word, func(r rune) bool { return unicode.IsPunct(r) && r != '.' })
		word = strings.TrimRightFunc(word, func(r rune) bool { return unicode.IsPunct(r) && r != '#' })
		if word != "" && !slices.Contains(query, word) {
			query = append(query, word)
		}
	}
	return query
}

// Score ranks a document by its folded title and body; 0 means a word is missing.
// Repeats count for less and less, long bodies are discounted as in BM25, and a
// word in the title outweighs any number in the body.
func (q Query) Score(title, body string) float64 {
	const typicalBody = 2000
	damping := 1.2 * (0.25 + 0.75*math.Sqrt(float64(len(body))/typicalBody))
	score := 0.0
	for _, word := range q {
		inTitle, inBody := countForms(title, word), float64(countForms(body, word))
		if inTitle == 0 && inBody == 0 {
			return 0
		}
		score += inBody / (inBody + damping)
		if inTitle > 0 {
			score += 2 + float64(len(word))/float64(len(title))
		}
	}
	return score
}

// countForms lets "database" and "databases" find each other.
func countForms(text, word string) int {
	stem := word
	if len(word) > 5 && !strings.HasSuffix(word, "ss") { // "news" and "rails" are not "new" and "rail"
		stem = strings.TrimSuffix(word, "s")
	}
	if !strings.Contains(text, stem) {
		return 0
	}
	if count := CountWord(text, stem); count > 0 || len(word) <= 2 {
		return count
	}
	return CountWord(text, stem+"s")
}
