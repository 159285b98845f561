package poll

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/source/web"
	"github.com/rss-ingest/rss-ingest/state"
)

const day = 24 * time.Hour

var (
	errGone    = errors.New("gone (HTTP 410), so no longer polled; --force tries again")
	errResting = errors.New("has failed for days, so it is tried less often")
)

func errRateLimited(until time.Time) error {
	return fmt.Errorf("rate-limited; left alone until %s", until.UTC().Format(time.RFC3339))
}

// HeldUntil returns the time until which a server has asked not to be polled for this source, or the zero time.
func HeldUntil(source *FeedSource, holds map[string]time.Time, now time.Time) time.Time {
	var asked []time.Time
	if len(holds) > 0 {
		asked = append(asked, holds[link.DomainOf(source.Address())])
	}
	if source.Cursor.Failure != nil {
		asked = append(asked, source.Cursor.Failure.RetryAt)
	}
	var latest time.Time
	for _, until := range asked {
		// No hold is longer than MaxHold, so one that ends later was noted by a wrong clock.
		believable := until.After(now) && until.Sub(now) <= web.MaxHold+time.Minute
		if believable && until.After(latest) {
			latest = until
		}
	}
	return latest
}

// restAfter says how long a feed that has failed for days is left between tries. It is still tried daily.
func restAfter(failure *state.Failure) time.Duration {
	failing := failure.Last.Sub(failure.Since)
	switch {
	case failure.Count < 5 || failing < 3*day:
		return 0
	case failing < 7*day:
		return 6 * time.Hour
	}
	return 18 * time.Hour
}

// whyLeftAlone says why a source is not to be polled now, or returns nil.
func whyLeftAlone(source *FeedSource, holds map[string]time.Time, now time.Time) error {
	if until := HeldUntil(source, holds, now); !until.IsZero() {
		return errRateLimited(until)
	}
	failure := source.Cursor.Failure
	switch {
	case failure == nil:
		return nil
	case failure.Gone:
		return errGone
	case !now.Before(failure.Last) && now.Before(failure.Last.Add(restAfter(failure))):
		return errResting
	}
	return nil
}

// schedule returns an outcome for each source, and those of them that are to be requested, in their order.
func (r *Round) schedule() (outcomes, due []*Outcome) {
	for _, source := range r.Sources {
		outcome := &Outcome{FeedSource: source}
		if !r.Force {
			outcome.Err = whyLeftAlone(source, r.Holds, r.Now)
		}
		isResting := !r.Force && source.isResting(r.Now)
		if isResting && outcome.Err == nil {
			// A page that has stopped yielding is never passed over in silence.
			outcome.Err = source.lastFailure()
		}
		if !isResting && outcome.Err == nil {
			due = append(due, outcome)
		}
		outcomes = append(outcomes, outcome)
	}
	// When nothing else would be tried, the fault was more likely our own network.
	if len(due) == 0 {
		for _, outcome := range outcomes {
			if errors.Is(outcome.Err, errResting) && !outcome.isResting(r.Now) {
				due = append(due, outcome)
			}
		}
	}
	// The feeds that have waited longest go first. Among equals, one that may hang again goes last.
	slices.SortStableFunc(due, func(a, b *Outcome) int {
		return cmp.Or(b.Cursor.Missed-a.Cursor.Missed, failures(a.FeedSource)-failures(b.FeedSource))
	})
	return outcomes, due
}

func failures(source *FeedSource) int {
	if source.Cursor.Failure == nil {
		return 0
	}
	return source.Cursor.Failure.Count
}

// verifyAfter is how long a server's "not modified" is believed before the feed is asked for outright.
const verifyAfter = day

// validators returns what to send for a source, and whether that leaves out some that it has.
func (r *Round) validators(source *FeedSource) (known web.Validators, verifying bool) {
	cursor := &source.Cursor
	// Validators are of use only while the database has the document that they stand for.
	if cursor.Revision == 0 || cursor.Revision > r.Stored[source.ID].Revision || !source.readsAsBefore() {
		return web.Validators{}, false
	}
	if r.Force {
		return web.Validators{}, true
	}
	checksumOnly := web.Validators{Sum: cursor.Validators.Sum}
	if cursor.Stuck || cursor.Validators == checksumOnly {
		return checksumOnly, false
	}
	isRecent := func(moment time.Time) bool { return !moment.After(r.Now) && r.Now.Sub(moment) < verifyAfter }
	if isRecent(cursor.Changed) || isRecent(cursor.Verified) {
		return cursor.Validators, false
	}
	return checksumOnly, true
}
