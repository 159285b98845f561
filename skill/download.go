package skill

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/feed"
	"github.com/rss-ingest/rss-ingest/internal/link"
	"github.com/rss-ingest/rss-ingest/internal/web"
	"github.com/rss-ingest/rss-ingest/state"
)

// target is one feed in a round of downloads, and what came of it.
type target struct {
	state.Subscription
	cursor state.Cursor // as it was before the round

	started bool
	held    bool  // left alone on purpose; err says why
	err     error // nil when the feed was reached and read
	cut     bool
	reply   web.Response // without its body
	title   string
	ttl     time.Duration

	entries  []feed.Item // nil when the document was unchanged
	decision state.Decision
	items    []*state.Item // for each entry, its line for the archive, or nil
}

func (t *target) address() string { return cmp.Or(t.cursor.MovedTo, t.URL) }

func (t *target) name() string {
	return nameOf(t.Subscription, &state.Cursor{Title: cmp.Or(t.title, t.cursor.Title)})
}

// round is one pass over some feeds.
type round struct {
	targets []*target
	now     time.Time
	// conditional rounds skip a document that is unchanged since the cursor was saved.
	conditional bool
	holds       sync.Map // hosts that answered 429 in this round
}

// A feed that has failed for days rests between tries, but is tried at least daily.
func restAfter(failure *state.Failure) time.Duration {
	switch failing := failure.Last.Sub(failure.Since); {
	case failure.Count < 5 || failing < 3*day:
		return 0
	case failing < 7*day:
		return 6 * time.Hour
	}
	return 18 * time.Hour
}

func errHeld(until time.Time) error {
	return fmt.Errorf("rate-limited; left alone until %s, as its Retry-After asked", until.UTC().Format(time.RFC3339))
}

var errResting = errors.New("has failed for days, so it is tried less often")

// whyHeld says why a feed is not to be polled now, or returns nil.
func whyHeld(t *target, known *state.State, now time.Time) error {
	if len(known.Holds) > 0 {
		if until := known.Holds[web.Host(t.address())]; until.After(now) {
			return errHeld(until)
		}
	}
	switch failure := t.cursor.Failure; {
	case failure == nil:
	case failure.RetryAt.After(now):
		return errHeld(failure.RetryAt)
	case failure.Gone:
		return errors.New("gone (HTTP 410), so no longer polled; --force tries again")
	case !now.Before(failure.Last) && now.Before(failure.Last.Add(restAfter(failure))):
		return errResting
	}
	return nil
}

func (s *Skill) newRound(feeds []state.Subscription, known *state.State, force bool) *round {
	r := &round{now: s.Now().UTC().Truncate(time.Second), targets: make([]*target, len(feeds))}
	for i, entry := range feeds {
		t := &target{Subscription: entry}
		if cursor := known.Feeds[entry.ID]; cursor != nil {
			t.cursor = *cursor
		}
		if !force {
			t.err = whyHeld(t, known, r.now)
		}
		t.held, r.targets[i] = t.err != nil, t
	}
	// When nothing else would be tried, the fault was more likely our own network.
	if !slices.ContainsFunc(r.targets, func(t *target) bool { return !t.held }) {
		for _, t := range r.targets {
			t.held = !errors.Is(t.err, errResting)
		}
	}
	return r
}

// download fetches the round's feeds and hands each parsed document to use,
// which runs on every core. An error from use is ours, not the feed's, and ends the round.
func (s *Skill) download(ctx context.Context, r *round, options web.Options, use func(*target, *feed.Feed) error) error {
	due := slices.DeleteFunc(slices.Clone(r.targets), func(t *target) bool { return t.held })
	slices.SortStableFunc(due, func(a, b *target) int { return cmp.Compare(b.cursor.Missed, a.cursor.Missed) })
	addresses := make([]string, len(due))
	for i, t := range due {
		addresses[i], t.err = t.address(), errDeadline
	}
	client := web.New(options)
	defer client.Close()
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	cores := make(chan struct{}, runtime.GOMAXPROCS(0))
	var done atomic.Int64
	client.Each(ctx, addresses, func(i int, last bool) {
		t := due[i]
		if reply := r.request(ctx, client, t, last); reply != nil {
			if err := t.read(ctx, reply, cores, use); err != nil {
				abort(err)
			}
		}
		if s.Progress != nil {
			s.Progress(int(done.Add(1)), len(due))
		}
	})
	if s.Progress != nil {
		s.Progress(len(due), len(due))
	}
	if err := context.Cause(ctx); !errors.Is(err, errDeadline) {
		return err
	}
	return nil
}

func (r *round) request(ctx context.Context, client *web.Client, t *target, last bool) *web.Response {
	if until, held := r.holds.Load(web.Host(t.address())); held {
		t.held, t.err = true, errHeld(until.(time.Time))
		return nil
	}
	request := web.Request{URL: t.address(), Home: t.URL, Last: last}
	if r.conditional {
		request.Known = t.cursor.Validators
	}
	var reply *web.Response
	t.started = true
	reply, t.err = client.Get(ctx, request)
	if status, ok := errors.AsType[*web.StatusError](t.err); ok && !status.RetryAt.IsZero() {
		t.err = fmt.Errorf("%w; %w", status, errHeld(status.RetryAt))
		if status.Code == http.StatusTooManyRequests {
			r.holds.Store(status.Host, status.RetryAt)
		}
	}
	return reply
}

// read parses a reply once a core is free, which bounds the parsed documents in memory.
func (t *target) read(ctx context.Context, reply *web.Response, cores chan struct{}, use func(*target, *feed.Feed) error) error {
	defer func() {
		reply.Close()
		t.reply = *reply
	}()
	if reply.Unchanged {
		return nil
	}
	select {
	case cores <- struct{}{}:
		defer func() { <-cores }()
	case <-ctx.Done():
		t.err = errDeadline
		return nil
	}
	var document *feed.Feed
	if document, t.err = parseReply(ctx, reply, t.URL); t.err != nil {
		return nil
	}
	t.cut, t.title, t.ttl = document.Cut, document.Title, document.TTL
	return use(t, document)
}

// parseReply stops waiting at the deadline, as gofeed cannot be interrupted.
func parseReply(ctx context.Context, reply *web.Response, subscription string) (*feed.Feed, error) {
	body, err := reply.Body()
	if err != nil {
		return nil, err
	}
	var document *feed.Feed
	parsed := make(chan error, 1)
	go func() {
		var err error
		document, err = feed.Parse(link.Redact(body, subscription), reply.Charset, reply.URL)
		parsed <- err
	}()
	select {
	case err := <-parsed:
		return document, err
	case <-ctx.Done():
		return nil, errDeadline
	}
}
