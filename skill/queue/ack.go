package queue

import (
	"context"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/config"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/state"
)

// Acked is the result of acknowledging a batch.
type Acked struct {
	Items   int  // that left the queue
	Unread  bool // they were cleared, and not judged
	Waiting int  // in the feeds that the batch was of
	// Next asks for those in the way that the batch was asked for.
	Next Request
}

// Ack dequeues a batch that was kept. Doing so again changes nothing.
func Ack(ctx context.Context, s *skill.Skill, batchID string) (Acked, error) {
	return skill.InWorkspace(ctx, s, func(w *skill.Workspace) (acked Acked, err error) {
		batch, err := w.DB.Queue.Batch(batchID)
		if err != nil {
			return acked, err
		}
		err = w.DB.Write(ctx, func(tx *state.Tx) (err error) {
			acked.Items, err = tx.Settle(batch, state.OutcomeAcked, w.Now())
			return err
		})
		if err != nil {
			return acked, err
		}

		selection, err := w.Feeds.Select(batch.View.Feeds)
		if err != nil {
			// One of the feeds has been removed since, so only a request for all of them still works.
			selection = skill.Selection{}
		}
		batch.View.Feeds = selection.Names
		acked.Next = nextFetch(batch.View)
		acked.Next.Keep = !batch.View.Triage
		acked.Waiting, err = w.DB.Queue.Count(selection.IDs...)
		return acked, err
	})
}

// ClearRequest chooses waiting items to drop unread. Given both, an item must meet both.
type ClearRequest struct {
	Feeds     []string
	OlderThan string // a duration
}

// Acknowledge is Ack for a batch. Without one, it takes the chosen items out of the queue unread.
// They stay in the archive, and teach the ranker nothing.
func Acknowledge(ctx context.Context, s *skill.Skill, batchID string, request ClearRequest) (Acked, error) {
	choosesItems := len(request.Feeds) > 0 || request.OlderThan != ""
	var age config.Duration
	isDuration := age.UnmarshalText([]byte(request.OlderThan)) == nil && age > 0
	switch {
	case batchID != "" && choosesItems:
		return Acked{}, skill.Usagef("give either a batch, or a feed or an age to clear unread")
	case batchID != "":
		return Ack(ctx, s, batchID)
	case !choosesItems:
		return Acked{}, skill.Usagef("give a batch to acknowledge, or a feed or an age to clear unread")
	case request.OlderThan != "" && !isDuration:
		return Acked{}, skill.BadOptionf("older-than", "%q is not a duration such as 36h, 3d or 2w", request.OlderThan)
	}
	return skill.InWorkspace(ctx, s, func(w *skill.Workspace) (Acked, error) {
		return clearWaiting(ctx, w, request.Feeds, time.Duration(age))
	})
}

func clearWaiting(ctx context.Context, w *skill.Workspace, feeds []string, age time.Duration) (Acked, error) {
	acked := Acked{Unread: true, Next: nextFetch(state.View{Triage: true})}
	selection, err := w.Feeds.Select(feeds)
	if err != nil {
		return acked, err
	}
	waiting, err := w.DB.Queue.Waiting(state.KindNew, state.KindUpdate)
	if err != nil {
		return acked, err
	}
	cutoff := w.Now().Add(-age)
	var positions []int64
	for _, news := range waiting {
		isOld := age == 0 || news.Item.When().Before(cutoff) || news.Queued.Before(cutoff)
		// Age is no reason to drop what the owner asked for, so that goes only with its feed's name.
		isSpared := news.Item.Wanted && len(feeds) == 0
		if isOld && !isSpared && selection.Includes(news.Item.Feed) {
			positions = append(positions, news.Position)
		}
	}
	err = w.DB.Write(ctx, func(tx *state.Tx) (err error) {
		acked.Items, err = tx.Dequeue(positions, state.OutcomeCleared, w.Now())
		return err
	})
	if err != nil {
		return acked, err
	}
	acked.Waiting, err = w.DB.Queue.Count()
	return acked, err
}
