package rank

import (
	"slices"
	"sync"

	"github.com/rss-ingest/rss-ingest/internal/judge/tfidf"
	"github.com/rss-ingest/rss-ingest/internal/lazy"
)

// A roundup tells of several events, and joins the story of one of them. Its other parts must not speak for that
// story. No list of words can tell a roundup, but those parts have no word in common with the other reports.

var clauseBreak = lazy.Regexp(`[.,!?] |[;|•·，、；。！？]| (?:and|&|\+|/) `)

// sharedWords knows which words the reports of one story have.
type sharedWords struct {
	collection *collection
	members    []int
	counts     func() map[tfidf.Term]int // of the members that have each term; few stories need them
}

func (c *collection) newSharedWords(members []int) sharedWords {
	counts := sync.OnceValue(func() map[tfidf.Term]int {
		counts := map[tfidf.Term]int{}
		for _, member := range members {
			for _, weight := range c.corpus.Vectors[member] {
				counts[weight.Term]++
			}
		}
		return counts
	})
	return sharedWords{collection: c, members: members, counts: counts}
}

// onStory returns the clauses of a report's text that have a term which a third of the story's other reports have.
func (s sharedWords) onStory(report int, written string) passage {
	own := 0
	if slices.Contains(s.members, report) {
		own = 1
	}
	isShared := func(term tfidf.Term) bool { return 3*(s.counts()[term]-own) >= len(s.members)-own }
	var kept passage
	for _, clause := range s.collection.passagesOf(written, clauseBreak()) {
		if slices.ContainsFunc(clause.terms, isShared) {
			kept.written += clause.written + "\n"
			kept.terms = append(kept.terms, clause.terms...)
		}
	}
	return kept
}

// isHeadlineOfStory reports whether most of a report's headline tells of this story.
func (s sharedWords) isHeadlineOfStory(report int) bool {
	title := s.collection.corpus.Texts[report].Title
	return 2*len(s.onStory(report, title).terms) > len(s.collection.newPassage(title).terms)
}

// asidesOf returns the test for a topic that a member names only in clauses which have nothing to do with the story.
func (s sharedWords) asidesOf(member int) func(*topic) bool {
	written := s.collection.corpus.Texts[member]
	onStory := sync.OnceValue(func() passage { return s.onStory(member, written.Title+". "+written.Lead) })
	return func(t *topic) bool { return len(s.members) > 1 && t.countIn(onStory()) == 0 }
}
