package rank

import (
	"regexp"
	"sync"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/judge/tfidf"
	"github.com/rss-ingest/rss-ingest/internal/lazy"
)

// collection holds the texts of the items that are ranked, followed by those of earlier ones.
// The earlier ones show which words are rare, and which go together. It is safe for concurrent use.
type collection struct {
	corpus    *tfidf.Corpus
	ranked    int                // how many of the texts are ranked
	sentences []func() []passage // of each ranked text's lead, in which many pages may be looked for
	likeness  func() *likeness
}

func newCollection(texts []tfidf.Text, ranked int) *collection {
	c := &collection{corpus: tfidf.New(texts), ranked: ranked}
	for _, t := range texts[:ranked] {
		c.sentences = append(c.sentences, sync.OnceValue(func() []passage { return c.passagesOf(t.Lead, sentenceBreak()) }))
	}
	c.likeness = sync.OnceValue(func() *likeness { return newLikeness(c.corpus) })
	return c
}

// passage is a part of one of the texts.
type passage struct {
	written string
	terms   []tfidf.Term
}

func (c *collection) newPassage(written string) passage {
	p := passage{written: written}
	for _, word := range text.Words(written) {
		if !text.IsStopWord(word) {
			p.terms = append(p.terms, c.corpus.Term(word))
		}
	}
	return p
}

// passagesOf splits a text at some breaks.
func (c *collection) passagesOf(written string, breaks *regexp.Regexp) []passage {
	var passages []passage
	for _, part := range breaks.Split(written, -1) {
		passages = append(passages, c.newPassage(part))
	}
	return passages
}

// The categories follow a lead as sentences of their own, and may have no capital.
var sentenceBreak = lazy.Regexp(`\. |。`)
