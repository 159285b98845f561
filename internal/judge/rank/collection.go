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
	ranked   int             // how many of the texts are ranked
	holders  [][]int32       // for each term, the ranked texts that have it, in their order
	leadRows []func() string // of each ranked text; see inRows
	likeness func() *likeness
}

func newCollection(texts []tfidf.Text, ranked int) *collection {
	c := &collection{corpus: tfidf.New(texts), ranked: ranked}
	c.holders = make([][]int32, c.corpus.Size())
	for item, vector := range c.corpus.Vectors[:ranked] {
		for _, weight := range vector {
			if c.holders[weight.Term] == nil {
				c.holders[weight.Term] = make([]int32, 0, c.corpus.Frequency(weight.Term))
			}
			c.holders[weight.Term] = append(c.holders[weight.Term], int32(item))
		}
	}
	for _, t := range texts[:ranked] {
		c.leadRows = append(c.leadRows, sync.OnceValue(func() string { return inRows(t.Lead) }))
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

// passage is a part of one of the texts.
type passage struct {
	written string
	terms   []tfidf.Term
}

func (c *collection) newPassage(written string) passage {
	p := passage{written: written}
	for _, word := range text.Words(written) {
		if isContent(word) {
			p.terms = append(p.terms, c.corpus.Term(word))
		}
	}
	return p
}
