package triage

import (
	"time"

	"github.com/rss-ingest/rss-ingest/internal/judge/rank"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/state"
)

const (
	// maxSameStory is how many other reports are listed with an item.
	maxSameStory = 20
	// neighbours is how many items on each side of an untriaged one are searched for its story.
	neighbours = 150
)

// Report is another item of an item's story.
type Report struct {
	ID        string     `json:"id"`
	Feed      string     `json:"feed"`
	Title     string     `json:"title"`
	Published *time.Time `json:"published"`
}

// SameStory returns the latest other reports of an item's event, from any heartbeat.
func (r *Ranker) SameStory(item *state.Item) ([]Report, error) {
	stories, err := r.db.StoriesOf([]*state.Item{item})
	if err != nil {
		return nil, err
	}
	var members []*state.Item
	if stories[item.Number] != "" {
		members, err = r.db.ItemsOfStory(stories[item.Number], maxSameStory+1)
	} else {
		members, err = r.findStory(item)
	}
	var reports []Report
	for _, member := range members {
		if member.ID != item.ID && len(reports) < maxSameStory {
			reports = append(reports, Report{
				ID:        member.ID,
				Feed:      r.feeds.NameOf(member),
				Title:     member.Title,
				Published: skill.OptionalTime(member.Published),
			})
		}
	}
	return reports, err
}

// findStory groups an item that no triage has seen with those published around it.
func (r *Ranker) findStory(item *state.Item) ([]*state.Item, error) {
	around, err := r.db.ItemsAround(item, neighbours)
	if err != nil {
		return nil, err
	}
	items := append([]*state.Item{item}, around...)
	described, _, err := r.describe(items, leadLength)
	if err != nil {
		return nil, err
	}
	var members []*state.Item
	for _, member := range rank.SameStory(described) {
		members = append(members, items[member])
	}
	return members, nil
}
