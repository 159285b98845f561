package web

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/source/secret"
)

// StatusError is a reply that is not the document.
type StatusError struct {
	Code   int
	Domain string // of the host that answered, after redirects; see link.Domain
	// RetryAt is when to ask again. It is set on every 429, and on a 503 that names a time.
	RetryAt time.Time
	// Unsent marks a request that was not made, because its domain had answered 429 to another.
	Unsent bool
	// Challenge marks a refusal that only a browser can get past.
	Challenge bool
}

func (e *StatusError) Error() string {
	status := strings.TrimSpace(fmt.Sprintf("HTTP %d %s", e.Code, http.StatusText(e.Code)))
	if e.Challenge {
		return status + ": blocked by a Cloudflare challenge, which only a browser can pass"
	}
	return status
}

// StatusOf returns the HTTP status that err stands for, or 0.
func StatusOf(err error) int {
	status, answered := errors.AsType[*StatusError](err)
	if !answered {
		return 0
	}
	return status.Code
}

func newStatusError(reply *http.Response, now time.Time) *StatusError {
	failure := &StatusError{
		Code:      reply.StatusCode,
		Domain:    link.Domain(reply.Request.URL),
		Challenge: isChallenge(reply),
	}
	if failure.Code != http.StatusTooManyRequests && failure.Code != http.StatusServiceUnavailable {
		return failure
	}
	if wait, _ := RetryAfter(reply.Header, now); wait > 0 {
		failure.RetryAt = now.Add(min(wait, MaxHold)).UTC()
	}
	return failure
}

func isChallenge(reply *http.Response) bool { return reply.Header.Get("Cf-Mitigated") == "challenge" }

// RetryAfter returns how long a reply asks us to wait, in seconds or as a date, and whether it asks.
func RetryAfter(header http.Header, now time.Time) (wait time.Duration, asked bool) {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil || errors.Is(err, strconv.ErrRange) {
		return time.Duration(seconds) * time.Second, true
	}
	if date, err := http.ParseTime(value); err == nil {
		return date.Sub(now), true
	}
	return 0, false
}

// refusal is our own decision not to go on, which no retry can change.
type refusal string

func (r refusal) Error() string { return string(r) }

// IsRefusal reports whether err is one of our limits or the address guard, and not the network's fault.
func IsRefusal(err error) bool {
	_, refused := errors.AsType[refusal](err)
	return refused
}

// explain reduces err to its cause, in words that are safe to print and equal for feeds that fail alike.
func (c *Client) explain(ctx context.Context, err error) error {
	if status, ok := errors.AsType[*StatusError](err); ok {
		return status
	}
	if refused, ok := errors.AsType[refusal](err); ok {
		return refused
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("timed out after %s", c.options.Timeout)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the server closed the connection")
	}
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return errors.New("DNS: " + lookup.Err)
	}
	if operation, ok := errors.AsType[*net.OpError](err); ok {
		err = operation.Err
	} else if request, ok := errors.AsType[*url.Error](err); ok {
		err = request.Err
	}
	// What net/http quotes comes from the server, and may echo our query string.
	cause, _, _ := strings.Cut(secret.Scrub(err.Error()), ` "`)
	return errors.New(prose.Truncate(prose.Clean(cause), 160))
}
