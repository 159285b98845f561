package rank

import (
	"regexp"
	"sync"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/judge/facts"
	"github.com/rss-ingest/rss-ingest/internal/judge/tfidf"
	"github.com/rss-ingest/rss-ingest/internal/lazy"
)

// collection holds the texts of the items that are ranked, followed by those of earlier ones.
// The earlier ones show which words are rare, and which go together. It is safe for concurrent use.
type collection struct {
	corpus   *tfidf.Corpus
	ranked   int       // how many of the texts are ranked
	readings []reading // of each ranked text
	likeness func() *likeness
}

func newCollection(texts []tfidf.Text, ranked int) *collection {
	c := &collection{corpus: tfidf.New(texts), ranked: ranked}
	for _, t := range texts[:ranked] {
		c.readings = append(c.readings, c.newReading(t))
	}
	c.likeness = sync.OnceValue(func() *likeness { return newLikeness(c.corpus) })
	return c
}

// reading is what the terms of a text do not tell. Each part is worked out when a topic first needs it.
type reading struct {
	sentences func() []passage // of the lead
	names     func() []string  // see facts.NamesByThemselves
	english   func() string    // the text, folded, or "" if it is in another language
}

func (c *collection) newReading(t tfidf.Text) reading {
	return reading{
		sentences: sync.OnceValue(func() []passage { return c.passagesOf(t.Lead, sentenceBreak()) }),
		names:     sync.OnceValue(func() []string { return facts.NamesByThemselves(t.Title + "\n" + t.Lead) }),
		english: sync.OnceValue(func() string {
			if text.LanguageOf(t.Title, t.Lead) != text.English {
				return ""
			}
			return text.Fold(t.Title + " " + t.Lead)
		}),
	}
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
