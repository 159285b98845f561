package grouping

import (
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/judge/facts"
	"github.com/rss-ingest/rss-ingest/state"
)

// SplitSides parts the reports of a story into those that agree, and those that contradict them.
func SplitSides(items []*state.Item) (agreeing, dissenting []*state.Item) {
	headlines := make([]string, len(items))
	for i, item := range items {
		headlines[i] = item.Title
	}
	dissenters := facts.Dissenters(headlines)
	for i, item := range items {
		if slices.Contains(dissenters, i) {
			dissenting = append(dissenting, item)
		} else {
			agreeing = append(agreeing, item)
		}
	}
	if len(agreeing) == 0 {
		return dissenting[:1], dissenting[1:]
	}
	return agreeing, dissenting
}
