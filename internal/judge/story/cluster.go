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
	if sizeA == 1 && sizeB == 1 {
		return sum
	}
	larger := float64(max(sizeA, sizeB))
	smaller := float64(min(sizeA, sizeB))
	average := sum / (larger * smaller)
	return average * math.Pow(larger/smaller, unequalPower) / math.Pow(min(smaller, formedSize), formedPower)
}

func (g *groups) threshold() float64 {
	crowded := 0.0
	for _, ties := range g.ties {
		if slices.ContainsFunc(ties, func(t tie) bool { return t.strength >= loneThreshold }) {
			crowded++
		}
	}
	return loneThreshold - crowded/float64(len(g.ties))*(loneThreshold-crowdedThreshold)
}

// cluster merges the two most alike groups until none are alike enough, and returns the members of each.
func (c *comparer) cluster(ties []reportTies) [][]int {
	g := newGroups(ties)
	threshold := g.threshold()
	for _, same := range c.copies(0, c.fresh) {
		for _, other := range same[1:] {
			g.merge(same[0], other)
		}
	}
	var queue mergeQueue
	propose := func(a int) {
		for _, sum := range g.sumTies(a) {
			if float64(sum.strength) < threshold {
				continue // as for most; a linkage is never more than its sum
			}
			b := int(sum.report)
			sizeA, sizeB := len(g.members[a]), len(g.members[b])
			strength := linkage(float64(sum.strength), sizeA, sizeB)
			if strength >= threshold {
				heap.Push(&queue, proposal{min(a, b), max(a, b), sizeA + sizeB, strength})
			}
		}
	}
	for a := range g.members {
		propose(a)
	}
	for queue.Len() > 0 {
		best := heap.Pop(&queue).(proposal)
		a, b := g.members[best.a], g.members[best.b]
		isStale := len(a) == 0 || len(b) == 0 || len(a)+len(b) != best.size
		if !isStale && !c.editionsDiffer(a, b) {
			g.merge(best.a, best.b)
			propose(best.a)
		}
	}
	return slices.DeleteFunc(g.members, func(members []int) bool { return len(members) == 0 })
}

// groups are the stories while they form. Each is known by the index of one of its reports.
type groups struct {
	groupOf []int32   // by report
	members [][]int   // by group; none once it is merged into another
	ties    [][]tie   // by group, those of all its members
	sums    []float32 // scratch space for sumTies, by group
}

// newGroups puts each report in a group of its own. It takes over the ties between them, which are many.
func newGroups(ties []reportTies) *groups {
	g := &groups{ties: make([][]tie, len(ties)), sums: make([]float32, len(ties))}
	counts := make([]int, len(ties)) // lists that grew by themselves would take twice the memory
	for report, own := range ties {
		for _, t := range own.toFresh {
			counts[t.report]++
		}
		g.groupOf = append(g.groupOf, int32(report))
		g.members = append(g.members, []int{report})
		g.ties[report] = make([]tie, 0, counts[report]+len(own.toFresh))
	}
	for report, own := range ties {
		g.ties[report] = append(g.ties[report], own.toFresh...)
		ties[report].toFresh = nil
		for _, t := range own.toFresh {
			g.ties[t.report] = append(g.ties[t.report], tie{int32(report), t.strength})
		}
	}
	return g
}

// merge moves the members and the ties of one group into another.
func (g *groups) merge(into, from int) {
	for _, member := range g.members[from] {
		g.groupOf[member] = int32(into)
	}
	g.members[into] = append(g.members[into], g.members[from]...)
	g.ties[into] = append(g.ties[into], g.ties[from]...)
	g.members[from] = nil
	g.ties[from] = nil
}

// sumTies replaces a group's ties by one with each other group, which is their sum, and returns those.
func (g *groups) sumTies(group int) []tie {
	summed := g.ties[group][:0]
	for _, t := range g.ties[group] {
		other := g.groupOf[t.report]
		if int(other) == group {
			continue
		}
		if g.sums[other] == 0 {
			summed = append(summed, tie{report: other})
		}
		g.sums[other] += t.strength
	}
	for i, t := range summed {
		summed[i].strength = g.sums[t.report]
		g.sums[t.report] = 0
	}
	g.ties[group] = summed
	return summed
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
