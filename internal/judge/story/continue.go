package story

import (
	"cmp"
	"maps"
	"slices"
)

// minBeyondName is how alike a story and an earlier report must still be without the name that they share.
// A place or a person is in the news for many reasons: a hotel in Hong Kong does not continue a trial there.
const minBeyondName = 0.08

// continued returns the earlier reports that are copies of a member or, on average, close to the members.
func (c *comparer) continued(members []int, ties []reportTies, earlierCopies map[string][]int) []int {
	sums := map[int]float64{}
	closest := map[int]tie{} // for each earlier report, the member that is most like it
	for _, member := range members {
		for _, t := range ties[member].toEarlier {
			report := int(t.report)
			sums[report] += float64(t.strength)
			if t.strength > closest[report].strength {
				closest[report] = tie{int32(member), t.strength}
			}
		}
	}
	strengths := map[int]float64{}
	for report, sum := range sums {
		strength := linkage(sum, len(members), 1)
		if strength < loneThreshold || c.editionsDiffer(members, []int{report}) {
			continue
		}
		if strength*c.shareBeyondName(int(closest[report].report), report) >= minBeyondName {
			strengths[report] = strength
		}
	}
	for _, member := range members {
		for _, report := range earlierCopies[c.reports[member].Original] {
			strengths[report] = 1
		}
	}
	return slices.SortedFunc(maps.Keys(strengths), func(a, b int) int {
		return cmp.Or(cmp.Compare(strengths[b], strengths[a]), a-b)
	})
}

// shareBeyondName returns how much of the likeness of two reports is left without the two weightiest words that
// both have. Those are most often a name. Capitals would not tell, as many headlines and scripts cannot give them.
func (c *comparer) shareBeyondName(a, b int) float64 {
	var total, first, second float32
	ofB := c.corpus.Distinctive(b)
	for _, weight := range c.corpus.Distinctive(a) {
		other, _ := ofB.Find(weight.Term)
		product := weight.Value * other.Value
		total += product
		second = max(second, min(first, product))
		first = max(first, product)
	}
	return float64(1 - (first+second)/total)
}
