package rank

import (
	"slices"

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
	counts     map[tfidf.Term]int // of the members that have each term; made when first needed

	// One member is asked about many topics in a row, so its clauses are kept.
	lastRead int
	clauses  []passage
}

func (c *collection) newSharedWords(members []int) *sharedWords {
	return &sharedWords{collection: c, members: members}
}

// isAside reports whether a member names a topic only in clauses that have nothing to do with the other members.
func (s *sharedWords) isAside(member int, t *topic) bool {
	if len(s.members) == 1 {
		return false
	}
	if member != s.lastRead || s.clauses == nil {
		written := s.collection.corpus.Texts[member]
		s.lastRead = member
		s.clauses = s.clausesOf(written.Title + ". " + written.Lead)
	}
	isNamed := false
	for _, clause := range s.clauses {
		if t.countIn(clause) == 0 {
			continue
		}
		if s.sharesTerm(member, clause.terms) {
			return false
		}
		isNamed = true
	}
	return isNamed
}

// isHeadlineOfStory reports whether most of a report's headline is in clauses that tell of this story.
func (s *sharedWords) isHeadlineOfStory(report int) bool {
	balance := 0
	for _, clause := range s.clausesOf(s.collection.corpus.Texts[report].Title) {
		if s.sharesTerm(report, clause.terms) {
			balance += len(clause.terms)
		} else {
			balance -= len(clause.terms)
		}
	}
	return balance > 0
}

func (s *sharedWords) clausesOf(written string) []passage {
	var clauses []passage
	for _, clause := range clauseBreak().Split(written, -1) {
		clauses = append(clauses, s.collection.newPassage(clause))
	}
	return clauses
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
