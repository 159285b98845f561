// Package grouping finds which archived items belong together: the copies of one report, and the reports of one event.
// It reads their texts, asks the pure packages under internal/judge, and stores nothing.
package grouping

import (
	"github.com/rss-ingest/rss-ingest/internal/judge/dedupe"
	"github.com/rss-ingest/rss-ingest/internal/judge/rank"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/state/lists"
)

// Grouper groups the items of one archive.
type Grouper struct {
	DB         *state.DB
	NameOf     func(*state.Item) string // of the item's feed
	Duplicates dedupe.Options
}

// Group is the reports of one event. The indexes in its Placing are of what Grouper.Group was given.
type Group struct {
	rank.Placing
	Items    []*state.Item // the first leads
	Openings []string      // of each item, as plain text
}

// Group forms stories as a triage does, but learns nothing from the past or the vault, which makes it quick.
func (g Grouper) Group(items []*state.Item, interests []lists.Interest) ([]Group, error) {
	described, openings, err := g.Describe(items, LeadLength)
	if err != nil {
		return nil, err
	}
	var groups []Group
	for _, placing := range rank.Stories(described, rank.Owner{Interests: DescribeInterests(interests)}) {
		groups = append(groups, NewGroup(placing, items, openings))
	}
	return groups, nil
}

// NewGroup picks the members of a story from among the items that were ranked.
func NewGroup(placing rank.Placing, items []*state.Item, openings []string) Group {
	group := Group{Placing: placing}
	for _, member := range placing.Members {
		group.Items = append(group.Items, items[member])
		group.Openings = append(group.Openings, openings[member])
	}
	return group
}
