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
	Last     bool   // it is an advert, the owner does not want it, or it was shown it on an earlier day
	Kept     bool   // an earlier run showed it, so it is chosen before any other
}

// Section returns where the story is shown.
func (c Candidate) Section() Section {
	switch {
	case c.Last:
		return Other
	case c.ForYou:
		return ForYou
	case c.Outlets > 1:
		return WidelyTold
	}
	return Other
}

// Choose returns the indexes of up to limit candidates, in the order in which
// they are shown. The candidates come best first.
//
// The interests take turns, so that a busy one does not crowd out a quiet one,
// and so do the feeds. Each section leaves a little room for those after it.
func Choose(candidates []Candidate, limit int) []int {
	var forYou, guesses, widelyTold, shared, others, last []int
	for i, candidate := range candidates {
		switch {
		case candidate.Last:
			last = append(last, i)
		case candidate.ForYou && candidate.Interest != "":
			forYou = append(forYou, i)
		case candidate.ForYou:
			guesses = append(guesses, i)
		case candidate.Outlets > 1:
			widelyTold = append(widelyTold, i)
		case candidate.Feeds > 1:
			shared = append(shared, i)
		default:
			others = append(others, i)
		}
	}
	byFeed := func(i int) string { return candidates[i].Feed }
	forYou = inTurns(inTurns(forYou, byFeed), func(i int) string { return candidates[i].Interest })
	guesses = inTurns(guesses, byFeed)
	others = inTurns(others, byFeed)
	widelyTold = inTurns(widelyTold, byFeed)
	shared = inTurns(shared, byFeed)
	slices.SortStableFunc(widelyTold, func(a, b int) int { return candidates[b].Outlets - candidates[a].Outlets })
	order := slices.Concat(forYou, guesses, widelyTold, shared, others, last)

	chosen := map[int]bool{}
	take := func(indexes []int, count int) {
		for _, i := range indexes[:min(count, len(indexes))] {
			if len(chosen) < limit {
				chosen[i] = true
			}
		}
	}
	quarter := limit / 4
	take(slices.DeleteFunc(slices.Clone(order), func(i int) bool { return !candidates[i].Kept }), limit)
	take(firstOfEach(forYou, byFeed, max(quarter, minPerFeed)), limit-quarter)
	take(widelyTold, max(2*quarter, 1))
	take(slices.Concat(forYou, guesses), limit-quarter)
	take(widelyTold, limit-quarter)
	take(slices.Concat(shared, others), quarter)
	take(order, len(order))

	// Little tells the other stories apart, so they are shown newest first.
	slices.SortStableFunc(others, func(a, b int) int { return candidates[b].When.Compare(candidates[a].When) })
	isLeftOut := func(i int) bool { return !chosen[i] }
	others = inTurns(slices.DeleteFunc(others, isLeftOut), byFeed)
	return slices.DeleteFunc(slices.Concat(forYou, guesses, widelyTold, shared, others, last), isLeftOut)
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
