package poll

import (
	"errors"
	"net/http"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/source/web"
	"github.com/rss-ingest/rss-ingest/state"
)

// Cause returns what went wrong, in words that are safe to store and print.
func (o *Outcome) Cause() string { return o.Secrets.Scrub(o.Err.Error()) }

// NoteSubscription keeps a cursor's address and name up to date, and starts the first-sight window if need be.
func NoteSubscription(cursor *state.Cursor, source *FeedSource, now time.Time) {
	cursor.URL = source.Secrets.Masked()
	cursor.Name = ""
	if source.Name != "" {
		cursor.Name = source.GivenName()
	}
	if cursor.FirstTried.IsZero() || cursor.FirstTried.After(now) {
		cursor.FirstTried = now
	}
}

// Record writes the outcomes of a round to the cursors. Its documents must have been stored,
// or a crash followed by "not modified" would hide the items that the new validators cover.
func (in *Intake) Record(cursors *state.Cursors, outcomes []*Outcome) {
	for _, outcome := range outcomes {
		if outcome.Turn == LeftAlone {
			continue
		}
		cursor := cursors.Edit(outcome.ID)
		NoteSubscription(cursor, outcome.FeedSource, in.Now)
		if outcome.Turn == Missed {
			cursor.Missed++
			continue
		}
		if outcome.behindOthers {
			// Some servers stall after so many requests. Going first next time shows whether the feed is at fault.
			cursor.Missed++
		} else {
			cursor.Missed = 0
		}
		recordPage(cursor, outcome, in.Now)
		if outcome.Err != nil {
			recordFailure(cursor, outcome, in.Now)
			continue
		}
		in.recordSuccess(cursor, outcome)
		if len(cursors.Holds) > 0 {
			delete(cursors.Holds, link.DomainOf(outcome.Address()))
		}
	}
	// These come last, because other feeds of the domain may have succeeded before the limit was reached.
	for _, outcome := range outcomes {
		recordHold(cursors, outcome.Err)
	}
}

// recordHold makes a domain rest, if err is its 429.
func recordHold(cursors *state.Cursors, err error) {
	if status := tooManyRequests(err); status != nil {
		cursors.Holds[status.Domain] = status.RetryAt
	}
}

func recordFailure(cursor *state.Cursor, outcome *Outcome, now time.Time) {
	failure := state.Failure{Cause: outcome.Cause(), Since: now, Last: now, Count: 1}
	if earlier := cursor.Failure; earlier != nil && !earlier.Since.After(now) {
		failure.Since = earlier.Since
		failure.Count = earlier.Count + 1
	}
	if status, isStatus := errors.AsType[*web.StatusError](outcome.Err); isStatus {
		failure.Gone = status.Code == http.StatusGone
		failure.RetryAt = status.RetryAt
	}
	// The subscription's own address may lead somewhere better by now.
	if !failure.Gone && failure.RetryAt.IsZero() {
		cursor.MovedTo = ""
	}
	cursor.Failure = &failure
}

func (in *Intake) recordSuccess(cursor *state.Cursor, outcome *Outcome) {
	before, after := cursor.Validators, outcome.Reply.Validators
	sameValidators := before.ETag == after.ETag && before.LastModified == after.LastModified
	hasValidators := after.ETag != "" || after.LastModified != ""

	cursor.Failure = nil
	cursor.Validators = after
	cursor.Starred = outcome.Starred
	cursor.Private = outcome.Reply.Private
	cursor.Stuck = cursor.Stuck && sameValidators
	switch movedTo := outcome.Reply.MovedTo; movedTo {
	case "":
	case link.WithoutUser(outcome.URL):
		cursor.MovedTo = ""
	default:
		// If this gives nothing to remember, the redirect is followed on each poll.
		cursor.MovedTo = outcome.Secrets.Restorable(movedTo)
	}
	if outcome.Verified {
		cursor.Verified = in.Now
	}
	if outcome.Read == nil {
		return
	}

	cursor.Title = outcome.Read.Title
	cursor.TTL = outcome.Read.TTL
	cursor.Announced = outcome.Read.MovedTo
	cursor.Ended = outcome.Read.Expired
	if outcome.Read.Cut {
		// They would stand for the whole document, which we have not seen.
		cursor.Validators = web.Validators{}
	}

	stored := in.receipts[outcome.ID]
	cursor.Revision = stored.Revision
	cursor.Changed = stored.Changed
	cursor.LastItem = stored.LastItem
	cursor.Inherited = stored.Inherited
	if !stored.FirstTried.IsZero() && stored.FirstTried.Before(cursor.FirstTried) {
		cursor.FirstTried = stored.FirstTried
	}
	if outcome.Verified && stored.hadNews && hasValidators && sameValidators {
		cursor.Stuck = true
	}
}
