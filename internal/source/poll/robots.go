package poll

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"

	"github.com/rss-ingest/rss-ingest/internal/source/scrape"
	"github.com/rss-ingest/rss-ingest/internal/source/web"
)

// Robots asks sites whether programs may read their pages.
// It reads each robots.txt once, and is safe for concurrent use.
type Robots struct {
	Client *web.Client
	files  sync.Map // of a func that returns the file, by its address
}

// Check returns scrape.ErrDisallowed if the site forbids a request, and another error if it cannot say.
func (r *Robots) Check(ctx context.Context, request web.Request) error {
	page := request.URL
	request.URL = scrape.RobotsURL(page)
	request.Known = web.Validators{}
	request.Last = false
	read, _ := r.files.LoadOrStore(request.URL, sync.OnceValues(func() ([]byte, error) { return r.read(ctx, request) }))
	rules, err := read.(func() ([]byte, error))()
	if err != nil {
		return err
	}
	if !scrape.Allowed(rules, page) {
		return scrape.ErrDisallowed
	}
	return nil
}

// read follows RFC 9309: a file that is not there forbids nothing, and a server that fails has given no leave.
func (r *Robots) read(ctx context.Context, request web.Request) ([]byte, error) {
	reply, err := r.Client.Get(ctx, request)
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
	return reply.Body()
}

// Get fetches a page if its site allows that. A page that a redirect leads to must be allowed as well.
func (r *Robots) Get(ctx context.Context, request web.Request) (*web.Response, error) {
	request.Page = true
	err := r.Check(ctx, request)
	if err != nil {
		return nil, err
	}
	reply, err := r.Client.Get(ctx, request)
	if err != nil || reply.URL == "" {
		return reply, err
	}
	request.URL = reply.URL
	err = r.Check(ctx, request)
	if err != nil {
		reply.Close()
		return nil, err
	}
	return reply, nil
}
