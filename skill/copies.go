package skill

import (
	"cmp"
	"context"
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/config"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/judge/dedupe"
	"github.com/rss-ingest/rss-ingest/state"
)

// A new item is compared with those queued in this many days, and at most this many of them.
const (
	copyMemory    = 14 * config.Day
	maxRemembered = 3000
)

// linkCopies points each item that was queued since the last call at an earlier copy of it, if there is one.
func (p *Poller) linkCopies(ctx context.Context) error {
	compared, err := state.ComparedMemo.Read(p.db)
	if err != nil {
		return err
	}
	last, err := p.db.History.LastPosition()
	if err != nil {
		return err
	}
	if last <= compared {
		return nil
	}
	earlier, err := p.db.History.LastNew(compared, p.core.Now().Add(-copyMemory), maxRemembered)
	if err != nil {
		return err
	}
	fresh, err := p.db.History.NewBetween(compared, last)
	if err != nil {
		return err
	}
	// Feeds are stored as they answer. Which copy is the first must not depend on that.
	order := p.feeds.Order()
	slices.SortStableFunc(fresh, func(a, b state.News) int { return order(a.Item.Feed, b.Item.Feed) })

	items := slices.Concat(earlier, state.ItemsOf(fresh))
	if err := p.FindCopies(items, len(earlier)); err != nil {
		return err
	}
	return p.db.Write(ctx, func(tx *state.Tx) error {
		for _, item := range items[len(earlier):] {
			if err := tx.SetFirstCopy(item); err != nil {
				return err
			}
		}
		return state.ComparedMemo.Save(tx, last)
	})
}

// FindCopies sets First, in memory, on the items from index from on.
func (p *Poller) FindCopies(items []*state.Item, from int) error {
	options := dedupe.Options{
		Threshold:     p.core.Settings.Duplicates.Threshold,
		CompareBodies: p.core.Settings.Duplicates.CompareBodies,
	}
	var readErr error
	compared := make([]dedupe.Post, len(items))
	for i, item := range items {
		compared[i] = dedupe.Post{
			Feed: item.Outlet(), Title: item.Title, Link: item.Link, Published: item.Published, TextSum: item.TextSum,
		}
		compared[i].Text = func() string {
			html, err := p.db.Texts.HTML(item)
			readErr = cmp.Or(readErr, err)
			return prose.Text(html)
		}
	}

	firsts := dedupe.Group(compared, options)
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
