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

func thresholdFor(bonds [][]bond) float64 {
	hasNeighbour := map[int]bool{}
	for report := range bonds {
		for _, b := range bonds[report] {
			if b.strength >= loneThreshold {
				hasNeighbour[report] = true
				hasNeighbour[int(b.report)] = true
			}
		}
	}
	crowding := float64(len(hasNeighbour)) / float64(len(bonds))
	return loneThreshold - crowding*(loneThreshold-crowdedThreshold)
}

// bond is a tie in half the memory, since a day of 20,000 reports has millions of them.
type bond struct {
	report   int32
	strength float32
}

// cluster merges the two most alike groups until none are alike enough, and returns the members of each.
// bonds has each pair of reports once.
func (c *comparer) cluster(bonds [][]bond, copies map[string][]int) [][]int {
	threshold := thresholdFor(bonds)
	g := newGroups(bonds)
	for _, same := range copies {
		for _, other := range same[1:] {
			g.merge(same[0], other)
		}
	}
	var queue mergeQueue
	propose := func(a int) {
		for _, sum := range g.sumBonds(a) {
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
//
// Most reports stay alone, and any pair of them is proposed by its earlier one. So a
// report takes on its bonds with earlier reports only when it first merges.
type groups struct {
	groupOf  []int32   // by report
	members  [][]int   // by group; none once it is merged into another
	bonds    [][]bond  // by group, those of all its members
	incoming [][]bond  // by report, its bonds with earlier reports, while it is alone
	sums     []float32 // scratch space for sumBonds, by group
}

// newGroups puts each report in a group of its own. It takes over the bonds.
func newGroups(bonds [][]bond) *groups {
	count := len(bonds)
	g := &groups{
		groupOf:  make([]int32, count),
		members:  make([][]int, count),
		bonds:    bonds,
		incoming: make([][]bond, count),
		sums:     make([]float32, count),
	}
	sizes := make([]int, count)
	for _, own := range bonds {
		for _, b := range own {
			sizes[b.report]++
		}
	}
	for report := range bonds {
		g.groupOf[report] = int32(report)
		g.members[report] = []int{report}
		g.incoming[report] = make([]bond, 0, sizes[report])
	}
	for report, own := range bonds {
		for _, b := range own {
			g.incoming[b.report] = append(g.incoming[b.report], bond{int32(report), b.strength})
		}
	}
	return g
}

// merge moves the members and the bonds of one group into another.
func (g *groups) merge(into, from int) {
	for _, member := range g.members[from] {
		g.groupOf[member] = int32(into)
	}
	g.members[into] = append(g.members[into], g.members[from]...)
	for _, more := range [][]bond{g.incoming[into], g.incoming[from], g.bonds[from]} {
		g.bonds[into] = append(g.bonds[into], more...)
	}
	g.members[from] = nil
	g.bonds[from] = nil
	g.incoming[from] = nil
	g.incoming[into] = nil
}

// sumBonds replaces a group's bonds by one with each other group, which is their sum, and returns those.
func (g *groups) sumBonds(group int) []bond {
	summed := g.bonds[group][:0]
	for _, b := range g.bonds[group] {
		other := g.groupOf[b.report]
		if int(other) == group {
			continue
		}
		if g.sums[other] == 0 {
			summed = append(summed, bond{report: other})
		}
		g.sums[other] += b.strength
	}
	for i, b := range summed {
		summed[i].strength = g.sums[b.report]
		g.sums[b.report] = 0
	}
	g.bonds[group] = summed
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
