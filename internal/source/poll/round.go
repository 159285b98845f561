package poll

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/source/robots"
	"github.com/rss-ingest/rss-ingest/internal/source/web"
	"github.com/rss-ingest/rss-ingest/state"
)

// ErrDeadline is the cause with which a round's context must end when its time is up.
var ErrDeadline = errors.New("not finished by the deadline")

// Documents are handed on in batches, since each costs a transaction. A batch of minBatch bytes goes as soon as
// the one before it is stored, and grows meanwhile. At maxBatch parsing waits, which bounds both the memory
// of a round and how long storing keeps other runs waiting.
const (
	minBatch = 512 << 10
	maxBatch = 4 << 20
)

// Round is one pass over some feeds.
type Round struct {
	Sources []*FeedSource
	Holds   map[string]time.Time
	// Stored has the records of the feeds whose unchanged documents may be skipped. With none, all are read.
	Stored   map[string]state.FeedRecord
	Force    bool // also poll the feeds that would be left alone, and read unchanged documents
	Now      time.Time
	Web      web.Options
	Progress func(done, total int) // may be nil
	// ListedMarks says which messages of a mailbox have been read. A round with a mailbox needs it.
	ListedMarks func(feedID string) (map[uint64]bool, error)

	databaseLock sync.Mutex // ListedMarks takes turns with the use of a batch
}

// Run downloads and parses the sources, and hands their documents to use, a batch at a time and on
// the calling goroutine. An error from use is ours and not a feed's, so it ends the round.
func (r *Round) Run(ctx context.Context, use func([]Document) error) ([]*Outcome, error) {
	outcomes, due := r.schedule()
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)

	batches := make(chan []Document)
	go func() {
		defer close(batches)
		r.download(ctx, due, batches)
	}()
	var failure error
	for batch := range batches {
		if failure == nil {
			r.databaseLock.Lock()
			failure = use(batch)
			r.databaseLock.Unlock()
		}
		if failure != nil {
			abort(failure)
		}
	}

	if cause := context.Cause(ctx); failure == nil && !errors.Is(cause, ErrDeadline) {
		failure = cause
	}
	markMissedTurns(ctx, due)
	return outcomes, failure
}

// downloader is the state that the requests of a round share.
type downloader struct {
	*Round
	client  *web.Client
	crawler *robots.Crawler
	cores   *semaphore.Weighted // one is taken to parse a document

	batchLock sync.Mutex
	batch     []Document
	batchSize int
	batches   chan<- []Document
}

func (r *Round) download(ctx context.Context, due []*Outcome, batches chan<- []Document) {
	if len(due) == 0 {
		return
	}
	d := &downloader{
		Round:   r,
		client:  web.New(r.Web),
		cores:   semaphore.NewWeighted(int64(runtime.GOMAXPROCS(0))),
		batches: batches,
	}
	defer d.client.Close()
	d.crawler = &robots.Crawler{Client: d.client}

	addresses := make([]string, len(due))
	for i, outcome := range due {
		addresses[i] = outcome.Address()
		outcome.Turn = Missed
		outcome.Err = ErrDeadline
	}
	var done atomic.Int64
	d.client.Each(ctx, addresses, func(i int, last bool) {
		d.visit(ctx, due[i], last)
		r.report(int(done.Add(1)), len(due))
	})
	r.report(len(due), len(due))
	if len(d.batch) > 0 {
		batches <- d.batch
	}
}

func (r *Round) report(done, total int) {
	if r.Progress != nil {
		r.Progress(done, total)
	}
}

func (d *downloader) visit(ctx context.Context, outcome *Outcome, last bool) {
	outcome.Turn = Taken
	outcome.startedAt = time.Now()
	if outcome.IsMailbox() {
		outcome.Err = d.visitMailbox(ctx, outcome)
		return
	}

	request := outcome.Request(outcome.Address())
	request.Last = last
	request.Known, outcome.Verified = d.validators(outcome.FeedSource)
	get := d.client.Get
	if outcome.Page {
		get = d.crawler.Get
	}
	reply, err := get(ctx, request)
	if err != nil {
		outcome.Err = withHold(err)
		return
	}
	defer reply.Close()

	outcome.Reply = Reply{
		Validators: reply.Validators, MovedTo: reply.MovedTo, MaxAge: reply.MaxAge, Private: reply.Private,
	}
	if reply.Unchanged {
		outcome.Err = nil
		return
	}
	outcome.Err = d.read(ctx, outcome, reply)
}

// withHold adds to an error the time until which the server is left alone, if there is one.
func withHold(err error) error {
	status, isStatus := errors.AsType[*web.StatusError](err)
	if !isStatus || status.RetryAt.IsZero() {
		return err
	}
	return fmt.Errorf("%w; %w", status, errRateLimited(status.RetryAt))
}

// read parses a reply once a core is free. The core is kept until the document
// has joined a batch, which bounds the parsed documents in memory.
func (d *downloader) read(ctx context.Context, outcome *Outcome, reply *web.Response) error {
	if d.cores.Acquire(ctx, 1) != nil {
		return ErrDeadline
	}
	defer d.cores.Release(1)

	document, err := Parse(ctx, outcome.FeedSource, reply)
	if err != nil {
		return err
	}
	outcome.noteRead(document)
	d.handOn(document)
	return nil
}

func (d *downloader) handOn(document Document) {
	d.batchLock.Lock()
	defer d.batchLock.Unlock()
	d.batch = append(d.batch, document)
	d.batchSize += document.size
	switch {
	case d.batchSize < minBatch:
		return
	case d.batchSize < maxBatch:
		select {
		case d.batches <- d.batch:
		default:
			return
		}
	default:
		d.batches <- d.batch
	}
	d.batch = nil
	d.batchSize = 0
}

// markMissedTurns finds the sources that failed only because others went before them, so that they go first next time.
// One that fails although it went first must not keep that place, or it would starve the rest.
func markMissedTurns(ctx context.Context, due []*Outcome) {
	end, _ := ctx.Deadline()
	begun := end
	answered := map[string]bool{}
	for _, outcome := range due {
		if outcome.Turn == Taken && outcome.startedAt.Before(begun) {
			begun = outcome.startedAt
		}
		if outcome.Err == nil {
			answered[link.DomainOf(outcome.Address())] = true
		}
		if outcome.Turn == Taken && errors.Is(outcome.Err, ErrDeadline) {
			outcome.behindOthers = answered[link.DomainOf(outcome.Address())]
		}
	}
	for _, outcome := range due {
		startedLate := errors.Is(outcome.Err, ErrDeadline) && outcome.startedAt.Sub(begun) > end.Sub(begun)/10
		status := tooManyRequests(outcome.Err)
		limitWasUsedUp := status != nil && (status.Unsent || answered[status.Domain])
		if startedLate || limitWasUsedUp {
			outcome.Turn = Missed
		}
	}
}

// tooManyRequests returns the 429 that err stands for, or nil.
func tooManyRequests(err error) *web.StatusError {
	status, isStatus := errors.AsType[*web.StatusError](err)
	if !isStatus || status.Code != http.StatusTooManyRequests {
		return nil
	}
	return status
}
