package discover

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"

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

// Document is a downloaded feed or page.
type Document struct {
	Asked   string // the address requested
	Reply   *web.Response
	Content []byte
	Feed    *feed.Feed // nil if it is not a feed
}

// NoFeed says that a page answered, and that no feed was found for it.
type NoFeed struct {
	Page *Document // the last page reached
	Why  string    // what went wrong with the feed that the page names, if it names one
}

// Get downloads an address, and parses it if it is a feed.
func (f Finder) Get(ctx context.Context, address string) (*Document, error) {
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
	return &Document{Asked: address, Reply: reply, Content: content, Feed: parsed}, nil
}

// Advertised returns the feed that a page names as its own, or "". It does not check it.
func Advertised(page *web.Response) string {
	content, err := page.Body()
	if err != nil {
		return ""
	}
	return cmp.Or(readLeads(feed.PageText(content, page.Charset), page.URL, page.Header).advertised...)
}

// Podcast returns the address of the feed that a PodcastLookup names.
func (f Finder) Podcast(ctx context.Context, lookup string) (string, error) {
	document, err := f.Get(ctx, lookup)
	if err != nil {
		return "", err
	}
	return podcastFeed(document.Content)
}

// FeedOf returns the feed of a page, or else what was found instead.
func (f Finder) FeedOf(ctx context.Context, page *Document) (*Document, *NoFeed) {
	page, found := f.followRefreshes(ctx, page)
	if page.Feed != nil {
		return page, nil
	}
	// What a page advertises is tried one at a time, and the guesses all at once.
	stages := slices.Collect(slices.Chunk(found.advertised, 1))
	stages = append(stages, found.linked, usualPaths(page.Reply.URL), found.comments)
	failure := &NoFeed{Page: page}
	for i, candidates := range stages {
		document, err := f.firstFeed(ctx, candidates)
		if document != nil {
			return document, nil
		}
		if i == 0 && len(found.advertised) > 0 {
			failure.Why = fmt.Sprintf(" (it names %s: %v)", secret.Scrub(candidates[0]), err)
		}
	}
	if ctx.Err() != nil {
		failure.Why = " by the deadline"
	}
	return nil, failure
}

// followRefreshes goes where pages that advertise no feed send their reader. It returns the last, with its leads.
func (f Finder) followRefreshes(ctx context.Context, page *Document) (*Document, leads) {
	for hops := 0; ; hops++ {
		found := readLeads(feed.PageText(page.Content, page.Reply.Charset), page.Reply.URL, page.Reply.Header)
		if found.refresh == "" || len(found.advertised) > 0 || hops == maxRefreshes || page.Feed != nil {
			return page, found
		}
		next, err := f.Get(ctx, f.withPassword(found.refresh))
		if err != nil {
			return page, found
		}
		page = next
	}
}

// firstFeed returns the earliest candidate that is a feed, or else why the first is not.
func (f Finder) firstFeed(ctx context.Context, candidates []string) (*Document, error) {
	if len(candidates) == 0 {
		return nil, feed.ErrNotFeed
	}
	feeds := make([]*Document, len(candidates))
	failures := slices.Repeat([]error{feed.ErrNotFeed}, len(candidates))
	f.Client.Each(ctx, candidates, func(i int, _ bool) {
		document, err := f.Get(ctx, f.withPassword(candidates[i]))
		if err != nil {
			failures[i] = err
		} else if document.Feed != nil {
			feeds[i] = document
		}
	})
	for _, document := range feeds {
		if document != nil {
			return document, nil
		}
	}
	return nil, failures[0]
}

// withPassword gives an address on the user's own site the password that opened the page, to be kept with it.
func (f Finder) withPassword(address string) string {
	home, err := url.Parse(f.Request.Home)
	if err != nil {
		return address
	}
	if home.User == nil {
		return address
	}
	u, err := url.Parse(address)
	if err != nil {
		return address
	}
	if u.Host != home.Host || u.Scheme != home.Scheme {
		return address
	}
	u.User = home.User
	return u.String()
}
