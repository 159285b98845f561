package triage

import (
	"maps"
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/state"
)

// readOpenings returns the first words of each item of a history. Each triage has much the same
// history as the last, and reading its HTML again would be a great part of the work. So they are saved.
func (r *Ranker) readOpenings(h *history) (map[int64]state.Opening, error) {
	openings, err := r.db.Openings()
	if err != nil {
		return nil, err
	}
	unused := maps.Clone(openings)
	var unread []*state.Item
	for _, item := range h.items {
		delete(unused, item.Number)
		opening, isSaved := openings[item.Number]
		if !isSaved || opening.TextSum != item.TextSum {
			unread = append(unread, item)
		}
	}
	texts, err := r.db.ConvertHTML(unread, func(html string) string { return prose.Excerpt(html, leadLength) })
	if err != nil {
		return nil, err
	}

	h.unusedOpenings = slices.Collect(maps.Keys(unused))
	h.newOpenings = map[int64]state.Opening{}
	for i, item := range unread {
		h.newOpenings[item.Number] = state.Opening{TextSum: item.TextSum, Text: texts[i]}
	}
	maps.Copy(openings, h.newOpenings)
	return openings, nil
}
