package skill

import (
	"fmt"
	"slices"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/link"
	"github.com/rss-ingest/rss-ingest/internal/prose"
	"github.com/rss-ingest/rss-ingest/internal/web"
	"github.com/rss-ingest/rss-ingest/state"
)

const silentAfter = 60 * day

// concern is a feed that needs attention.
type concern struct {
	ID     string    `json:"id"`
	Feed   string    `json:"feed"`
	State  string    `json:"state"`
	Detail string    `json:"detail"`
	Since  time.Time `json:"since,omitzero"`
}

var concernOrder = []string{"gone", "failing", "rate-limited", "moved", "silent"}

func concernOf(entry state.Subscription, known *state.State, now time.Time) concern {
	cursor := known.Feeds[entry.ID]
	if cursor == nil {
		cursor = &state.Cursor{}
	}
	c := concern{ID: entry.ID, Feed: nameOf(entry, cursor)}
	until, failure := known.Holds[web.Host((&target{Subscription: entry, cursor: *cursor}).address())], cursor.Failure
	if failure != nil {
		if c.Since = failure.Since; failure.RetryAt.After(until) {
			until = failure.RetryAt
		}
	}
	switch {
	case entry.Disabled:
	case until.After(now):
		c.State, c.Detail = "rate-limited", "until "+until.Format(time.RFC3339)
	case failure != nil && failure.Gone:
		c.State, c.Detail = "gone", "since "+failure.Since.Format(time.DateOnly)+" (HTTP 410); remove it, or fetch with --force"
	case failure != nil:
		c.State, c.Detail = "failing", fmt.Sprintf("since %s (%s): %s", failure.Since.Format(time.RFC3339), prose.Count(failure.Count, "poll"), failure.Cause)
	case cursor.MovedTo != "":
		c.State, c.Detail = "moved", "to "+prose.URL(link.Bare(cursor.MovedTo))+", which is followed"
	case !cursor.LastItem.IsZero() && now.Sub(cursor.LastItem) > silentAfter:
		c.State, c.Detail, c.Since = "silent", "since "+cursor.LastItem.Format(time.DateOnly), cursor.LastItem
	}
	return c
}

// Status prints the feeds that need attention, then the counts and where the files are.
func (s *Skill) Status(from int, out Output) error {
	in, err := s.scope(s.store().Load, nil)
	if err != nil {
		return err
	}
	log, err := s.store().DigestLog()
	if err != nil {
		return err
	}
	var concerns []concern
	for _, entry := range in.list.Feeds {
		if c := concernOf(entry, in.known, s.Now()); c.State != "" {
			concerns = append(concerns, c)
		}
	}
	slices.SortStableFunc(concerns, func(a, b concern) int {
		return slices.Index(concernOrder, a.State) - slices.Index(concernOrder, b.State)
	})
	lastDigest, digestText := any(nil), "none"
	if latest := log.Latest(); latest != nil {
		lastDigest, digestText = latest.Day, latest.Day+" "+latest.File
		if latest.Due && !latest.Done {
			digestText += " (not yet delivered)"
		}
	}
	total, disabled, queued := len(in.list.Feeds), len(in.list.Feeds)-len(in.pollable()), in.known.Queued()
	return listing[concern]{
		key: "attention", rows: concerns, again: &Call{Name: "status"}, from: from, empty: "No feed needs attention.",
		text: func(c concern) string {
			return fmt.Sprintf("- %s %s: %s %s\n", c.ID, prose.Escape(c.Feed), c.State, c.Detail)
		},
		tail: fmt.Sprintf("\nfeeds: %d (%d disabled)\nqueued: %s\nlast digest: %s\nfiles: %s\nvault: %s\n",
			total, disabled, prose.Count(queued, "item"), digestText, s.Dir, s.Settings.Vault),
		extra: map[string]any{"feeds": total, "disabled": disabled, "queued": queued, "last_digest": lastDigest, "files": s.Dir, "vault": s.Settings.Vault},
	}.print(s, out)
}
