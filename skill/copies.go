package skill

import (
	"context"
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/config"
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
	if err := p.grouper.FindCopies(items, len(earlier)); err != nil {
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
