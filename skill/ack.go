package skill

import (
	"context"

	"github.com/rss-ingest/rss-ingest/state"
)

// Acked is the result of acknowledging a batch.
type Acked struct {
	Items   int // that left the queue
	Waiting int // in the feeds that the batch was of
	// Next asks for those in the way that the batch was asked for.
	Next FetchRequest
}

// Ack dequeues a batch that was kept. Doing so again changes nothing.
func (s *Skill) Ack(ctx context.Context, batchID string) (Acked, error) {
	return inWorkspace(ctx, s, func(w *workspace) (Acked, error) { return w.ack(ctx, batchID) })
}

func (w *workspace) ack(ctx context.Context, batchID string) (Acked, error) {
	var acked Acked
	batch, err := w.db.Batch(batchID)
	if err != nil {
		return acked, err
	}
	err = w.db.Write(ctx, func(tx *state.Tx) (err error) {
		acked.Items, err = tx.Settle(batch, state.OutcomeAcked, w.Now())
		return err
	})
	if err != nil {
		return acked, err
	}

	selection, err := w.selectFeeds(batch.View.Feeds)
	if err != nil {
		// One of the feeds has been removed since, so only a request for all of them still works.
		selection = feedSelection{}
	}
	batch.View.Feeds = selection.names
	acked.Next = nextFetch(batch.View)
	acked.Next.Keep = true
	acked.Waiting, err = w.db.CountWaiting(selection.ids...)
	return acked, err
}
