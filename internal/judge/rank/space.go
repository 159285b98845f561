package rank

import (
	"sync"

	"github.com/rss-ingest/rss-ingest/internal/judge/tfidf"
)

// space holds the texts of the items that are ranked, followed by those of earlier ones.
// The earlier ones show which words are rare, and which go together. It is safe for concurrent use.
type space struct {
	corpus   *tfidf.Corpus
	vectors  []tfidf.Vector    // of unit length, one for each text
	items    int               // how many of the texts are ranked
	postings [][]tfidf.Posting // of the ranked texts only
	leadRows []func() string   // of each ranked text; see inRows
	subjects func() *subjects
}

func newSpace(texts []tfidf.Text, items int) *space {
	s := &space{corpus: tfidf.New(texts), items: items}
	for _, vector := range s.corpus.Vectors {
		s.vectors = append(s.vectors, vector.Unit())
	}
	s.postings = s.corpus.Postings(s.vectors[:items])
	for _, t := range texts[:items] {
		s.leadRows = append(s.leadRows, sync.OnceValue(func() string { return inRows(t.Lead) }))
	}
	s.subjects = sync.OnceValue(func() *subjects { return newSubjects(s.corpus) })
	return s
}
