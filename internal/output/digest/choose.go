package digest

import (
	"slices"
	"time"
)

// minPerFeed is how many stories on the owner's interests one feed can always have before those that are widely told.
const minPerFeed = 3

// Candidate is what Choose must know of a story.
type Candidate struct {
	Feed     string
	When     time.Time
	Feeds    int // that carry it, which may all be one outlet's
	Outlets  int
	ForYou   bool
	Interest string // the interest that it matches, if any
	Unwanted bool   // it is an advert, on a topic that the owner does not want, or was shown on an earlier day
	Skipped  bool   // the agent read it and recorded nothing
	Kept     bool   // an earlier run showed it, so it is chosen whatever the limit
}

// Section returns where the story is shown.
func (c Candidate) Section() Section {
	switch {
	case c.Skipped:
		return Skipped
	case c.Unwanted:
		return Other
	case c.ForYou:
		return ForYou
	case c.Outlets > 1:
		return WidelyTold
	}
	return Other
}

// Choose returns the indexes of those that are kept, and of more up to a limit, in the order
// in which they are shown. The candidates come best first.
//
// What the agent skipped is chosen by the same rules as the rest, for the places that the rest leaves.
func Choose(candidates []Candidate, limit int) []int {
	chosen := &selection{limit: limit, has: map[int]bool{}}
	for i, candidate := range candidates {
		if candidate.Kept {
			chosen.has[i] = true
		}
	}
	unskipped := newPool(candidates, false)
	skipped := newPool(candidates, true)
	unskipped.offer(chosen)
	skipped.offer(chosen)
	chosen.take(unskipped.unwanted, limit)
	chosen.take(skipped.unwanted, limit)
	return slices.Concat(unskipped.shown(chosen), skipped.shown(chosen))
}

// selection is the candidates that are chosen so far.
type selection struct {
	limit int
	has   map[int]bool
}

// take chooses the first count indexes, while there is room.
func (s *selection) take(indexes []int, count int) {
	for _, i := range indexes[:min(count, len(indexes))] {
		if len(s.has) < s.limit {
			s.has[i] = true
		}
	}
}

// pool is candidates sorted by why they might be shown. In each list the feeds
// take turns, and so do the interests, so that a busy one does not crowd out a quiet one.
type pool struct {
	candidates []Candidate

	forYou     []int // they match an interest
	guesses    []int // they mention a page, or are like what was kept
	widelyTold []int
	shared     []int // by several feeds of one outlet
	others     []int
	unwanted   []int
}

func newPool(candidates []Candidate, skipped bool) *pool {
	p := &pool{candidates: candidates}
	for i, candidate := range candidates {
		switch {
		case candidate.Skipped != skipped:
		case candidate.Unwanted:
			p.unwanted = append(p.unwanted, i)
		case candidate.ForYou && candidate.Interest != "":
			p.forYou = append(p.forYou, i)
		case candidate.ForYou:
			p.guesses = append(p.guesses, i)
		case candidate.Outlets > 1:
			p.widelyTold = append(p.widelyTold, i)
		case candidate.Feeds > 1:
			p.shared = append(p.shared, i)
		default:
			p.others = append(p.others, i)
		}
	}
	p.forYou = inTurns(inTurns(p.forYou, p.feedOf), func(i int) string { return candidates[i].Interest })
	p.guesses = inTurns(p.guesses, p.feedOf)
	p.widelyTold = inTurns(p.widelyTold, p.feedOf)
	p.shared = inTurns(p.shared, p.feedOf)
	p.others = inTurns(p.others, p.feedOf)
	slices.SortStableFunc(p.widelyTold, func(a, b int) int { return candidates[b].Outlets - candidates[a].Outlets })
	return p
}

func (p *pool) feedOf(i int) string { return p.candidates[i].Feed }

// offer fills a selection with all but the unwanted. Each section leaves a little room for those after it.
func (p *pool) offer(chosen *selection) {
	limit := chosen.limit
	quarter := limit / 4
	chosen.take(firstOfEach(p.forYou, p.feedOf, max(quarter, minPerFeed)), limit-quarter)
	chosen.take(p.widelyTold, max(2*quarter, 1))
	chosen.take(slices.Concat(p.forYou, p.guesses), limit-quarter)
	chosen.take(p.widelyTold, limit-quarter)
	chosen.take(slices.Concat(p.shared, p.others), quarter)
	chosen.take(slices.Concat(p.forYou, p.guesses, p.widelyTold, p.shared, p.others), limit)
}

// shown returns the pool's chosen candidates in the order of the page.
func (p *pool) shown(chosen *selection) []int {
	isLeftOut := func(i int) bool { return !chosen.has[i] }
	// Little tells the other stories apart, so they are shown newest first.
	others := slices.DeleteFunc(slices.Clone(p.others), isLeftOut)
	slices.SortStableFunc(others, func(a, b int) int { return p.candidates[b].When.Compare(p.candidates[a].When) })
	others = inTurns(others, p.feedOf)
	return slices.DeleteFunc(slices.Concat(p.forYou, p.guesses, p.widelyTold, p.shared, others, p.unwanted), isLeftOut)
}

// inTurns deals indexes out so that each group has its first before any has its second.
func inTurns(indexes []int, groupOf func(int) string) []int {
	turn := turnsOf(indexes, groupOf)
	return slices.SortedStableFunc(slices.Values(indexes), func(a, b int) int { return turn[a] - turn[b] })
}

// firstOfEach keeps the first count indexes of each group.
func firstOfEach(indexes []int, groupOf func(int) string, count int) []int {
	turn := turnsOf(indexes, groupOf)
	return slices.DeleteFunc(slices.Clone(indexes), func(i int) bool { return turn[i] >= count })
}

// turnsOf gives each index its place within its group.
func turnsOf(indexes []int, groupOf func(int) string) map[int]int {
	taken := map[string]int{}
	turn := map[int]int{}
	for _, i := range indexes {
		turn[i] = taken[groupOf(i)]
		taken[groupOf(i)]++
	}
	return turn
}
