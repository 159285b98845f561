package web

import (
	"context"
	"golang.org/x/sync/errgroup"
	"sync/atomic"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
)

// maxInFlight keeps sockets and buffers bounded however many URLs there are.
const maxInFlight = 128

type hostQueue struct {
	indexes []int
	taken   atomic.Int64
}

// Each calls visit concurrently with the index of every URL, earlier ones first,
// within the per-host limit. last says that the caller's connection will not be
// needed again. Once ctx ends no further call starts.
func (c *Client) Each(ctx context.Context, urls []string, visit func(index int, last bool)) {
	queues := map[string]*hostQueue{}
	var lanes []*hostQueue // a host is listed once for each request it may have open
	for i, raw := range urls {
		host := link.HostOf(raw)
		if queues[host] == nil {
			queues[host] = &hostQueue{}
		}
		queue := queues[host]
		queue.indexes = append(queue.indexes, i)
		if len(queue.indexes) <= c.options.PerHost {
			lanes = append(lanes, queue)
		}
	}
	var workers errgroup.Group
	workers.SetLimit(maxInFlight)
	for _, lane := range lanes {
		workers.Go(func() error {
			lane.drain(ctx, visit)
			return nil
		})
	}
	_ = workers.Wait() // none fails
}

func (q *hostQueue) drain(ctx context.Context, visit func(index int, last bool)) {
	for ctx.Err() == nil {
		position := int(q.taken.Add(1)) - 1
		if position >= len(q.indexes) {
			return
		}
		visit(q.indexes[position], position == len(q.indexes)-1)
	}
}
