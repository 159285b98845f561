package rank

import (
	"regexp"
	"slices"
	"sync"

	"github.com/rss-ingest/rss-ingest/internal/judge/tfidf"
)

// A roundup tells of several events, and joins the story of one of them. Its other parts must not speak for that
// story. No list of words can tell a roundup, but those parts have no word in common with the other reports.

var clauseBreak = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[.,!?] |[;|•·，、；。！？]| (?:and|&|\+|/) `)
})

// sharedWords knows which words the reports of one story have.
type sharedWords struct {
	collection *collection
	members    []int
	counts     map[tfidf.Term]int // of the members that have each term; made when first needed
}

func (c *collection) newSharedWords(members []int) *sharedWords {
	return &sharedWords{collection: c, members: members}
}

// isAside reports whether a member names a topic only in clauses that have nothing to do with the other members.
func (s *sharedWords) isAside(member int, t *topic) bool {
	if len(s.members) == 1 {
		return false
	}
	written := s.collection.corpus.Texts[member]
	clauses := clauseBreak().Split(written.Title+". "+written.Lead, -1)
	naming := slices.DeleteFunc(clauses, func(clause string) bool { return s.collection.countIn(clause, t) == 0 })
	isOnTheStory := func(clause string) bool { return s.sharesTerm(member, s.collection.termsOf(clause)) }
	return len(naming) > 0 && !slices.ContainsFunc(naming, isOnTheStory)
}

// isHeadlineOfStory reports whether most of a report's headline is in clauses that tell of this story.
func (s *sharedWords) isHeadlineOfStory(report int) bool {
	balance := 0
	for _, clause := range clauseBreak().Split(s.collection.corpus.Texts[report].Title, -1) {
		terms := s.collection.termsOf(clause)
		if s.sharesTerm(report, terms) {
			balance += len(terms)
		} else {
			balance -= len(terms)
		}
	}
	return balance > 0
}

// sharesTerm reports whether one of these terms of a report is in at least a third of the story's other reports.
func (s *sharedWords) sharesTerm(report int, terms []tfidf.Term) bool {
	if s.counts == nil {
		s.counts = map[tfidf.Term]int{}
		for _, member := range s.members {
			for _, weight := range s.collection.corpus.Vectors[member] {
				s.counts[weight.Term]++
			}
		}
	}
	own := 0
	if slices.Contains(s.members, report) {
		own = 1
	}
	return slices.ContainsFunc(terms, func(term tfidf.Term) bool {
		return 3*(s.counts[term]-own) >= len(s.members)-own
	})
}
