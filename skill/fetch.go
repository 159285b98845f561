package skill

import (
	"cmp"
	"context"
	"slices"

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
	Keep  bool
	Queue Queue

	skill  *Skill
	view   state.View
	unlock func()
}

// Fetch polls, and returns the queued items.
func (s *Skill) Fetch(ctx context.Context, request FetchRequest) (*Fetched, error) {
	ctx, cancel := WithDeadline(ctx, s.Settings.Deadline)
	defer cancel()
	return InWorkspace(ctx, s, func(w *Workspace) (*Fetched, error) {
		selection, outcomes, err := w.Poller.ForQueue(ctx, request)
		if err != nil {
			return nil, err
		}
		problems := ReportProblems(outcomes, w.Warn)
		unlock := func() {}
		if !request.Keep {
			unlock, err = w.Store.LockQueue(ctx)
			if err != nil {
				return nil, err
			}
		}
		fetched, err := w.ReadWaiting(ctx, selection, request)
		if err == nil {
			if !request.Keep {
				fetched.Queue.leaveOutPrinted()
			}
			err = w.fill(fetched, request)
		}
		if err != nil {
			unlock()
			return nil, err
		}
		fetched.unlock = unlock
		fetched.Problems = problems
		fetched.Unreachable = fetched.Total == 0 && ReachedNone(outcomes)
		return fetched, nil
	})
}

// ReadWaiting returns the queue of some feeds, with no item listed yet.
func (w *Workspace) ReadWaiting(
	ctx context.Context, selection Selection, request FetchRequest,
) (fetched *Fetched, err error) {
	view := state.View{
		Feeds: selection.names, Brief: request.Brief, MaxPerFeed: request.MaxPerFeed, Triage: request.Triage,
	}
	fetched = &Fetched{skill: w.Core, view: view, unlock: func() {}}
	fetched.Unprinted, err = w.readUnprinted(selection)
	if err != nil {
		return nil, err
	}
	fetched.Queue, err = w.readQueue(ctx, selection)
	return fetched, err
}

func (w *Workspace) fill(fetched *Fetched, request FetchRequest) error {
	if len(fetched.Queue.Items) == 0 {
		return nil
	}
	records, err := w.DB.FeedRecords()
	if err != nil {
		return err
	}

	plan := w.plan(fetched.Queue.Items, records)
	for _, next := range plan {
		next.updated = fetched.Queue.IsUpdate(next.item.ID)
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
	return state.NewBatch(f.Queue.newsOf(printed), f.Unprinted.notices, f.view)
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
