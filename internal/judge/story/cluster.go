package story

import (
	"cmp"
	"container/heap"
	"math"
	"slices"
)

// How alike two groups of reports must be to merge. Where nearly every report has a close
// neighbour, as among news agencies, a weak likeness is more likely real than among blogs,
// where nearly every report stands alone. The threshold moves between these two accordingly.
const (
	crowdedThreshold = 0.09
	loneThreshold    = 0.15
)

// linkage is the average strength of the ties between two groups, given their sum. It is raised for
// groups of unequal size: the more outlets tell a story, the more angles they take, and the lower the average.
// It is lowered where both groups are stories already, as those are often two events of one running affair.
func linkage(sum float64, sizeA, sizeB int) float64 {
	const (
		unequalPower = 0.22
		formedPower  = 0.3
		formedSize   = 3
	)
	larger := float64(max(sizeA, sizeB))
	smaller := float64(min(sizeA, sizeB))
	average := sum / (larger * smaller)
	return average * math.Pow(larger/smaller, unequalPower) / math.Pow(min(smaller, formedSize), formedPower)
}

func thresholdFor(ties [][]tie) float64 {
	hasNeighbour := map[int]bool{}
	for report := range ties {
		for _, t := range ties[report] {
			if t.strength >= loneThreshold {
				hasNeighbour[report] = true
				hasNeighbour[t.report] = true
			}
		}
	}
	crowding := float64(len(hasNeighbour)) / float64(len(ties))
	return loneThreshold - crowding*(loneThreshold-crowdedThreshold)
}

// group is a story while it forms. One that was merged into another has no members.
type group struct {
	members []int
	ties    map[int]float64 // by the other group's index, the sum of the ties between their members
}

// cluster merges the two most alike groups until none are alike enough, and returns the members of each.
func (c *comparer) cluster(ties [][]tie, copies map[string][]int) [][]int {
	groups := newGroups(ties)
	for _, same := range copies {
		for _, other := range same[1:] {
			merge(groups, same[0], other)
		}
	}
	threshold := thresholdFor(ties)
	var queue mergeQueue
	propose := func(a int) {
		for b, sum := range groups[a].ties {
			sizeA, sizeB := len(groups[a].members), len(groups[b].members)
			strength := linkage(sum, sizeA, sizeB)
			if strength >= threshold {
				heap.Push(&queue, proposal{min(a, b), max(a, b), sizeA + sizeB, strength})
			}
		}
	}
	for a := range groups {
		propose(a)
	}
	for queue.Len() > 0 {
		best := heap.Pop(&queue).(proposal)
		a, b := groups[best.a].members, groups[best.b].members
		isStale := len(a) == 0 || len(b) == 0 || len(a)+len(b) != best.size
		if !isStale && !c.editionsDiffer(a, b) {
			merge(groups, best.a, best.b)
			propose(best.a)
		}
	}

	var clusters [][]int
	for _, g := range groups {
		if len(g.members) > 0 {
			clusters = append(clusters, g.members)
		}
	}
	return clusters
}

func newGroups(ties [][]tie) []group {
	groups := make([]group, len(ties))
	for report := range groups {
		groups[report] = group{members: []int{report}, ties: map[int]float64{}}
	}
	for report := range ties {
		for _, t := range ties[report] {
			groups[report].ties[t.report] = t.strength
			groups[t.report].ties[report] = t.strength
		}
	}
	return groups
}

// merge moves the members and the ties of one group into another.
func merge(groups []group, into, from int) {
	groups[into].members = slices.Concat(groups[into].members, groups[from].members)
	for other, sum := range groups[from].ties {
		delete(groups[other].ties, from)
		if other != into {
			groups[into].ties[other] += sum
			groups[other].ties[into] += sum
		}
	}
	groups[from] = group{}
}

// proposal is a possible merge of two groups.
type proposal struct {
	a, b     int
	size     int // of both together when it was made, which tells whether either has grown since
	strength float64
}

// mergeQueue is a heap with the strongest proposal on top.
type mergeQueue []proposal

func (q mergeQueue) Len() int      { return len(q) }
func (q mergeQueue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q *mergeQueue) Push(p any)   { *q = append(*q, p.(proposal)) }

func (q mergeQueue) Less(i, j int) bool {
	return cmp.Or(cmp.Compare(q[j].strength, q[i].strength), q[i].a-q[j].a, q[i].b-q[j].b) < 0
}

func (q *mergeQueue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
