package discover

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/source/feed"
	"github.com/rss-ingest/rss-ingest/internal/source/secret"
	"github.com/rss-ingest/rss-ingest/internal/source/web"
)

// maxRefreshes is how many pages in a row may send their reader on.
const maxRefreshes = 3

// Finder looks for the feed that belongs to one address.
type Finder struct {
	Client *web.Client
	// Request is the model for every request. Its Home is the address that the user gave.
	Request web.Request
}

// Download is a feed or page that has been fetched.
type Download struct {
	Asked   string // the address requested
	Reply   *web.Response
	Content []byte
	Feed    *feed.Feed // nil if it is not a feed
}

// Get downloads an address, and parses it if it is a feed.
func (f Finder) Get(ctx context.Context, address string) (*Download, error) {
	request := f.Request
	request.URL = address
	reply, err := f.Client.Get(ctx, request)
	if err != nil {
		return nil, err
	}
	defer reply.Close()
	content, err := reply.Body()
	if err != nil {
		return nil, err
	}
	parsed, err := feed.Parse(content, reply.Charset, reply.URL)
	if err != nil && !errors.Is(err, feed.ErrNotFeed) {
		return nil, err
	}
	return &Download{Asked: address, Reply: reply, Content: content, Feed: parsed}, nil
}

// Advertised returns the feed that a page names as its own, or "". It does not check it.
func Advertised(page *web.Response) string {
	content, err := page.Body()
	if err != nil {
		return ""
	}
	return cmp.Or(readLeads(feed.PageText(content, page.Charset), page.URL, page.Header).advertised...)
}

// FeedOf returns the feed of a page, which may be that page itself. If there is none, it returns the last page
// reached, and perhaps some words on why.
func (f Finder) FeedOf(ctx context.Context, page *Download) (_ *Download, why string) {
	page, found := f.followRefreshes(ctx, page)
	if page.Feed != nil {
		return page, ""
	}
	// What a page advertises is tried one at a time, and the guesses all at once.
	for _, address := range found.advertised {
		document, err := f.Get(ctx, f.withPassword(address))
		if err == nil && document.Feed != nil {
			return document, ""
		}
		why = cmp.Or(why, fmt.Sprintf(" (it names %s: %v)", secret.Scrub(address), cmp.Or(err, feed.ErrNotFeed)))
	}
	for _, guesses := range [][]string{found.linked, usualPaths(page.Reply.URL), found.comments} {
		if document := f.firstFeed(ctx, guesses); document != nil {
			return document, ""
		}
	}
	if ctx.Err() != nil {
		why = " by the deadline"
	}
	return page, why
}

// followRefreshes goes where pages that advertise no feed send their reader. It returns the last, with its leads.
func (f Finder) followRefreshes(ctx context.Context, page *Download) (*Download, leads) {
	for hops := 0; page.Feed == nil; hops++ {
		found := readLeads(feed.PageText(page.Content, page.Reply.Charset), page.Reply.URL, page.Reply.Header)
		if found.refresh == "" || len(found.advertised) > 0 || hops == maxRefreshes {
			return page, found
		}
		next, err := f.Get(ctx, f.withPassword(found.refresh))
		if err != nil {
			return page, found
		}
		page = next
	}
	return page, leads{}
}

// firstFeed returns the earliest of some guesses that is a feed, or nil.
func (f Finder) firstFeed(ctx context.Context, guesses []string) *Download {
	feeds := make([]*Download, len(guesses))
	f.Client.Each(ctx, guesses, func(i int, _ bool) {
		document, err := f.Get(ctx, f.withPassword(guesses[i]))
		if err == nil && document.Feed != nil {
			feeds[i] = document
		}
	})
	return cmp.Or(feeds...)
}

// withPassword gives an address on the user's own site the password that opened the page, to be kept with it.
func (f Finder) withPassword(address string) string {
	home, homeErr := link.Parse(f.Request.Home)
	target, targetErr := link.Parse(address)
	if homeErr == nil && targetErr == nil && home.User != nil && link.SameOrigin(home, target) {
		target.User = home.User
		return target.String()
	}
	return address
}
