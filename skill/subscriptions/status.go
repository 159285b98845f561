package subscriptions

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/config"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/source/poll"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/state"
)

const silentAfter = 60 * config.Day

// Health is the feeds that need attention, the counts, and where the files are.
type Health struct {
	Concerns   []Concern // the gravest first
	Feeds      int
	Disabled   int
	Queued     int
	LastDigest *state.DigestDay   // nil when there has been none
	Model      *skill.ModelStatus // nil when there is none
	Files      string
	Vault      string
}

// Concern is a feed that needs attention.
type Concern struct {
	ID     string    `json:"id"`
	Feed   string    `json:"feed"`
	State  string    `json:"state"`
	Detail string    `json:"detail"`
	Since  time.Time `json:"since,omitzero"`
}

var concernOrder = []string{"gone", "failing", "rate-limited", "waiting", "ended", "moved", "silent", "unused"}

// Status changes nothing, and uses no network.
func Status(ctx context.Context, s *skill.Skill) (Health, error) {
	return skill.InWorkspace(ctx, s, readHealth)
}

func readHealth(w *skill.Workspace) (Health, error) {
	w.Feeds.WarnOfProblems()
	status := Health{Feeds: len(w.Feeds.List.Feeds), Files: w.Core.Dir, Vault: w.Settings.Vault}
	status.Model = w.Core.ModelStatus()
	for _, source := range w.Feeds.All() {
		if source.Disabled {
			status.Disabled++
		} else if concern := concernOf(w, source); concern.State != "" {
			status.Concerns = append(status.Concerns, concern)
		}
	}
	unused, err := unusedFeeds(w)
	if err != nil {
		return status, err
	}
	status.Concerns = append(status.Concerns, unused...)
	slices.SortStableFunc(status.Concerns, func(a, b Concern) int {
		return slices.Index(concernOrder, a.State) - slices.Index(concernOrder, b.State)
	})

	log, err := w.DB.Digests.Log()
	if err != nil {
		return status, err
	}
	status.LastDigest = log.Latest()
	status.Queued, err = w.DB.Queue.Count()
	return status, err
}

// concernOf returns a Concern with no State for a feed that is well.
func concernOf(w *skill.Workspace, source *poll.FeedSource) Concern {
	cursor, failure := &source.Cursor, source.Cursor.Failure
	concern := Concern{ID: source.ID, Feed: source.Heading()}
	if failure != nil {
		concern.Since = failure.Since
	}
	heldUntil := poll.HeldUntil(source, w.Feeds.Cursors.Holds, w.Now())
	announced := source.AnnouncedMove()
	shown := func(address string) string { return prose.URL(source.Secrets.Scrub(address)) }

	switch {
	case !heldUntil.IsZero():
		concern.State = "rate-limited"
		concern.Detail = "until " + heldUntil.UTC().Format(time.RFC3339)
	case failure != nil && failure.Gone:
		concern.State = "gone"
		concern.Detail = "since " + failure.Since.Format(time.DateOnly) +
			" (HTTP 410); remove it, or fetch with --force"
	case failure != nil:
		concern.State = "failing"
		concern.Detail = fmt.Sprintf("since %s (%s): %s",
			failure.Since.Format(time.RFC3339), prose.Count(failure.Count, "poll"), failure.Cause)
	case cursor.Missed > 0:
		concern.State = "waiting"
		concern.Detail = "for its turn, after " + prose.Count(cursor.Missed, "poll") + " that did not reach it"
	case cursor.Ended:
		concern.State = "ended"
		concern.Detail = "by its own word; it will have no more items"
	case announced != "" && announced != cursor.MovedTo && !slices.Contains(skill.IDsOf(announced), source.ID):
		concern.State = "moved"
		concern.Detail = "to " + shown(announced) + ", it says; add that to follow it"
	case cursor.MovedTo != "":
		concern.State = "moved"
		concern.Detail = "to " + shown(cursor.MovedTo) + ", which is followed"
	case !cursor.LastItem.IsZero() && w.Now().Sub(cursor.LastItem) > silentAfter:
		concern.State = "silent"
		concern.Detail = "since " + cursor.LastItem.Format(time.DateOnly)
		concern.Since = cursor.LastItem
	}
	return concern
}
