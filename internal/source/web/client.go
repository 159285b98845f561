// Package web is the one HTTP client for remote content: limits, retries,
// conditional GET and the address guard. Its errors never hold a URL's secrets.
// It knows nothing of feeds.
package web

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"
	"golang.org/x/net/publicsuffix"
)

const maxRedirects = 10

// Options are a client's limits.
type Options struct {
	UserAgent string
	Timeout   time.Duration // for each attempt, body included
	Retries   int
	MaxSize   int64 // after decompression
	PerHost   int
	Proxy     func(*http.Request) (*url.URL, error) // nil connects directly
	Owner     OwnerCheck                            // says which homes may be at a private address
}

// Client is safe for concurrent use. It is meant for one run: it remembers which
// domains have answered 429, and gives each of them only one retry.
type Client struct {
	options Options
	routes  *router
	limits  *rateLimits

	// Unpacking has an allowance of its own. A caller may unpack only a few bodies
	// at a time, and those must not wait for room that the others hold.
	downloading *allowance
	unpacking   *allowance
}

// New returns a client with these limits.
func New(options Options) *Client {
	return &Client{
		options:     options,
		routes:      newRouter(options),
		limits:      newRateLimits(options),
		downloading: newAllowance(),
		unpacking:   newAllowance(),
	}
}

// Close drops idle connections.
func (c *Client) Close() {
	c.routes.trusted.CloseIdleConnections()
	c.routes.guarded.CloseIdleConnections()
}

// Get fetches a document. The caller closes the response when done with its body.
func (c *Client) Get(ctx context.Context, request Request) (*Response, error) {
	pause := &backoff.ExponentialBackOff{
		InitialInterval:     200 * time.Millisecond,
		RandomizationFactor: 0.3,
		Multiplier:          2,
		MaxInterval:         5 * time.Second,
	}
	attempts := 0
	try := func() (*Response, error) {
		attempts++
		response, err := c.attempt(ctx, request, attempts > c.options.Retries)
		if err != nil && !worthRetrying(err) {
			return nil, backoff.Permanent(err)
		}
		return response, err
	}
	tries := uint(c.options.Retries + 1)
	response, err := backoff.Retry(ctx, try, backoff.WithBackOff(pause), backoff.WithMaxTries(tries))
	if err != nil {
		return nil, c.explain(ctx, err)
	}
	return response, nil
}

func (c *Client) attempt(ctx context.Context, request Request, final bool) (*Response, error) {
	ctx, cancel := context.WithTimeout(ctx, c.options.Timeout)
	defer cancel()
	var connectedPrivately atomic.Bool
	outgoing, err := request.outgoing(notingPrivate(ctx, &connectedPrivately), c.options.UserAgent)
	if err != nil {
		return nil, err
	}
	// Some sites set a cookie in a redirect and want it back at the next hop. It is kept no longer than that.
	jar, err := cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List})
	if err != nil {
		return nil, err
	}
	client := http.Client{Transport: c.newHops(request), CheckRedirect: checkRedirect, Jar: jar}
	reply, err := client.Do(outgoing)
	if err != nil {
		return nil, err
	}
	defer func() { _ = reply.Body.Close() }()
	response, err := c.receive(ctx, reply, request.Known, final)
	if err != nil {
		return nil, err
	}
	// A connection to a proxy says nothing of where the document is.
	response.Private = connectedPrivately.Load() && !c.routes.usesProxy(reply.Request)
	return response, nil
}

func checkRedirect(next *http.Request, via []*http.Request) error {
	if len(via) > maxRedirects {
		return refusal(fmt.Sprintf("more than %d redirects", maxRedirects))
	}
	next.Header.Del("Referer") // it would hand the subscription's query string to the next host
	return nil
}

// worthRetrying is false for a 429, whose one retry rateLimits has already made.
func worthRetrying(err error) bool {
	status, answered := errors.AsType[*StatusError](err)
	if !answered {
		return !IsRefusal(err)
	}
	passing := status.Code >= 500 || status.Code == http.StatusRequestTimeout
	return passing && status.RetryAt.IsZero() && !status.Challenge
}
