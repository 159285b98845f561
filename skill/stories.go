package skill

import (
	"cmp"
	"maps"
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/dedupe"
	"github.com/rss-ingest/rss-ingest/internal/prose"
	"github.com/rss-ingest/rss-ingest/state"
)

const (
	// A new item is compared with those queued in this many days, and at most this many of them.
	copyMemory    = 14 * day
	maxRemembered = 3000
	// maxAlsoIn keeps one story within the output budget. Further copies get a line each.
	maxAlsoIn = 10
)

// linkCopies points each fresh item at an earlier copy of its story, if there is one.
func (s *Skill) linkCopies(archive *state.Archive, fresh []*state.Item) error {
	if len(fresh) == 0 {
		return nil
	}
	earlier, err := archive.LastQueued(state.DayOf(s.Now().Add(-copyMemory)), maxRemembered)
	if err != nil {
		return err
	}
	return s.group(archive, append(earlier, fresh...), len(earlier))
}

// group sets First on the items from index from on.
func (s *Skill) group(archive *state.Archive, items []*state.Item, from int) error {
	options := dedupe.Options{Threshold: s.Settings.Duplicates.Threshold, CompareBodies: s.Settings.Duplicates.CompareBodies}
	compared := make([]dedupe.Item, len(items))
	for i, item := range items {
		compared[i] = dedupe.Item{Feed: item.Feed, Title: item.Title, Link: item.Link, Published: item.Published, TextSum: item.TextSum}
		if options.CompareBodies {
			content, err := archive.Content(item)
			if err != nil {
				return err
			}
			compared[i].Text = prose.Text(content)
		}
	}
	for i, at := range dedupe.Group(compared, options)[from:] {
		item, first := items[from+i], items[at]
		if item.First = nil; item != first {
			item.First = cmp.Or(first.First, &state.Pointer{ID: first.ID, Feed: first.FeedName, Link: first.Link})
		}
	}
	return nil
}

// story is what is printed as one item.
type story struct {
	ref       state.Ref
	copies    []state.Ref
	copyFeeds []int  // the positions of the feeds that have copies
	origin    string // in a digest, its first copy, if that arrived on an earlier day
	repeat    bool   // its first copy was printed before, so it gets one line
	feed      int    // the position of its feed
	turn      int    // its position among the stories of its feed
}

// feedOrder lists feed ids as feeds.txt does, followed by those no longer in it.
func feedOrder[V any](list *state.FeedList, byFeed map[string]V) []string {
	var order []string
	for _, entry := range list.Feeds {
		if _, wanted := byFeed[entry.ID]; wanted {
			order = append(order, entry.ID)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(byFeed)) {
		if !list.Has(id) {
			order = append(order, id)
		}
	}
	return order
}

// refsByFeed turns archived items into queues, oldest first.
func refsByFeed(items []*state.Item) map[string][]state.Ref {
	queues := map[string][]state.Ref{}
	for _, item := range items {
		queues[item.Feed] = append(queues[item.Feed], item.Ref())
	}
	for _, refs := range queues {
		state.SortRefs(refs)
	}
	return queues
}

// planStories folds copies into their first item and deals the stories out a
// turn at a time, so that any beginning of the plan is fair to every feed. Given
// cursors, the feeds served longest ago lead each turn, or the last of a long list would starve.
func planStories(list *state.FeedList, queues map[string][]state.Ref, cursors map[string]*state.Cursor) []*story {
	order := feedOrder(list, queues)
	firsts, served := map[string]*story{}, make([]int, len(order))
	for position, id := range order {
		if cursors != nil {
			served[position] = cursors[id].Served
		}
		for _, ref := range queues[id] {
			if ref.Story == "" {
				firsts[ref.ID] = &story{ref: ref}
			}
		}
	}
	var plan []*story
	for position, id := range order {
		turn := 0
		for _, ref := range queues[id] {
			if first := firsts[ref.Story]; first != nil && len(first.copies) < maxAlsoIn {
				first.copies, first.copyFeeds = append(first.copies, ref), append(first.copyFeeds, position)
				continue
			}
			next := firsts[ref.ID]
			if next == nil {
				next = &story{ref: ref, repeat: true}
			}
			next.feed, next.turn = position, turn
			plan, turn = append(plan, next), turn+1
		}
	}
	slices.SortFunc(plan, func(a, b *story) int { return cmp.Or(a.turn-b.turn, served[a.feed]-served[b.feed], a.feed-b.feed) })
	return plan
}

func countItems(plan []*story) int {
	count := len(plan)
	for _, next := range plan {
		count += len(next.copies)
	}
	return count
}

// countFeeds counts the feeds that carry any of the stories.
func countFeeds(plan ...*story) int {
	feeds := map[int]bool{}
	for _, next := range plan {
		feeds[next.feed] = true
		for _, position := range next.copyFeeds {
			feeds[position] = true
		}
	}
	return len(feeds)
}
