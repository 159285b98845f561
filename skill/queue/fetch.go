package queue

import (
	"cmp"
	"context"
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/source/poll"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/state"
)

// Request asks for the new items or, with a window, for a backfill.
type Request struct {
	state.View // what the next command repeats
	skill.Polling
	Keep   bool
	Window skill.TypedWindow
	After  string // where the previous page of a backfill ended
	// Room is how many bytes will be printed at most, or 0. Items that cannot fit are not read.
	Room int
}

// IsBackfill reports whether the request is for Backfill, and not for Fetch.
func (r Request) IsBackfill() bool { return r.Window != (skill.TypedWindow{}) || r.After != "" }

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
	return skill.Operate(ctx, s, request, fetch)
}

func fetch(ctx context.Context, w *skill.Workspace, request Request) (*Fetched, error) {
	fetched, err := PollAndRead(ctx, w, request)
	if err != nil {
		return nil, err
	}
	if err := fill(w, fetched, request); err != nil {
		fetched.Close()
		return nil, err
	}
	return fetched, nil
}

// PollAndRead polls the feeds of a request, and returns their queue with no item listed yet.
// Without Keep it takes the queue's lock, which Close releases.
func PollAndRead(ctx context.Context, w *skill.Workspace, request Request) (*Fetched, error) {
	w.Feeds.WarnOfProblems()
	selection, err := w.Feeds.Select(request.Feeds)
	if err != nil {
		return nil, err
	}
	outcomes, err := pollSelected(ctx, w, selection, request.Polling)
	if err != nil {
		return nil, err
	}
	fetched := &Fetched{core: w.Core, view: request.View, unlock: func() {}}
	fetched.view.Feeds = selection.Names
	fetched.Problems = skill.ReportProblems(outcomes, w.Warn)
	if !request.Keep {
		fetched.unlock, err = w.Store.LockQueue(ctx)
		if err != nil {
			return nil, err
		}
	}
	fetched.Unprinted, err = readUnprinted(w, selection)
	if err == nil {
		fetched.Queue, err = readQueue(ctx, w, selection)
	}
	if err != nil {
		fetched.Close()
		return nil, err
	}
	if !request.Keep {
		fetched.Queue.leaveOutPrinted()
	}
	fetched.Total = len(fetched.Queue.Items)
	fetched.Keep = request.Keep && fetched.Total > 0
	fetched.Unreachable = fetched.Total == 0 && skill.ReachedNone(outcomes)
	return fetched, nil
}

// pollSelected fails if there is neither a feed to poll nor an item that waits.
func pollSelected(
	ctx context.Context, w *skill.Workspace, selection skill.Selection, how skill.Polling,
) ([]*poll.Outcome, error) {
	sources := w.Feeds.Pollable(selection)
	if len(sources) == 0 {
		waiting, err := w.DB.Queue.Count()
		if waiting == 0 {
			return nil, cmp.Or(err, w.Feeds.NoneToPoll())
		}
	}
	if how.NoFetch {
		sources = nil
	}
	return w.Poller.Poll(ctx, sources, how.Force)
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
	return Request{View: view, Polling: skill.Polling{NoFetch: true}}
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
