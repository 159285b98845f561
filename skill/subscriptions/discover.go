package subscriptions

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/source/discover"
	"github.com/rss-ingest/rss-ingest/internal/source/feed"
	"github.com/rss-ingest/rss-ingest/internal/source/poll"
	"github.com/rss-ingest/rss-ingest/internal/source/robots"
	"github.com/rss-ingest/rss-ingest/internal/source/scrape"
	"github.com/rss-ingest/rss-ingest/internal/source/secret"
	"github.com/rss-ingest/rss-ingest/internal/source/web"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/state/lists"
)

// ErrNoFeedFound is the cause for a page that is no feed, and leads to none.
var ErrNoFeedFound = errors.New("no feed found")

// HasListError says that a page has no feed, but lists items that can be followed.
type HasListError struct {
	Err   error
	Items int
	// Instead follows the page. Its URL is "URL" where the real one may not be printed.
	Instead AddRequest
}

func (e *HasListError) Error() string { return e.Err.Error() }
func (e *HasListError) Unwrap() error { return e.Err }

// candidate is a subscription that has been checked.
type candidate struct {
	lists.Subscription
	items   []feed.Item // of a web page
	ownFeed string      // that the web page advertises
}

// PreviewItem is an item of a page, shown so that the owner can tell whether the right list was found.
type PreviewItem struct {
	Title     string     `json:"title"`
	Link      string     `json:"link"`
	Published *time.Time `json:"published"`
}

func preview(items []feed.Item) []PreviewItem {
	const count, titleLength = 5, 120
	var first []PreviewItem
	for _, item := range items[:min(len(items), count)] {
		first = append(first, PreviewItem{
			Title:     prose.Truncate(item.Title, titleLength),
			Link:      item.Link,
			Published: skill.OptionalTime(item.Published),
		})
	}
	return first
}

// probe is the attempt to read one spelling of a pasted address.
type probe struct {
	list    *lists.FeedList
	warn    skill.Warner
	request AddRequest
	source  *poll.FeedSource
	finder  discover.Finder
}

// unanswered is a failure that may pass: the network's, or a server's that does not say that the address is wrong.
type unanswered struct{ error }

func (u unanswered) Unwrap() error { return u.error }

// findFeed returns the feed at, or belonging to, the first spelling that is there, named from its title.
// An address that does not answer is returned as it is, with a warning.
func findFeed(
	ctx context.Context, w *skill.Workspace, request AddRequest, spellings []lists.Subscription,
) (candidate, error) {
	ctx, cancel := skill.NetworkTime(ctx)
	defer cancel()
	options := w.Core.WebOptions()
	options.Retries = 0 // most guesses fail, and an unreachable feed is added anyway
	client := web.New(options)
	defer client.Close()

	var tried *probe
	var failure error
	for _, spelling := range spellings {
		p := &probe{list: w.Feeds.List, warn: w.Warn, request: request}
		p.source = w.Feeds.NewSource(spelling, state.Cursor{})
		p.finder = discover.Finder{Client: client, Request: p.source.Request(spelling.URL)}
		found, err := p.run(ctx)
		if err == nil {
			return found, nil
		}
		isSilent := isUnanswered(err) && web.StatusOf(err) == 0
		if tried == nil || !isSilent {
			tried = p
			failure = err
		}
		// Plain http may answer where https does not, and a page where the feed that we know for it is missing.
		isKnownFeed := spelling.ID != spellings[len(spellings)-1].ID
		if (isKnownFeed && !isMissing(err)) || (!isKnownFeed && !isSilent) {
			break
		}
	}
	if !isUnanswered(failure) {
		return candidate{}, failure
	}
	w.Warn.Printf("%s could not be checked: %v", tried.shownURL(), tried.source.Secrets.Hide(failure.Error()))
	return candidate{Subscription: tried.source.Subscription}, nil
}

func isUnanswered(err error) bool {
	_, is := errors.AsType[unanswered](err)
	return is
}

func isMissing(err error) bool {
	return web.StatusOf(err) == http.StatusNotFound || web.StatusOf(err) == http.StatusGone
}

func (p *probe) shownURL() string { return link.Bare(p.source.Secrets.Masked()) }

func (p *probe) refuse(err error) error {
	return fmt.Errorf("%s: %w; nothing was added", p.shownURL(), err)
}

// explain sorts the failure of a request into one that refuses the address and one that may pass.
func (p *probe) explain(err error) error {
	if isMissing(err) || web.IsRefusal(err) || errors.Is(err, robots.ErrDisallowed) {
		return p.refuse(err)
	}
	return unanswered{err}
}

func (p *probe) run(ctx context.Context) (candidate, error) {
	if p.source.Page {
		return p.readPage(ctx)
	}
	address := p.source.URL
	lookup := discover.PodcastLookup(address)
	if lookup != "" {
		var err error
		address, err = p.finder.Podcast(ctx, lookup)
		if err != nil {
			return candidate{}, p.refuse(err)
		}
	}
	document, err := p.finder.Get(ctx, address)
	if err != nil && lookup != "" {
		return candidate{}, p.refuse(err) // the directory's own page would be of no use as a subscription
	}
	if err != nil {
		return candidate{}, p.explain(err)
	}
	moved, err := lists.NewSubscription("", document.Reply.MovedTo)
	if err == nil && p.list.Has(moved.ID) {
		return candidate{Subscription: moved}, nil
	}
	document, why := p.finder.FeedOf(ctx, document)
	if document.Feed == nil {
		return candidate{}, p.explainNoFeed(document, why)
	}
	subscription, err := lists.NewSubscription("", document.Asked)
	subscription.Name = secret.In(document.Asked, false).Hide(p.source.Secrets.Hide(document.Feed.Title))
	return candidate{Subscription: subscription}, err
}

// explainNoFeed also says whether the page could be followed itself.
func (p *probe) explainNoFeed(page *discover.Download, why string) error {
	failure := fmt.Errorf("%w at %s%s; nothing was added", ErrNoFeedFound, p.shownURL(), why)
	list, err := scrape.Parse(page.Content, page.Reply.Charset, page.Reply.URL, "")
	if errors.Is(err, scrape.ErrNeedsJavaScript) {
		return fmt.Errorf("%w: %w", failure, err)
	}
	if err != nil {
		return failure
	}
	instead := p.request
	instead.URL = page.Asked
	instead.Page = true
	if secret.Scrub(page.Asked) != page.Asked {
		instead.URL = "URL"
	}
	return &HasListError{Err: failure, Items: len(list.Items), Instead: instead}
}

// readPage reads a web page exactly as a poll will.
func (p *probe) readPage(ctx context.Context) (candidate, error) {
	crawler := &robots.Crawler{Client: p.finder.Client}
	reply, err := crawler.Get(ctx, p.finder.Request)
	if err != nil {
		return candidate{}, p.explain(err)
	}
	defer reply.Close()
	document, err := poll.Parse(ctx, p.source, reply)
	if err != nil {
		return candidate{}, p.refuse(err)
	}
	found := candidate{Subscription: p.source.Subscription, items: document.Feed.Items}
	found.Name = document.Feed.Title
	if document.Layout == "" {
		p.warn.Printf("%s is a feed, so it is read as one", p.shownURL())
		found.Page = false
		found.Selector = ""
		return found, nil
	}
	found.ownFeed = discover.Advertised(reply)
	if secret.In(found.ownFeed, false).Any() {
		found.ownFeed = "URL"
	}
	return found, nil
}
