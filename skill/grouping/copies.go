package grouping

import (
	"cmp"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/judge/dedupe"
	"github.com/rss-ingest/rss-ingest/state"
)

// FindCopies sets First, in memory, on the items from index from on.
func (g Grouper) FindCopies(items []*state.Item, from int) error {
	var readErr error
	compared := make([]dedupe.Post, len(items))
	for i, item := range items {
		compared[i] = dedupe.Post{
			Feed: item.Outlet(), Title: item.Title, Link: item.Link, Published: item.Published, TextSum: item.TextSum,
		}
		compared[i].Text = func() string {
			html, err := g.DB.Texts.HTML(item)
			readErr = cmp.Or(readErr, err)
			return prose.Text(html)
		}
	}

	firsts := dedupe.Group(compared, g.Duplicates)
	if readErr != nil {
		return readErr
	}
	for i := from; i < len(items); i++ {
		item, first := items[i], items[firsts[i]]
		switch {
		case item.ID == first.ID, item.Wanted:
			item.First = nil
		case first.First != nil:
			item.First = first.First
		default:
			item.First = &state.Copy{ID: first.ID, Feed: first.FeedName, Link: first.Link}
		}
	}
	return nil
}
