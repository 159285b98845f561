package triage

import (
	"github.com/rss-ingest/rss-ingest/internal/judge/rank"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/state/lists"
)

// Group is the reports of one event among archived items.
type Group struct {
	Items    []*state.Item // the first leads
	Openings []string      // of each item, as plain text
	Outlets  int
	// Dissenters are those of Items that contradict the rest.
	Dissenters []*state.Item

	Interests []string // the topics that it matches
	Words     []string // by which it does
	Sunk      bool     // those topics are not wanted
}

// Group forms stories as Rank does, but learns nothing from the past or the vault, which makes it quick.
func (r *Ranker) Group(items []*state.Item, interests []lists.Interest) ([]Group, error) {
	described, openings, err := r.feeds.Describe(items, skill.LeadLength)
	if err != nil {
		return nil, err
	}
	var groups []Group
	for _, found := range rank.Stories(described, rank.Owner{Interests: skill.InterestsForRanking(interests)}) {
		group := Group{Outlets: found.Outlets, Sunk: found.Sunk}
		for _, member := range found.Members {
			group.Items = append(group.Items, items[member])
			group.Openings = append(group.Openings, openings[member])
		}
		for _, match := range found.Matches {
			group.Interests = append(group.Interests, interests[match.Interest].Text)
			group.Words = append(group.Words, match.Word)
		}
		_, group.Dissenters = skill.SplitSides(group.Items)
		groups = append(groups, group)
	}
	return groups, nil
}
