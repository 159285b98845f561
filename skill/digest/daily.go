package digest

import (
	"context"
	"slices"

	document "github.com/rss-ingest/rss-ingest/internal/output/digest"
	"github.com/rss-ingest/rss-ingest/internal/sets"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/state"
)

// MakeIfMissing makes today's digest unless one has been made for delivery, and leaves it for DeliverDue.
func MakeIfMissing(ctx context.Context, w *skill.Workspace, noFetch bool) error {
	e := newEditor(w)
	log, err := w.DB.Digests.Log()
	if err != nil {
		return err
	}
	if today := log.Find(e.today()); today != nil && today.Due {
		return nil
	}
	_, err = e.daily(ctx, Request{NoFetch: noFetch, Deliver: true})
	return err
}

// daily makes the day's digest, or makes it again.
func (e *editor) daily(ctx context.Context, request Request) (*document.Digest, error) {
	problems, err := e.poll(ctx, request, skill.Selection{})
	if err != nil {
		return nil, err
	}
	log, unlock, err := e.db.Digests.Lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	today := log.Begin(e.today(), e.now())
	items, waiting, err := e.claimArrivals(log, today, request)
	if err != nil {
		return nil, err
	}
	plan := e.planDay(items, log, today)
	briefing, err := e.compose(ctx, plan, problems)
	if err != nil {
		return nil, err
	}
	briefing.Waiting = waiting

	// The file comes before the log: a crash between them repeats items, where the other order would lose them.
	if request.Out == "" {
		if err := writeDigest(briefing, e.pathOf(today), briefing.Markdown(e.settings.Digest.Lang)); err != nil {
			return nil, err
		}
	}
	e.fileInVault(ctx, briefing)
	if err := e.handOut(briefing, request); err != nil {
		return nil, err
	}
	plan.markShown(today)
	today.File = briefing.File
	if request.Deliver {
		today.Due = true
	}
	if today.Due && !e.settings.Deliver.IsOn() {
		today.Done = true
	}
	return briefing, saveLog(ctx, e.db, log)
}

// claimArrivals returns the items of today's digest. It extends the digest to what has
// arrived since it was last made, or else counts those items as waiting for tomorrow's.
func (e *editor) claimArrivals(
	log *state.DigestLog, today *state.DigestDay, request Request,
) (items []*state.Item, waiting int, err error) {
	items, err = e.db.Digests.ItemsOf(today)
	if err != nil {
		return nil, 0, err
	}
	// After a change of time zone, a later day's digest may have taken the newer items already.
	if today != log.Latest() {
		return items, 0, nil
	}
	rest := *today
	rest.From = max(today.From, today.To)
	rest, arrivals, err := e.upToNow(&rest)
	if err != nil {
		return nil, 0, err
	}
	all := slices.Concat(items, arrivals)
	if !mayExtend(today, all, request, e.settings.Digest.MaxItems) {
		return items, len(arrivals), nil
	}
	today.To = rest.To
	today.Until = rest.Until
	return all, 0, nil
}

// mayExtend reports whether a day's digest may take all these items. No later digest shows an item that it
// has taken, so it may only if its readers will still get to see them.
func mayExtend(today *state.DigestDay, items []*state.Item, request Request, maxStories int) bool {
	webhookHasSome := today.Posting != "" || slices.Contains(today.Delivered, webhookTarget)
	bypassesDelivery := today.AwaitsDelivery() && request.Out != ""
	if webhookHasSome || bypassesDelivery {
		return false
	}
	// A digest that is yet to be delivered on schedule takes everything, as a first one does.
	if len(today.Shown) == 0 || (request.Deliver && !today.Due) {
		return true
	}
	told := sets.Of(today.Shown, today.Told)
	stories := len(today.Shown)
	for _, item := range items {
		if !told[item.ID] {
			stories++
		}
	}
	return stories <= maxStories
}

// upToNow returns a copy of a day's digest that reaches up to now, and its items.
func (e *editor) upToNow(day *state.DigestDay) (state.DigestDay, []*state.Item, error) {
	extended := *day
	last, err := e.db.History.LastPosition()
	if err != nil {
		return extended, nil, err
	}
	extended.To = last
	extended.Until = e.now().UTC()
	items, err := e.db.Digests.ItemsOf(&extended)
	return extended, items, err
}

func saveLog(ctx context.Context, db *state.DB, log *state.DigestLog) error {
	return db.Write(context.WithoutCancel(ctx), func(tx *state.Tx) error { return tx.SaveDigestLog(log) })
}
