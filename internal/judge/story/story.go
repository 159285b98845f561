// Package story finds the reports that tell of one event. It is looser than package
// dedupe, which finds copies of one report: a story only shares a line of the
// triage, and each of its reports can still be read.
package story

import (
	"cmp"
	"slices"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/judge/facts"
	"github.com/rss-ingest/rss-ingest/internal/judge/tfidf"
)

// Memory is how long after a report another can continue its story.
const Memory = 7 * 24 * time.Hour

// Report is what grouping needs to know of an item, beside its text.
type Report struct {
	Time time.Time

	// Notice marks a report about its own publisher, such as an outage. Another's, in the same words, is another event.
	Notice bool

	// Original is shared by reports that are known to be copies of each other. It may be empty.
	Original string
}

// Cluster is the reports of one event, as indexes into the reports given to Group.
type Cluster struct {
	Members []int // the most typical first
	Earlier []int // earlier reports of the same event, the most similar first
}

// Group forms stories of the first fresh reports, each of which is in exactly one. The other
// reports are earlier ones, which a story may continue. The corpus begins with their texts, in the
// same order. Stories come in the order of their first reports.
func Group(corpus *tfidf.Corpus, reports []Report, fresh int) []Cluster {
	c := &comparer{corpus: corpus, reports: reports, fresh: fresh, editions: make([]*facts.Edition, len(reports))}
	ties := c.compareAll()
	earlierCopies := c.copies(fresh, len(reports))

	var stories []Cluster
	for _, members := range c.cluster(ties) {
		c.sortByTypicality(members)
		stories = append(stories, Cluster{
			Members: members,
			Earlier: c.continued(members, ties, earlierCopies),
		})
	}
	return stories
}

// copies lists the reports in a range by their Original.
func (c *comparer) copies(from, to int) map[string][]int {
	copies := map[string][]int{}
	for i := from; i < to; i++ {
		original := c.reports[i].Original
		if original != "" {
			copies[original] = append(copies[original], i)
		}
	}
	return copies
}

// sortByTypicality puts first the report that has most in common with the others.
func (c *comparer) sortByTypicality(members []int) {
	slices.Sort(members)
	if len(members) == 1 {
		return
	}
	total := map[tfidf.Term]float64{}
	for _, member := range members {
		for _, weight := range c.corpus.Distinctive(member) {
			total[weight.Term] += float64(weight.Value)
		}
	}
	typicality := map[int]float64{}
	for _, member := range members {
		for _, weight := range c.corpus.Distinctive(member) {
			typicality[member] += float64(weight.Value) * total[weight.Term]
		}
	}
	slices.SortStableFunc(members, func(a, b int) int { return cmp.Compare(typicality[b], typicality[a]) })

	// Among copies of that report, the one that came first leads.
	original := c.reports[members[0]].Original
	for i, member := range members {
		if original != "" && c.reports[member].Original == original && member < members[0] {
			members[0], members[i] = member, members[0]
		}
	}
}
