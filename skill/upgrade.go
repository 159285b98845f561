package skill

import (
	"context"

	"github.com/rss-ingest/rss-ingest/internal/source/secret"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/state/lists"
	"github.com/rss-ingest/rss-ingest/state/upgrade"
)

// upgrade brings in a workspace of the first release. It keeps to the deadline also in
// an operation that has none of its own, and leaves the operation some of the time.
func (s *Skill) upgrade(ctx context.Context) error {
	ctx, cancel := WithDeadline(ctx, s.Settings.Deadline)
	defer cancel()
	ctx, stop := ShareOfTime(ctx, 0.75)
	defer stop()
	// The first release stored no headers, so config.yaml alone decides what its items must lose.
	return upgrade.Run(ctx, s.Store(), func(subscription lists.Subscription) secret.Set {
		settings := PerFeed{entries: s.perFeedEntries()}
		return settings.NewSource(subscription, state.Cursor{}).Secrets
	})
}
