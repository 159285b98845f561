package rank

import (
	"sync"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/judge/tfidf"
)

// collection holds the texts of the items that are ranked, followed by those of earlier ones.
// The earlier ones show which words are rare, and which go together. It is safe for concurrent use.
type collection struct {
	corpus   *tfidf.Corpus
	ranked   int       // how many of the texts are ranked
	holders  [][]int32 // for each term, the ranked texts that have it, in their order
	likeness func() *likeness
}

func newCollection(texts []tfidf.Text, ranked int) *collection {
	c := &collection{corpus: tfidf.New(texts), ranked: ranked}
	c.holders = make([][]int32, c.corpus.Size())
	for item, vector := range c.corpus.Vectors[:ranked] {
		for _, weight := range vector {
			c.holders[weight.Term] = append(c.holders[weight.Term], int32(item))
		}
	}
	c.likeness = sync.OnceValue(func() *likeness { return newLikeness(c.corpus) })
	return c
}

// holdersOf returns the ranked texts that have a term.
func (c *collection) holdersOf(term tfidf.Term) []int32 {
	if term == tfidf.Unknown {
		return nil
	}
	return c.holders[term]
}

// termsOf returns the terms of a passage from one of the texts.
func (c *collection) termsOf(passage string) []tfidf.Term {
	var terms []tfidf.Term
	for _, word := range text.Words(passage) {
		if isContent(word) {
			terms = append(terms, c.corpus.Term(word))
		}
	}
	return terms
}
