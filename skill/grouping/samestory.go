package grouping

import (
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/judge/rank"
	"github.com/rss-ingest/rss-ingest/state"
)

const (
	// maxSameStory is how many other reports are listed with an item.
	maxSameStory = 20
	// neighbours is how many items on each side of an untriaged one are searched for its story.
	neighbours = 150
)

// SameStory returns the latest other reports of an item's event, from any heartbeat.
func (g Grouper) SameStory(item *state.Item) ([]*state.Item, error) {
	stories, err := g.DB.Stories.Of([]*state.Item{item})
	if err != nil {
		return nil, err
	}
	var members []*state.Item
	if stories[item.Number] != "" {
		members, err = g.DB.Stories.Members(stories[item.Number], maxSameStory+1)
	} else {
		members, err = g.findStory(item)
	}
	others := slices.DeleteFunc(members, func(member *state.Item) bool { return member.ID == item.ID })
	return others[:min(len(others), maxSameStory)], err
}

// findStory groups an item that no triage has seen with those published around it.
func (g Grouper) findStory(item *state.Item) ([]*state.Item, error) {
	around, err := g.DB.Items.Around(item, neighbours)
	if err != nil {
		return nil, err
	}
	items := append([]*state.Item{item}, around...)
	described, _, err := g.Describe(items, LeadLength)
	if err != nil {
		return nil, err
	}
	var members []*state.Item
	for _, member := range rank.SameStory(described) {
		members = append(members, items[member])
	}
	return members, nil
}
