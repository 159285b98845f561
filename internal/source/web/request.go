package web

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/mail"
	"net/url"
	"strings"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
)

const (
	acceptFeed = "application/rss+xml, application/atom+xml, application/feed+json, application/xml;q=0.9, */*;q=0.8"
	acceptPage = "text/html, application/xhtml+xml, */*;q=0.5"
)

// Validators identify a version of a document.
type Validators struct {
	ETag         string `json:"etag,omitempty"`
	LastModified string `json:"last_modified,omitempty"`
	Sum          uint64 `json:"sum,omitempty,string"` // of the body, for servers that send neither
}

// Request asks for one document.
type Request struct {
	URL string
	// Home is a URL that the user gave. Only its host may be at a private address, if Options.Owner agrees,
	// and only its origin is sent its user name and password, and Header.
	Home   string
	Header http.Header
	// UserAgent replaces the client's, unless it is empty.
	UserAgent string
	Known     Validators
	Page      bool // ask for a web page, where a server would offer a feed as well
	// Last says that nothing more will be asked of this host, so the connection need not be kept.
	Last bool
}

// outgoing holds only what any host may see, since redirects copy it.
func (r Request) outgoing(ctx context.Context, userAgent string) (*http.Request, error) {
	address, err := link.Parse(r.URL)
	if err != nil {
		return nil, refusal(err.Error())
	}
	header := http.Header{
		"User-Agent":      {cmp.Or(r.UserAgent, userAgent)},
		"Accept":          {acceptFeed},
		"Accept-Encoding": {"gzip"},
	}
	if r.Page {
		header.Set("Accept", acceptPage)
	}
	if r.Known.ETag != "" {
		header.Set("If-None-Match", r.Known.ETag)
	}
	if r.Known.LastModified != "" && !isFuture(r.Known.LastModified) {
		header.Set("If-Modified-Since", r.Known.LastModified)
	}
	address.Host = strings.TrimSuffix(address.Host, ":")
	outgoing := &http.Request{Method: http.MethodGet, URL: address, Header: header, Close: r.Last}
	return outgoing.WithContext(ctx), nil
}

// isFuture spots a date that must not be sent back: nothing has been modified
// since then, so the server would answer 304 whatever it had.
func isFuture(date string) bool {
	parsed, err := mail.ParseDate(date)
	return err == nil && parsed.After(time.Now())
}

// hops is the transport of one attempt. It sees the request and each of its
// redirects, and decides for each what it may carry and where it may go.
type hops struct {
	client *Client
	home   *url.URL
	header http.Header
}

func (c *Client) newHops(request Request) hops {
	home, err := link.Parse(request.Home)
	if err != nil {
		home = &url.URL{}
	}
	return hops{client: c, home: home, header: request.Header}
}

func (h hops) RoundTrip(request *http.Request) (*http.Response, error) {
	if link.SameOrigin(h.home, request.URL) {
		request = h.withCredentials(request)
	}
	if !strings.EqualFold(request.URL.Hostname(), h.home.Hostname()) {
		return h.sendGuarded(request)
	}
	notOwners := h.client.options.Owner.Check(h.home.String())
	if notOwners == nil {
		return h.client.limits.send(request, h.client.routes.trusted)
	}
	reply, err := h.sendGuarded(request)
	if errors.Is(err, errPrivate) {
		return nil, notOwners
	}
	return reply, err
}

// sendGuarded sends a request only if it leads to a public address.
func (h hops) sendGuarded(request *http.Request) (*http.Response, error) {
	transport, err := h.client.routes.guard(request)
	if err != nil {
		return nil, err
	}
	return h.client.limits.send(request, transport)
}

func (h hops) withCredentials(request *http.Request) *http.Request {
	if h.home.User == nil && len(h.header) == 0 {
		return request
	}
	request = request.Clone(request.Context())
	if h.home.User != nil && request.URL.User == nil {
		password, _ := h.home.User.Password()
		request.SetBasicAuth(h.home.User.Username(), password)
	}
	for name, values := range h.header {
		name = http.CanonicalHeaderKey(name)
		if fromJar := request.Header.Get("Cookie"); name == "Cookie" && fromJar != "" {
			values = []string{strings.Join(values, "; ") + "; " + fromJar}
		}
		request.Header[name] = values
	}
	return request
}
