package state

import (
	"cmp"
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/source/feed"
	"github.com/rss-ingest/rss-ingest/state/ids"
	"github.com/rss-ingest/rss-ingest/state/novelty"
)

// The marks say what each feed listed when it was last read. Where the archive still
// has those items, a feed that answers "not modified" need not be downloaded for them.

// RecordsHolding returns the records of the feeds of which the archive has all the items that they listed in a window.
func (s Seen) RecordsHolding(window Window) (map[string]FeedRecord, error) {
	records, err := s.Records()
	if err != nil {
		return nil, err
	}
	start, end := window.bounds()
	lacking, err := column[string](s.db, `
		SELECT DISTINCT feed FROM seen WHERE unlisted = 0 AND date BETWEEN ? / 1000 AND ? / 1000 AND NOT EXISTS (
			SELECT 1 FROM items
			WHERE id BETWEEN substr(key_text(seen.key), 1, ?) AND key_text(seen.key)
			AND items.key = key_text(seen.key))`,
		start, end, ids.Short)
	for _, id := range lacking {
		delete(records, id)
	}
	return records, err
}

// NewestListed returns up to limit of the items that a feed listed, the newest first.
// It returns none unless the archive has all of these, just as the feed wrote them.
func (s Seen) NewestListed(feedID string, limit int) ([]*Item, error) {
	marks, err := s.marksWhere("feed = ? AND unlisted = 0 ORDER BY date DESC", feedID)
	if err != nil {
		return nil, err
	}
	var items []*Item
	for i, mark := range marks {
		// Those of the same date as the last are all read, since their numbers decide among them.
		if i >= limit && mark.Date != marks[i-1].Date {
			break
		}
		item, err := s.db.Items.ByKey(ids.Text(mark.Key))
		if item == nil || !item.isAsMarked(mark) {
			return nil, err
		}
		items = append(items, item)
	}
	// A document is archived from its end, so a higher number stood nearer the top.
	slices.SortFunc(items, func(a, b *Item) int {
		return cmp.Or(b.Published.Compare(a.Published), cmp.Compare(b.Number, a.Number))
	})
	return items[:min(len(items), limit)], nil
}

// isAsMarked is false for an item whose link or date has changed, which alone is not stored.
func (item *Item) isAsMarked(mark novelty.Mark) bool {
	stored := feed.Item{Title: item.Title, Link: item.Link, Published: item.Published}
	identity := stored.Identity()
	// Format 2 did not keep how a date was written.
	hasDate := item.RawDate != "" || item.Published.IsZero()
	return hasDate && identity.Title == mark.Title && identity.Link == mark.Link && identity.Date == mark.Date
}
