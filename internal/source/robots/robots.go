package robots

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/source/web"
)

// agent is the name by which a robots.txt can address us.
const agent = "rss-ingest"

// ErrDisallowed is the cause for a page that its site asks programs not to read.
var ErrDisallowed = errors.New("the site's robots.txt does not allow programs to read the page")

// Crawler fetches the pages that their sites allow. It reads each robots.txt once, and is safe for concurrent use.
type Crawler struct {
	Client *web.Client
	files  sync.Map // of a func that returns the rules, by the file's address
}

// Get fetches a page if its site allows that. A page that a redirect leads to must be allowed as well.
func (c *Crawler) Get(ctx context.Context, request web.Request) (*web.Response, error) {
	request.Page = true
	if err := c.check(ctx, request); err != nil {
		return nil, err
	}
	reply, err := c.Client.Get(ctx, request)
	if err != nil {
		return nil, err
	}
	request.URL = reply.URL
	if err := c.check(ctx, request); err != nil {
		reply.Close()
		return nil, err
	}
	return reply, nil
}

// check returns ErrDisallowed if the site forbids a request, and another error if it cannot say.
func (c *Crawler) check(ctx context.Context, request web.Request) error {
	page, err := link.Parse(request.URL)
	if err != nil {
		return err
	}
	request.URL = (&url.URL{Scheme: page.Scheme, User: page.User, Host: page.Host, Path: "/robots.txt"}).String()
	request.Known = web.Validators{}
	request.Last = false
	read, _ := c.files.LoadOrStore(request.URL, sync.OnceValues(func() (rules, error) { return c.read(ctx, request) }))
	rules, err := read.(func() (rules, error))()
	if err != nil {
		return err
	}
	if !rules.allow(page) {
		return ErrDisallowed
	}
	return nil
}

// read follows the RFC: a file that is not there forbids nothing, and a server that fails has allowed nothing.
func (c *Crawler) read(ctx context.Context, request web.Request) (rules, error) {
	reply, err := c.Client.Get(ctx, request)
	status, answered := errors.AsType[*web.StatusError](err)
	switch {
	case answered && status.Code < http.StatusInternalServerError && status.Code != http.StatusTooManyRequests:
		return nil, nil
	case answered:
		return nil, fmt.Errorf("robots.txt could not be read: %w", err)
	case err != nil:
		return nil, err
	}
	defer reply.Close()
	file, err := reply.Body()
	return parse(string(file), agent), err
}
