package skill

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/prose"
	"github.com/rss-ingest/rss-ingest/state"
)

// FetchRequest asks for the new items or, with a window, for a backfill.
type FetchRequest struct {
	Feeds      []string
	Keep       bool
	Brief      bool
	Force      bool
	NoFetch    bool
	MaxPerFeed int // beats the setting, and is repeated in the next command
	Window     Window
	After      string // where the previous page of a backfill ended
}

var errUnreachable = errors.New("no feed could be reached")

// Fetch polls, then prints the queued items that fit, and dequeues them unless told to keep them.
func (s *Skill) Fetch(ctx context.Context, request FetchRequest, out Output) error {
	if request.Window != (Window{}) || request.After != "" {
		return s.backfill(ctx, request, out)
	}
	in, err := s.scope(s.store().Snapshot, request.Feeds)
	if err != nil {
		return err
	}
	feeds := in.pollable()
	if len(feeds) == 0 && in.known.Queued() == 0 {
		return s.errNoFeeds(in.list)
	}
	if request.NoFetch {
		feeds = nil
	}
	r, tx, err := s.poll(ctx, in, feeds, request.Force)
	if err != nil {
		return err
	}
	// The lock is held while printing, so that two runs cannot print one item.
	defer tx.Close()
	in.known = tx.State
	page := &sheet{Items: []*card{}, Errors: s.report(r), empty: "(no new items)"}
	queues := in.queues()
	if len(feeds) > 0 && !r.reachedAny() && len(queues) == 0 {
		return errors.Join(errUnreachable, out.writeIfJSON(page))
	}
	return s.printQueue(tx, in, queues, page, request, out)
}

// queues returns what waits in the chosen feeds. A copy whose first item waits in another feed stands alone.
func (c scope) queues() map[string][]state.Ref {
	queues, elsewhere := map[string][]state.Ref{}, map[string]bool{}
	for id, cursor := range c.known.Feeds {
		if !c.includes(id) {
			for _, ref := range cursor.Queue {
				elsewhere[ref.ID] = true
			}
		} else if len(cursor.Queue) > 0 {
			queues[id] = slices.Clone(cursor.Queue)
		}
	}
	for _, refs := range queues {
		for i := range refs {
			if elsewhere[refs[i].Story] {
				refs[i].Story = ""
			}
		}
	}
	return queues
}

func (s *Skill) printQueue(tx *state.Tx, in scope, queues map[string][]state.Ref, page *sheet, request FetchRequest, out Output) error {
	plan := planStories(in.list, queues, tx.Feeds)
	queued := countItems(plan)
	if limit := cmp.Or(request.MaxPerFeed, s.Settings.MaxPerFeed); limit > 0 {
		plan = slices.DeleteFunc(plan, func(next *story) bool { return next.turn >= limit })
	}
	batch := state.Batch{Counts: s.noteUnprinted(in, page), View: state.View{Feeds: in.chosen, Brief: request.Brief, MaxPerFeed: request.MaxPerFeed}}
	closeWith := func(waiting int, batchID string) {
		page.Waiting, page.Batch, page.Next = waiting, batchID, ""
		if batchID != "" {
			page.Next = s.Spell(Call{Name: "ack"}.On("batch", batchID))
		} else if waiting > 0 {
			page.Next = s.Spell(nextFetch(batch.View))
		}
	}
	keep := request.Keep && len(plan) > 0
	if closeWith(queued, ""); keep {
		closeWith(queued, "00000000")
	}
	if _, err := s.fill(page, in, plan, request.Brief, out); err != nil {
		return err
	}
	batch.Items = page.printedIDs()
	if keep {
		closeWith(queued-len(batch.Items), tx.Keep(batch))
		if err := tx.Save(); err != nil {
			return err
		}
		return out.write(page.render(out.JSON))
	}
	closeWith(queued-len(batch.Items), "")
	if err := out.write(page.render(out.JSON)); err != nil || len(batch.Items)+len(batch.Counts) == 0 {
		return err
	}
	tx.Dequeue(batch)
	return tx.Save()
}

func nextFetch(view state.View) Call {
	return Call{}.With("no-fetch", true).With("feed", view.Feeds).With("brief", view.Brief).With("max-per-feed", view.MaxPerFeed)
}

// noteUnprinted tells of the items that were archived without being queued, and returns their counts.
func (s *Skill) noteUnprinted(in scope, page *sheet) map[string]state.Counts {
	counts := map[string]state.Counts{}
	var flooded, names []string
	for _, id := range feedOrder(in.list, in.known.Feeds) {
		cursor := in.known.Feeds[id]
		if cursor.Unprinted == (state.Counts{}) || !in.includes(id) {
			continue
		}
		counts[id] = cursor.Unprinted
		page.Backlog += cursor.Unprinted.Backlog
		page.Filtered += cursor.Unprinted.Filtered
		if entry, listed := in.list.Find(id); cursor.Unprinted.Backlog > 0 {
			if names = append(names, prose.Escape(nameOf(entry, cursor))); listed {
				flooded = append(flooded, id)
			}
		}
	}
	if page.Backlog > 0 {
		if len(flooded) > 3 || len(flooded) < len(names) {
			flooded = nil
		}
		page.Notes = append(page.Notes, fmt.Sprintf("Backlog: %s of %s not printed. To read: %s",
			prose.Count(page.Backlog, "older item"), prose.Some(names, 3), s.Spell(Call{}.With("since", "all").With("feed", flooded))))
	}
	if page.Filtered > 0 {
		page.Notes = append(page.Notes, prose.Count(page.Filtered, "item")+" filtered out by your rules, and archived.")
	}
	return counts
}

// Ack dequeues a batch that Fetch kept. Doing so again changes nothing.
func (s *Skill) Ack(ctx context.Context, batch string, out Output) error {
	tx, err := s.store().Begin(ctx)
	if err != nil {
		return err
	}
	defer tx.Close()
	removed, view, err := tx.Ack(strings.ToLower(batch))
	if errors.Is(err, state.ErrNoBatch) {
		return fmt.Errorf("%w\nhint: %s prints what waits, and the command that acknowledges it", err, s.Spell(Call{}.With("keep", true)))
	} else if err != nil {
		return err
	}
	result := struct {
		Acked   int    `json:"acked"`
		Waiting int    `json:"waiting"`
		Next    string `json:"next,omitempty"`
	}{Acked: removed}
	for _, refs := range (scope{known: tx.State, chosen: view.Feeds}).queues() {
		result.Waiting += len(refs)
	}
	text := "acked: " + prose.Count(removed, "item") + "\n"
	if result.Waiting > 0 {
		result.Next = s.Spell(nextFetch(view).With("keep", true))
		text += waitingPhrase(result.Waiting) + " Next: " + result.Next + "\n"
	}
	return out.writeEither(text, result)
}
