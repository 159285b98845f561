package skill

import (
	"context"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/config"
	"github.com/rss-ingest/rss-ingest/internal/source/poll"
)

// closingTime is the most of a deadline that is kept for saving and printing.
const closingTime = 2 * time.Second

// WithDeadline returns a context that ends after deadline, or never if that is 0.
func WithDeadline(ctx context.Context, deadline config.Seconds) (context.Context, context.CancelFunc) {
	if deadline == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeoutCause(ctx, time.Duration(deadline), poll.ErrDeadline)
}

// NetworkTime returns a context that ends a little before ctx does, which leaves time to save and print.
func NetworkTime(ctx context.Context) (context.Context, context.CancelFunc) {
	end, limited := ctx.Deadline()
	if !limited {
		return context.WithCancel(ctx)
	}
	closing := min(time.Until(end)/10, closingTime)
	return context.WithDeadlineCause(ctx, end.Add(-closing), poll.ErrDeadline)
}

// ShareOfTime returns a context that ends when that share of the time which ctx has left has passed.
func ShareOfTime(ctx context.Context, share float64) (context.Context, context.CancelFunc) {
	end, limited := ctx.Deadline()
	if !limited {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, time.Duration(share*float64(time.Until(end))))
}
