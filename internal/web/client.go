// Package web is the one HTTP client for remote content: limits, retries,
// conditional GET and the address guard. Its errors never hold a URL's query or
// password. It knows nothing of feeds.
package web

import (
	"context"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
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
}

// Client is safe for concurrent use.
type Client struct {
	options Options
	http    *http.Client
	routes  *router
	memory  allowance
}

// New returns a client with these limits.
func New(options Options) *Client {
	routes := newRouter(options)
	return &Client{
		options: options,
		http:    &http.Client{Transport: routes, CheckRedirect: checkRedirect},
		routes:  routes,
		memory:  newAllowance(),
	}
}

// Close drops idle connections.
func (c *Client) Close() {
	c.routes.trusted.CloseIdleConnections()
	c.routes.guarded.CloseIdleConnections()
}

// Validators identify a version of a document.
type Validators struct {
	ETag         string `json:"etag,omitempty"`
	LastModified string `json:"last_modified,omitempty"`
	Sum          uint64 `json:"sum,omitempty,string"` // of the body, for servers that send neither
}

// Request asks for one document.
type Request struct {
	URL string
	// Home is a URL that the user gave. Only its host may be at a private address.
	Home  string
	Known Validators
	// Header is sent only to the origin of Home.
	Header http.Header
	// UserAgent replaces the client's, unless it is empty.
	UserAgent string
	Page      bool // ask for a web page, where a server would offer a feed as well
	// Last says that nothing more will be asked of this host, so the connection need not be kept.
	Last bool
}

// Response is a document, or the news that it is the one already known.
type Response struct {
	Unchanged  bool
	Cut        bool   // the connection ended before the body did
	URL        string // after redirects
	MovedTo    string // where the leading permanent redirects ended, if there were any
	MediaType  string
	Charset    string
	MaxAge     time.Duration
	Validators Validators
	Header     http.Header
	wire       []byte
	limit      int64
	drawn      []chan struct{} // from the allowance for large bodies
}

// Get fetches a document. The caller closes the response when done with its body.
func (c *Client) Get(ctx context.Context, request Request) (*Response, error) {
	pause := &backoff.ExponentialBackOff{InitialInterval: 200 * time.Millisecond, RandomizationFactor: 0.3, Multiplier: 2, MaxInterval: 5 * time.Second}
	attempts := 0
	response, err := backoff.Retry(ctx, func() (*Response, error) {
		attempts++
		response, err := c.attempt(ctx, request, attempts > c.options.Retries)
		if err != nil && !worthRetrying(err) {
			err = backoff.Permanent(err)
		}
		return response, err
	}, backoff.WithBackOff(pause), backoff.WithMaxTries(uint(c.options.Retries+1)))
	if err != nil {
		return nil, c.explain(ctx, err)
	}
	return response, nil
}

func (c *Client) attempt(ctx context.Context, request Request, final bool) (*Response, error) {
	ctx, cancel := context.WithTimeout(withHome(ctx, request.Home), c.options.Timeout)
	defer cancel()
	outgoing, err := http.NewRequestWithContext(ctx, http.MethodGet, request.URL, http.NoBody)
	if err != nil {
		return nil, refusal("not a valid URL")
	}
	outgoing.Close = request.Last
	outgoing.Header = http.Header{
		"User-Agent":      {c.options.UserAgent},
		"Accept":          {"application/rss+xml, application/atom+xml, application/feed+json, application/xml;q=0.9, */*;q=0.8"},
		"Accept-Encoding": {"gzip"},
	}
	if request.Page {
		outgoing.Header.Set("Accept", "text/html, application/xhtml+xml, */*;q=0.5")
	}
	if request.Known.ETag != "" {
		outgoing.Header.Set("If-None-Match", request.Known.ETag)
	}
	if request.Known.LastModified != "" {
		outgoing.Header.Set("If-Modified-Since", request.Known.LastModified)
	}
	reply, err := c.http.Do(outgoing)
	if err != nil {
		return nil, err
	}
	defer func() { _ = reply.Body.Close() }()
	return c.receive(ctx, reply, request.Known, final)
}

func (c *Client) receive(ctx context.Context, reply *http.Response, known Validators, final bool) (*Response, error) {
	response := &Response{URL: reply.Request.URL.String(), MovedTo: movedTo(reply), MaxAge: maxAge(reply.Header), Header: reply.Header}
	switch {
	case reply.StatusCode == http.StatusNotModified && known != Validators{}:
		response.Unchanged, response.Validators = true, known
	case reply.StatusCode/100 == 2:
		err := c.readBody(ctx, reply, response, known.Sum)
		if err != nil && (!response.Cut || !final) {
			response.Close()
			return nil, err
		}
		var parameters map[string]string
		response.MediaType, parameters, _ = mime.ParseMediaType(reply.Header.Get("Content-Type"))
		response.Charset = parameters["charset"]
	default:
		return nil, newStatusError(reply, time.Now())
	}
	keepHeader(&response.Validators.ETag, reply.Header.Get("Etag"))
	keepHeader(&response.Validators.LastModified, reply.Header.Get("Last-Modified"))
	return response, nil
}

// keepHeader ignores an outsized value, which would otherwise be stored and sent for ever.
func keepHeader(kept *string, value string) {
	if value != "" && len(value) <= 512 {
		*kept = value
	}
}

func checkRedirect(next *http.Request, via []*http.Request) error {
	if len(via) > maxRedirects {
		return refusal(fmt.Sprintf("more than %d redirects", maxRedirects))
	}
	next.Header.Del("Referer") // it would hand the subscription's query string to the next host
	first := via[0].URL
	if next.URL.User == nil && next.URL.Hostname() == first.Hostname() &&
		(next.URL.Host == first.Host && next.URL.Scheme == first.Scheme || next.URL.Scheme == "https" && next.URL.Port() == "") {
		next.URL.User = first.User
	}
	return nil
}

// movedTo follows the redirects from the first for as long as they are permanent.
func movedTo(reply *http.Response) string {
	target := ""
	for request := reply.Request; request.Response != nil; request = request.Response.Request {
		code := request.Response.StatusCode
		if code != http.StatusMovedPermanently && code != http.StatusPermanentRedirect {
			target = ""
		} else if target == "" {
			target = request.URL.String()
		}
	}
	return target
}

func maxAge(header http.Header) time.Duration {
	for directive := range strings.SplitSeq(header.Get("Cache-Control"), ",") {
		if seconds, found := strings.CutPrefix(strings.TrimSpace(directive), "max-age="); found {
			age, _ := time.ParseDuration(seconds + "s")
			return age
		}
	}
	return 0
}

func worthRetrying(err error) bool {
	if status, ok := errors.AsType[*StatusError](err); ok {
		return status.RetryAt.IsZero() &&
			(status.Code >= 500 || status.Code == http.StatusRequestTimeout || status.Code == http.StatusTooManyRequests)
	}
	return !IsRefusal(err)
}
