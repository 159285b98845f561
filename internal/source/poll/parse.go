package poll

import (
	"context"
	"errors"

	"github.com/rss-ingest/rss-ingest/internal/source/feed"
	"github.com/rss-ingest/rss-ingest/internal/source/scrape"
	"github.com/rss-ingest/rss-ingest/internal/source/web"
)

// Document is a source's reply, parsed, with the source's secrets hidden.
type Document struct {
	Source *FeedSource
	Feed   *feed.Feed
	// Layout stands for how a web page's list is built. It is "" for a feed.
	Layout  string
	size    int
	aliases aliases
	mail    *mailMarks // nil unless the source is a mailbox
}

// newDocument hides the secrets in what was read from a source. size is how many bytes that was.
func newDocument(source *FeedSource, read *feed.Feed, size int) Document {
	document := Document{Source: source, Feed: read, size: size, aliases: source.aliasesOf(read.Items)}
	source.hideSecrets(read)
	return document
}

// Parse turns a reply into items.
func Parse(ctx context.Context, source *FeedSource, reply *web.Response) (Document, error) {
	body, err := reply.Body()
	if err != nil {
		return Document{}, err
	}
	read, err := untilDone(ctx, func() (*scrape.Result, error) { return readItems(source, body, reply) })
	if err != nil {
		return Document{}, err
	}
	answered := *source
	answered.Secrets = source.Secrets.WithRedirect(reply.URL)
	answered.Cursor.Private = reply.Private
	document := newDocument(&answered, read.Feed, len(body))
	document.Layout = read.Layout
	return document, nil
}

var errCutPage = errors.New("the connection ended in the middle of the page")

// readItems reads a feed as a feed, even where it is subscribed to as a web page.
func readItems(source *FeedSource, body []byte, reply *web.Response) (*scrape.Result, error) {
	parsed, err := feed.Parse(body, reply.Charset, reply.URL)
	if err == nil || !source.Page {
		return &scrape.Result{Feed: parsed}, err
	}
	// HTML does not say where it ends, so the last item of half a page would pass for a whole one.
	if reply.Cut {
		return nil, errCutPage
	}
	return scrape.Parse(body, reply.Charset, reply.URL, source.Selector)
}

// untilDone runs work that cannot be interrupted, such as a parser, and stops waiting for it when ctx ends.
func untilDone[Result any](ctx context.Context, work func() (Result, error)) (Result, error) {
	var result, none Result
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = work()
		done <- err
	}()
	select {
	case <-ctx.Done():
		return none, ErrDeadline
	case err := <-done:
		return result, err
	}
}

// Titled returns the document's source with the title that the document gives it.
func (d Document) Titled() *FeedSource {
	source := *d.Source
	source.Cursor.Title = d.Feed.Title
	return &source
}
