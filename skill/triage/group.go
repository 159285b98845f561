package triage

import (
	"github.com/rss-ingest/rss-ingest/internal/judge/rank"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/state/lists"
)

// Group is the reports of one event among archived items.
type Group struct {
	Items    []*state.Item // the first leads
	Openings []string      // of each item, as plain text
	Outlets  int

	Interests []string // the topics that it matches
	Words     []string // by which it does
	Sunk      bool     // those topics are not wanted
}

// Group forms stories as Rank does, but learns nothing from the past or the vault, which makes it quick.
func (r *Ranker) Group(items []*state.Item, interests []lists.Interest) ([]Group, error) {
	described, openings, err := r.describe(items, leadLength)
	if err != nil {
		return nil, err
	}
	var groups []Group
	for _, found := range rank.Stories(described, rank.Owner{Interests: interestsForRanking(interests)}) {
		group := Group{Outlets: found.Outlets, Sunk: found.Sunk}
		for _, member := range found.Members {
			group.Items = append(group.Items, items[member])
			group.Openings = append(group.Openings, openings[member])
		}
		for _, interest := range found.Interests {
			group.Interests = append(group.Interests, interests[interest].Text)
		}
		groups = append(groups, group)
	}
	return groups, nil
}

func interestsForRanking(interests []lists.Interest) []rank.Interest {
	described := make([]rank.Interest, len(interests))
	for i, interest := range interests {
		described[i] = rank.Interest{Text: interest.Text, Words: interest.Words, Not: interest.Not}
	}
	return described
}
