package skill

import (
	"cmp"
	"context"
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/source/poll"
	"github.com/rss-ingest/rss-ingest/state"
)

// FetchRequest asks for the new items or, with a window, for a backfill.
type FetchRequest struct {
	Feeds      []string
	Keep       bool
	Triage     bool // in a next command: ask for stories, and not for items
	Brief      bool
	Force      bool
	NoFetch    bool
	MaxPerFeed int // beats the setting, and is repeated in the next command
	Window     Window
	After      string // where the previous page of a backfill ended
	// Room is how many bytes will be printed at most, or 0. Items that cannot fit are not read.
	Room int
}

// IsBackfill reports whether the request is for Backfill, and not for Fetch.
func (r FetchRequest) IsBackfill() bool { return r.Window != (Window{}) || r.After != "" }

// Fetched is what waits for the agent. Nothing leaves the queue until HandOver. The caller must Close it.
type Fetched struct {
	Listing
	Unprinted Unprinted
	// Keep says that the items are to stay queued until their batch is acknowledged.
	Keep bool

	skill  *Skill
	queue  queue
	view   state.View
	unlock func()
}

// Fetch polls, and returns the queued items.
func (s *Skill) Fetch(ctx context.Context, request FetchRequest) (*Fetched, error) {
	ctx, cancel := withDeadline(ctx, s.Settings.Deadline)
	defer cancel()
	return inWorkspace(ctx, s, func(w *workspace) (*Fetched, error) {
		selection, outcomes, err := w.pollForQueue(ctx, request)
		if err != nil {
			return nil, err
		}
		fetched := &Fetched{
			skill:  s,
			view:   state.View{Feeds: selection.names, Brief: request.Brief, MaxPerFeed: request.MaxPerFeed},
			unlock: func() {},
		}
		fetched.Problems = w.report(outcomes)
		if !request.Keep {
			fetched.unlock, err = w.store().LockQueue(ctx)
			if err != nil {
				return nil, err
			}
		}
		if err := w.fill(fetched, selection, request); err != nil {
			fetched.Close()
			return nil, err
		}
		fetched.Unreachable = fetched.Total == 0 && reachedNone(outcomes)
		return fetched, nil
	})
}

// pollForQueue does all that comes before reading the queue.
func (w *workspace) pollForQueue(ctx context.Context, request FetchRequest) (feedSelection, []*poll.Outcome, error) {
	w.warnOfFeedList()
	selection, err := w.selectFeeds(request.Feeds)
	if err != nil {
		return selection, nil, err
	}
	sources := w.pollable(selection)
	if len(sources) == 0 {
		waiting, err := w.db.CountWaiting()
		if err != nil || waiting == 0 {
			return selection, nil, cmp.Or(err, w.errNoFeeds())
		}
	}
	if request.NoFetch {
		sources = nil
	}
	outcomes, err := w.poll(ctx, sources, request.Force)
	return selection, outcomes, err
}

func (w *workspace) fill(fetched *Fetched, selection feedSelection, request FetchRequest) (err error) {
	fetched.Unprinted, err = w.readUnprinted(selection)
	if err != nil {
		return err
	}
	fetched.queue, err = w.readQueue(selection)
	if err != nil || len(fetched.queue.items) == 0 {
		return err
	}
	records, err := w.db.FeedRecords()
	if err != nil {
		return err
	}

	plan := w.plan(fetched.queue.items, records)
	for _, next := range plan {
		next.updated = fetched.queue.isUpdate(next.item.ID)
	}
	fetched.Total = countItems(plan)
	fetched.Keep = request.Keep
	if limit := cmp.Or(request.MaxPerFeed, w.Settings.MaxPerFeed); limit > 0 {
		plan = slices.DeleteFunc(plan, func(next *entry) bool { return next.turn >= limit })
	}
	fetched.Items, err = w.listItems(plan, request.Brief, request.Room)
	return err
}

// Batch returns the batch that printing these items makes.
func (f *Fetched) Batch(printed []Item) state.Batch {
	return state.NewBatch(f.queue.newsOf(printed), f.Unprinted.notices, f.view)
}

// Next returns the request for the items that did not fit.
func (f *Fetched) Next() FetchRequest { return nextFetch(f.view) }

func nextFetch(view state.View) FetchRequest {
	return FetchRequest{
		NoFetch: true, Feeds: view.Feeds, Brief: view.Brief, MaxPerFeed: view.MaxPerFeed, Triage: view.Triage,
	}
}

// HandOver calls send to give the agent a batch. With Keep, the batch is saved first, so that it can be
// acknowledged. Otherwise it leaves the queue afterwards, and only if send succeeds.
func (f *Fetched) HandOver(ctx context.Context, batch state.Batch, send func() error) error {
	if f.Keep {
		if err := f.skill.write(ctx, func(tx *state.Tx) error { return tx.KeepBatch(batch) }); err != nil {
			return err
		}
		return send()
	}
	if err := send(); err != nil {
		return err
	}
	if len(batch.Positions) == 0 && len(batch.Notices) == 0 {
		return nil
	}
	// The agent has the items now, so this must happen even if its request has ended.
	return f.skill.write(context.WithoutCancel(ctx), func(tx *state.Tx) error {
		_, err := tx.Settle(batch, state.OutcomePrinted, f.skill.Now())
		return err
	})
}

// Close lets other runs print the queue.
func (f *Fetched) Close() { f.unlock() }

// write runs one transaction, for a step that needs neither the subscriptions nor the cursors.
func (s *Skill) write(ctx context.Context, work func(*state.Tx) error) error {
	return s.store().Use(ctx, func(db *state.DB) error { return db.Write(ctx, work) })
}
