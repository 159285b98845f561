package story

import (
	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/judge/tfidf"
)

// minBeyondName is how alike a story and an earlier report must still be without the name that they share.
// A place or a person is in the news for many reasons: a hotel in Hong Kong does not continue a trial there.
const minBeyondName = 0.1

// phrase is up to three terms in a row, which is as long as most names. Unused places are tfidf.Unknown.
type phrase [3]tfidf.Term

// shareBeyondName returns how much of the likeness of two reports is left without the weightiest phrase that
// both have. It goes by the order of words and not by capitals, which many headlines and scripts cannot give.
func (c *comparer) shareBeyondName(a, b int) float64 {
	products := map[tfidf.Term]float64{}
	total := 0.0
	ofB := c.corpus.Distinctive(b)
	for _, weight := range c.corpus.Distinctive(a) {
		if other, found := ofB.Find(weight.Term); found {
			products[weight.Term] = float64(weight.Value * other.Value)
			total += products[weight.Term]
		}
	}
	inB := c.phrasesOf(b, products)
	weightiest := 0.0
	for shared := range c.phrasesOf(a, products) {
		if inB[shared] {
			weightiest = max(weightiest, products[shared[0]]+products[shared[1]]+products[shared[2]])
		}
	}
	if total == 0 {
		return 0
	}
	return 1 - weightiest/total
}

// phrasesOf returns the phrases of a report that are made of some terms.
func (c *comparer) phrasesOf(report int, terms map[tfidf.Term]float64) map[phrase]bool {
	const none = tfidf.Unknown
	phrases := map[phrase]bool{}
	for _, passage := range []string{c.texts[report].Title, c.texts[report].Lead} {
		beforeLast, last := none, none
		for _, word := range text.Words(passage) {
			term := c.corpus.Term(word)
			if _, isWanted := terms[term]; !isWanted {
				beforeLast, last = none, none
				continue
			}
			phrases[phrase{none, none, term}] = true
			phrases[phrase{none, last, term}] = true
			phrases[phrase{beforeLast, last, term}] = true
			beforeLast, last = last, term
		}
	}
	return phrases
}
