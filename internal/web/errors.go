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

	"github.com/rss-ingest/rss-ingest/internal/link"
	"github.com/rss-ingest/rss-ingest/internal/prose"
)

// MaxHold is the longest that a server's Retry-After is obeyed.
const MaxHold = 24 * time.Hour

// StatusError is a reply that is not the document.
type StatusError struct {
	Code    int
	Host    string    // that answered, after redirects
	Domain  string    // of Host; see Domain
	RetryAt time.Time // set when the server asked to be left alone
}

func (e *StatusError) Error() string {
	return strings.TrimSpace(fmt.Sprintf("HTTP %d %s", e.Code, http.StatusText(e.Code)))
}

func newStatusError(reply *http.Response, now time.Time) *StatusError {
	failure := &StatusError{Code: reply.StatusCode, Host: link.Authority(reply.Request.URL), Domain: link.Domain(reply.Request.URL)}
	if failure.Code != http.StatusTooManyRequests && failure.Code != http.StatusServiceUnavailable {
		return failure
	}
	if wait, _ := RetryAfter(reply.Header, now); wait > 0 {
		failure.RetryAt = now.Add(min(wait, MaxHold)).UTC()
	}
	return failure
}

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
	cause, _, _ := strings.Cut(link.Scrub(err.Error()), ` "`)
	return errors.New(prose.Truncate(prose.Clean(cause), 160))
}
