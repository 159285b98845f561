package queue

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/state"
)

// maxAlsoIn keeps one entry within the output budget. Further copies get a line each.
const maxAlsoIn = 10

// entry is what is printed as one item.
type entry struct {
	item    *state.Item
	copies  []*state.Item
	updated bool
	// repeatOf is its first copy, if that is not among the entries. Then it gets only a line.
	repeatOf *state.Copy

	feed int // the place of its feed among the feeds of the plan
	turn int // its place among the entries of its feed
}

// newPlan folds copies into their first items, and deals the entries out a turn at a time, so that any beginning
// of the plan is fair to every feed. Within a feed they go oldest first. Within a turn, the feeds that were
// served longest ago lead, or the last feeds of a long list would starve. records may be nil.
func newPlan(feeds *skill.Feeds, items []*state.Item, records map[string]state.FeedRecord) []*entry {
	byFeed := map[string][]*state.Item{}
	firsts := map[string]*entry{}
	for _, item := range items {
		byFeed[item.Feed] = append(byFeed[item.Feed], item)
		if item.First == nil {
			firsts[item.ID] = &entry{item: item}
		}
	}

	var plan []*entry
	for place, feedID := range slices.SortedFunc(maps.Keys(byFeed), feeds.Order()) {
		slices.SortStableFunc(byFeed[feedID], oldestFirst)
		turn := 0
		for _, item := range byFeed[feedID] {
			next := firsts[item.ID]
			if item.First != nil {
				if first := firsts[item.First.ID]; first != nil && len(first.copies) < maxAlsoIn {
					first.copies = append(first.copies, item)
					continue
				}
				next = &entry{item: item, repeatOf: item.First}
			}
			next.feed = place
			next.turn = turn
			turn++
			plan = append(plan, next)
		}
	}
	slices.SortFunc(plan, func(a, b *entry) int {
		return cmp.Or(a.turn-b.turn, records[a.item.Feed].Served-records[b.item.Feed].Served, a.feed-b.feed)
	})
	return plan
}

// oldestFirst puts the undated last.
func oldestFirst(a, b *state.Item) int {
	rank := func(item *state.Item) int64 {
		if item.Published.IsZero() {
			return math.MaxInt64
		}
		return item.Published.Unix()
	}
	return cmp.Compare(rank(a), rank(b))
}

// countItems counts copies too.
func countItems(plan []*entry) int {
	count := len(plan)
	for _, next := range plan {
		count += len(next.copies)
	}
	return count
}
