package web

import (
	"cmp"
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
// A 429 that names no time may be a passing one. So the first only makes the domain's requests pause, and is then
// sent again. There is no such retry for each feed, which would multiply the load that was refused.
type rateLimits struct {
	mayRetry bool
	pause    time.Duration

	mutex  sync.Mutex
	pauses map[string]time.Time // when each domain's ends
	holds  map[string]time.Time // likewise
}

func newRateLimits(options Options) *rateLimits {
	return &rateLimits{
		mayRetry: options.Retries > 0,
		pause:    min(retryPause, options.Timeout/4),
		pauses:   map[string]time.Time{},
		holds:    map[string]time.Time{},
	}
}

// send makes a request, unless its domain is resting. A 429 becomes a *StatusError.
func (l *rateLimits) send(request *http.Request, transport http.RoundTripper) (*http.Response, error) {
	domain := link.Domain(request.URL)
	pausedUntil, _ := l.limitsOf(domain)
	if wait := time.Until(pausedUntil); wait > 0 {
		select {
		case <-time.After(wait):
		case <-request.Context().Done():
			return nil, request.Context().Err()
		}
	}
	if _, heldUntil := l.limitsOf(domain); heldUntil.After(time.Now()) {
		return nil, &StatusError{Code: http.StatusTooManyRequests, Domain: domain, RetryAt: heldUntil, Unsent: true}
	}
	reply, err := transport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	if reply.StatusCode != http.StatusTooManyRequests {
		return reply, nil
	}
	_ = reply.Body.Close()
	failure := newStatusError(reply, time.Now())
	if l.pauseOrHold(failure) {
		return l.send(request, transport)
	}
	return nil, failure
}

func (l *rateLimits) limitsOf(domain string) (pausedUntil, heldUntil time.Time) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.pauses[domain], l.holds[domain]
}

// pauseOrHold notes a 429. Unless the domain only pauses, it gives the failure the time until which that rests.
func (l *rateLimits) pauseOrHold(failure *StatusError) (paused bool) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	domain := failure.Domain
	isFirst := l.pauses[domain].IsZero() && l.holds[domain].IsZero()
	if l.mayRetry && isFirst && failure.RetryAt.IsZero() && !failure.Challenge {
		l.pauses[domain] = time.Now().Add(l.pause)
		return true
	}
	failure.RetryAt = cmp.Or(failure.RetryAt, time.Now().Add(DefaultHold).UTC())
	if l.holds[domain].After(failure.RetryAt) {
		failure.RetryAt = l.holds[domain]
	}
	l.holds[domain] = failure.RetryAt
	return false
}
