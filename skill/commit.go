package skill

import (
	"cmp"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/link"
	"github.com/rss-ingest/rss-ingest/internal/web"
	"github.com/rss-ingest/rss-ingest/state"
)

// commit applies a round to the state. The items reach the archive first, and
// validators are saved in the same write as the queue: otherwise a crash followed
// by a 304 would hide the items that those validators cover.
func (s *Skill) commit(tx *state.Tx, list *state.FeedList, r *round, intake *state.Intake) error {
	var arrivals []*state.Item
	for _, t := range r.targets {
		if t.held {
			continue
		}
		cursor := tx.Cursor(t.ID)
		cursor.URL, cursor.Missed = link.Bare(t.URL), 0
		if cursor.FirstTried.IsZero() {
			cursor.FirstTried = r.now
		}
		if t.err != nil {
			recordFailure(cursor, t, r.now)
		} else if s.stillApplies(r, t, cursor) {
			arrivals = append(arrivals, recordSuccess(cursor, t, r.now)...)
			delete(tx.Holds, web.Host(t.address()))
		}
	}
	r.holds.Range(func(host, until any) bool {
		tx.Holds[host.(string)] = until.(time.Time)
		return true
	})
	if err := s.archiveAndQueue(tx, intake, arrivals); err != nil {
		return err
	}
	tx.Tidy(list, r.now)
	if err := tx.Save(); err != nil {
		return err
	}
	tx.Expire(time.Duration(s.Settings.Retention), r.now)
	return nil
}

// stillApplies decides again if another run has polled the feed meanwhile. It is
// false in the rare case that an item we did not prepare is now unseen; the next poll gets it.
func (s *Skill) stillApplies(r *round, t *target, current *state.Cursor) bool {
	if current.Seen == t.cursor.Seen {
		return true
	}
	if t.entries == nil {
		return false
	}
	t.decision = state.Decide(*current, state.UnpackMarks(current.Seen), s.sighting(r, t))
	for i, fate := range t.decision.Fates {
		if fate == state.Known || fate == state.Repeat {
			t.items[i] = nil
		} else if t.items[i] == nil || fate == state.New && t.items[i].Status == state.Skipped {
			return false
		}
	}
	return true
}

func recordFailure(cursor *state.Cursor, t *target, now time.Time) {
	if errors.Is(t.err, errDeadline) {
		if cursor.Missed = state.Unfinished; !t.started {
			cursor.Missed = state.NotStarted
			return
		}
	}
	failure := state.Failure{Cause: link.Scrub(t.err.Error()), Since: now, Last: now, Count: 1}
	if earlier := cursor.Failure; earlier != nil {
		failure.Since, failure.Count = earlier.Since, earlier.Count+1
	}
	if status, ok := errors.AsType[*web.StatusError](t.err); ok {
		failure.Gone, failure.RetryAt = status.Code == http.StatusGone, status.RetryAt
	}
	// The subscription's own address may lead somewhere better by now.
	if !failure.Gone && failure.RetryAt.IsZero() {
		cursor.MovedTo = ""
	}
	cursor.Failure = &failure
}

// recordSuccess updates the cursor and returns the items to archive, oldest first.
func recordSuccess(cursor *state.Cursor, t *target, now time.Time) []*state.Item {
	cursor.Failure, cursor.Validators = nil, t.reply.Validators
	if cursor.MovedTo = cmp.Or(t.reply.MovedTo, cursor.MovedTo); cursor.MovedTo == t.URL {
		cursor.MovedTo = ""
	}
	if t.entries == nil {
		return nil
	}
	cursor.Title, cursor.TTL, cursor.Seen = t.title, t.ttl, state.PackMarks(t.decision.Marks)
	if t.cut {
		cursor.Validators = web.Validators{} // they would stand for the whole document, which we have not seen
	} else if len(t.entries) > 0 || cursor.Inherited == nil {
		cursor.Changed, cursor.Inherited = now, nil
	}
	for i, item := range t.items {
		if item == nil {
			continue
		}
		if t.decision.Fates[i] == state.Backlog {
			cursor.Unprinted.Backlog++
		} else if item.Status == state.Filtered {
			cursor.Unprinted.Filtered++
		}
		if posted := item.Published; posted.IsZero() || posted.After(now) {
			cursor.LastItem = now
		} else if posted.After(cursor.LastItem) {
			cursor.LastItem = posted
		}
	}
	return t.keyedItems()
}

// keyedItems returns the prepared items with their keys. Feeds list the newest
// first, so reversing puts undated items, and those of one date, oldest first.
func (t *target) keyedItems() []*state.Item {
	var items []*state.Item
	for i, item := range slices.Backward(t.items) {
		if item != nil {
			item.Key = state.KeyText(t.decision.Keys[i])
			items = append(items, item)
		}
	}
	return items
}

func (s *Skill) archiveAndQueue(tx *state.Tx, intake *state.Intake, arrivals []*state.Item) error {
	archive := s.store().Archive()
	defer archive.Close()
	existing, err := archive.Name(arrivals)
	if err != nil {
		return err
	}
	var unwritten, fresh, queued []*state.Item
	for _, item := range arrivals {
		// A run that was killed before it saved may have written the line already.
		if old := existing[item.Key]; old != nil && (old.Status == state.Queued || item.Status == state.Skipped) {
			old.Status, item = item.Status, old
		} else if unwritten = append(unwritten, item); item.Status == state.Queued {
			fresh = append(fresh, item)
		}
		if item.Status == state.Queued {
			queued = append(queued, item)
		}
	}
	if err := s.linkCopies(archive, fresh); err != nil {
		return err
	}
	if err := intake.Commit(unwritten, s.Now()); err != nil {
		return err
	}
	tx.Enqueue(queued)
	return nil
}
