package subscriptions

import (
	"context"
	"fmt"
	"slices"

	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/state"
)

const (
	statsWeeks = 8
	// searchedForStats is among how many of the latest items we look for those that were cited by hand.
	searchedForStats = 30_000
	// costlyFrom is how many items of a feed must have been judged before we say that it gives nothing.
	costlyFrom = 50
)

// FeedStats is what a feed has cost, and what it gave.
type FeedStats struct {
	Feed
	Items int             `json:"items"` // in the archive
	Cited int             `json:"cited"`
	Weeks [statsWeeks]int `json:"weeks"` // the items published in each, the oldest first
}

// Stats returns the figures of each subscription.
func Stats(ctx context.Context, s *skill.Skill) ([]FeedStats, error) {
	return skill.InWorkspace(ctx, s, readStats)
}

func readStats(w *skill.Workspace) ([]FeedStats, error) {
	w.Feeds.WarnOfProblems()
	cited, err := citedByFeed(w)
	if err != nil {
		return nil, err
	}
	var stats []FeedStats
	places := map[string]int{}
	for i, source := range w.Feeds.All() {
		places[source.ID] = i
		stats = append(stats, FeedStats{Feed: newFeed(source), Cited: cited[source.ID]})
	}
	counts, err := w.DB.Items.CountByWeek(w.Now(), statsWeeks)
	for _, count := range counts {
		place, subscribed := places[count.Feed]
		if !subscribed {
			continue
		}
		stats[place].Items += count.Items
		if count.WeeksAgo < statsWeeks {
			stats[place].Weeks[statsWeeks-1-count.WeeksAgo] = count.Items
		}
	}
	return stats, err
}

func citedByFeed(w *skill.Workspace) (map[string]int, error) {
	marked, unmarked, err := w.Pages().CitedItems(w.DB, -1, searchedForStats)
	cited := map[string]int{}
	for _, item := range slices.Concat(marked, unmarked) {
		cited[item.Feed]++
	}
	return cited, err
}

// unusedFeeds returns a concern for each feed of which many items were judged and none is cited, the costliest first.
func unusedFeeds(w *skill.Workspace) ([]Concern, error) {
	counts, err := w.DB.History.CountAcked()
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(counts, func(a, b state.FeedCount) int { return b.Items - a.Items })
	if len(counts) == 0 || counts[0].Items < costlyFrom {
		return nil, nil
	}
	cited, err := citedByFeed(w)
	var concerns []Concern
	for _, count := range counts {
		source := w.Feeds.Source(count.Feed)
		if count.Items < costlyFrom || cited[count.Feed] > 0 || source == nil || source.Disabled {
			continue
		}
		concerns = append(concerns, Concern{
			ID:     source.ID,
			Feed:   source.Heading(),
			State:  "unused",
			Detail: fmt.Sprintf("after %d items read and none cited; remove it, or filter it", count.Items),
		})
	}
	return concerns, err
}
