// Package story finds the reports that tell of one event. It is looser than package
// dedupe, which finds copies of one report: a story only shares a line of the
// triage, and each of its reports can still be read.
package story

import (
	"slices"
	"time"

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
	c := newComparer(corpus, reports)
	bonds, earlier := c.compareAll(fresh)
	firstCopies := c.copies(0, fresh)
	earlierCopies := c.copies(fresh, len(reports))

	var stories []Cluster
	for _, members := range c.cluster(bonds, firstCopies) {
		c.sortByTypicality(members)
		stories = append(stories, Cluster{
			Members: members,
			Earlier: c.continued(members, earlier, earlierCopies),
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
	vectors := make([]tfidf.Vector, len(members))
	for i, member := range members {
		vectors[i] = c.corpus.Distinctive(member)
		for _, weight := range vectors[i] {
			total[weight.Term] += float64(weight.Value)
		}
	}
	typicality := make([]tie, len(members))
	for i, member := range members {
		typicality[i].report = member
		for _, weight := range vectors[i] {
			typicality[i].strength += float64(weight.Value) * total[weight.Term]
		}
	}
	for i, typical := range strongest(typicality, len(members)) {
		members[i] = typical.report
	}

	// Among copies of that report, the one that came first leads.
	original := c.reports[members[0]].Original
	for i, member := range members {
		if original != "" && c.reports[member].Original == original && member < members[0] {
			members[0], members[i] = member, members[0]
		}
	}
}

// continued returns the earlier reports that are copies of a member or, on average, close to the members.
func (c *comparer) continued(members []int, earlier [][]tie, earlierCopies map[string][]int) []int {
	strengths := map[int]float64{}
	closest := map[int]tie{} // for each earlier report, the member that is most like it
	for _, member := range members {
		for _, t := range earlier[member] {
			strengths[t.report] += t.strength
			if t.strength > closest[t.report].strength {
				closest[t.report] = tie{member, t.strength}
			}
		}
	}
	var found []tie
	for _, member := range members {
		for _, report := range earlierCopies[c.reports[member].Original] {
			delete(strengths, report)
			found = append(found, tie{report, 1})
		}
	}
	for report, sum := range strengths {
		strength := linkage(sum, len(members), 1)
		if strength < loneThreshold || c.editionsDiffer(members, []int{report}) {
			continue
		}
		if strength*c.shareBeyondName(closest[report].report, report) >= minBeyondName {
			found = append(found, tie{report, strength})
		}
	}
	var reports []int
	for _, t := range strongest(found, maxTies) {
		reports = append(reports, t.report)
	}
	return slices.Compact(reports)
}
