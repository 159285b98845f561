package queue

import (
	"cmp"
	"context"
	"slices"

	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/state"
)

// Request asks for the new items or, with a window, for a backfill.
type Request struct {
	Feeds      []string
	Keep       bool
	Triage     bool // in a next command: ask for stories, and not for items
	Brief      bool
	Force      bool
	NoFetch    bool
	MaxPerFeed int // beats the setting, and is repeated in the next command
	Window     skill.Window
	After      string // where the previous page of a backfill ended
	// Room is how many bytes will be printed at most, or 0. Items that cannot fit are not read.
	Room int
}

// Polling returns how the request polls.
func (r Request) Polling() skill.Polling { return skill.Polling{NoFetch: r.NoFetch, Force: r.Force} }

// IsBackfill reports whether the request is for Backfill, and not for Fetch.
func (r Request) IsBackfill() bool { return r.Window != (skill.Window{}) || r.After != "" }

// Fetched is what waits for the agent. Nothing leaves the queue until HandOver. The caller must Close it.
type Fetched struct {
	Listing
	Unprinted Unprinted
	// Keep says that the items are to stay queued until their batch is acknowledged.
	Keep  bool
	Queue Waiting

	core   *skill.Skill
	view   state.View
	unlock func()
}

// Fetch polls, and returns the queued items.
func Fetch(ctx context.Context, s *skill.Skill, request Request) (*Fetched, error) {
	ctx, cancel := skill.WithDeadline(ctx, s.Settings.Deadline)
	defer cancel()
	return skill.InWorkspace(ctx, s, func(w *skill.Workspace) (*Fetched, error) {
		selection, outcomes, err := w.Poller.ForQueue(ctx, request.Feeds, request.Polling())
		if err != nil {
			return nil, err
		}
		problems := skill.ReportProblems(outcomes, w.Warn)
		unlock := func() {}
		if !request.Keep {
			unlock, err = w.Store.LockQueue(ctx)
			if err != nil {
				return nil, err
			}
		}
		fetched, err := ReadWaiting(ctx, w, selection, request)
		if err == nil {
			if !request.Keep {
				fetched.Queue.leaveOutPrinted()
			}
			err = fill(w, fetched, request)
		}
		if err != nil {
			unlock()
			return nil, err
		}
		fetched.unlock = unlock
		fetched.Problems = problems
		fetched.Unreachable = fetched.Total == 0 && skill.ReachedNone(outcomes)
		return fetched, nil
	})
}

// ReadWaiting returns the queue of some feeds, with no item listed yet.
func ReadWaiting(
	ctx context.Context, w *skill.Workspace, selection skill.Selection, request Request,
) (fetched *Fetched, err error) {
	view := state.View{
		Feeds: selection.Names, Brief: request.Brief, MaxPerFeed: request.MaxPerFeed, Triage: request.Triage,
	}
	fetched = &Fetched{core: w.Core, view: view, unlock: func() {}}
	fetched.Unprinted, err = readUnprinted(w, selection)
	if err != nil {
		return nil, err
	}
	fetched.Queue, err = readQueue(ctx, w, selection)
	return fetched, err
}

func fill(w *skill.Workspace, fetched *Fetched, request Request) error {
	if len(fetched.Queue.Items) == 0 {
		return nil
	}
	records, err := w.DB.Seen.Records()
	if err != nil {
		return err
	}

	plan := newPlan(w.Feeds, fetched.Queue.Items, records)
	for _, next := range plan {
		next.updated = fetched.Queue.IsUpdate(next.item.ID)
	}
	fetched.Total = countItems(plan)
	fetched.Keep = request.Keep
	if limit := cmp.Or(request.MaxPerFeed, w.Settings.MaxPerFeed); limit > 0 {
		plan = slices.DeleteFunc(plan, func(next *entry) bool { return next.turn >= limit })
	}
	fetched.Items, err = listItems(w, plan, request.Brief, request.Room)
	return err
}

// Batch returns the batch that printing these items makes.
func (f *Fetched) Batch(printed []skill.ShownItem) state.Batch {
	return state.NewBatch(f.Queue.newsOf(printed), f.Unprinted.notices, f.view)
}

// Next returns the request for the items that did not fit.
func (f *Fetched) Next() Request { return nextFetch(f.view) }

func nextFetch(view state.View) Request {
	return Request{
		NoFetch: true, Feeds: view.Feeds, Brief: view.Brief, MaxPerFeed: view.MaxPerFeed, Triage: view.Triage,
	}
}

// HandOver calls send to give the agent a batch. With Keep, the batch is saved first, so that it can be
// acknowledged. Otherwise it leaves the queue afterwards, and only if send succeeds.
func (f *Fetched) HandOver(ctx context.Context, batch state.Batch, send func() error) error {
	if f.Keep {
		if err := f.core.Write(ctx, func(tx *state.Tx) error { return tx.KeepBatch(batch) }); err != nil {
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
	return f.core.Write(context.WithoutCancel(ctx), func(tx *state.Tx) error {
		_, err := tx.Settle(batch, state.OutcomePrinted, f.core.Now())
		return err
	})
}

// Close lets other runs print the queue.
func (f *Fetched) Close() { f.unlock() }
