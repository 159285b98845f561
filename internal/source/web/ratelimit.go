package web

import (
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
)

const (
	// DefaultHold is how long a domain rests after a 429 that names no time.
	DefaultHold = 10 * time.Minute
	// MaxHold is the longest that a server's Retry-After is obeyed.
	MaxHold = 24 * time.Hour

	// retryPause outlasts a limit that is counted by the second.
	retryPause = time.Second
)

// rateLimits keeps a client away from the domains that have answered 429. The
// unit is the registrable domain, as a blog host counts all its blogs together.
//
// A 429 that names no time may be a passing one, so it is retried, but only once
// for the domain: a retry for each feed would multiply the load that was refused.
// The domain's other requests wait for the outcome.
type rateLimits struct {
	mayRetry bool
	pause    time.Duration

	mutex   sync.Mutex
	retries map[string]chan struct{} // closed when the domain's retry is over
	holds   map[string]time.Time
}

func newRateLimits(options Options) *rateLimits {
	return &rateLimits{
		mayRetry: options.Retries > 0,
		pause:    min(retryPause, options.Timeout/4),
		retries:  map[string]chan struct{}{},
		holds:    map[string]time.Time{},
	}
}

// send makes a request, unless its domain is resting. A 429 becomes a *StatusError.
func (l *rateLimits) send(request *http.Request, transport http.RoundTripper) (*http.Response, error) {
	domain := link.Domain(request.URL)
	if err := l.awaitRetry(request.Context(), domain); err != nil {
		return nil, err
	}
	if failure := l.heldBack(domain); failure != nil {
		return nil, failure
	}
	reply, err := transport.RoundTrip(request)
	if err != nil {
		return reply, err
	}
	if reply.StatusCode != http.StatusTooManyRequests {
		return reply, nil
	}
	_ = reply.Body.Close()
	failure := newStatusError(reply, time.Now())
	if !failure.RetryAt.IsZero() || failure.Challenge {
		return nil, l.hold(failure)
	}
	over := l.claimRetry(domain)
	if over == nil {
		return nil, l.hold(failure)
	}
	defer close(over)
	return l.retry(request, transport, failure)
}

func (l *rateLimits) retry(request *http.Request, via http.RoundTripper, first *StatusError) (*http.Response, error) {
	select {
	case <-time.After(l.pause):
	case <-request.Context().Done():
		return nil, l.hold(first)
	}
	reply, err := via.RoundTrip(request)
	if err != nil {
		return nil, l.hold(first)
	}
	if reply.StatusCode != http.StatusTooManyRequests {
		return reply, nil
	}
	_ = reply.Body.Close()
	return nil, l.hold(newStatusError(reply, time.Now()))
}

// claimRetry returns the channel to close after the retry, or nil if the domain gets none.
func (l *rateLimits) claimRetry(domain string) chan struct{} {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if !l.mayRetry || l.retries[domain] != nil || l.holds[domain].After(time.Now()) {
		return nil
	}
	l.retries[domain] = make(chan struct{})
	return l.retries[domain]
}

func (l *rateLimits) awaitRetry(ctx context.Context, domain string) error {
	l.mutex.Lock()
	over := l.retries[domain]
	l.mutex.Unlock()
	if over == nil {
		return nil
	}
	select {
	case <-over:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// hold makes the domain rest, and returns failure with the time until which it does.
func (l *rateLimits) hold(failure *StatusError) *StatusError {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if failure.RetryAt.IsZero() {
		failure.RetryAt = time.Now().Add(DefaultHold).UTC()
	}
	if earlier := l.holds[failure.Domain]; earlier.After(failure.RetryAt) {
		failure.RetryAt = earlier
	}
	l.holds[failure.Domain] = failure.RetryAt
	return failure
}

// heldBack returns the error for a request to a resting domain, or nil.
func (l *rateLimits) heldBack(domain string) *StatusError {
	l.mutex.Lock()
	until := l.holds[domain]
	l.mutex.Unlock()
	if !until.After(time.Now()) {
		return nil
	}
	return &StatusError{
		Code:    http.StatusTooManyRequests,
		Domain:  domain,
		RetryAt: until,
		Unsent:  true,
	}
}
