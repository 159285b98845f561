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
	Source *Source
	Feed   *feed.Feed
	// Layout stands for how a web page's list is built. It is "" for a feed.
	Layout  string
	size    int
	aliases aliases
}

// Parse turns a reply into items.
func Parse(ctx context.Context, source *Source, reply *web.Response) (Document, error) {
	body, err := reply.Body()
	if err != nil {
		return Document{}, err
	}
	document, err := untilDone(ctx, func() (Document, error) { return readItems(source, body, reply) })
	if err != nil {
		return Document{}, err
	}
	secrets := source.Secrets.WithRedirect(reply.URL)
	document.aliases = aliasesOf(document.Feed.Items, source.URL, secrets)
	hideSecrets(document.Feed, secrets)
	document.Source = source
	document.size = len(body)
	return document, nil
}

var errCutPage = errors.New("the connection ended in the middle of the page")

// readItems reads a feed as a feed, even where it is subscribed to as a web page.
func readItems(source *Source, body []byte, reply *web.Response) (Document, error) {
	parsed, err := feed.Parse(body, reply.Charset, reply.URL)
	if err == nil || !source.Page {
		return Document{Feed: parsed}, err
	}
	// HTML does not say where it ends, so the last item of half a page would pass for a whole one.
	if reply.Cut {
		return Document{}, errCutPage
	}
	page, err := scrape.Parse(body, reply.Charset, reply.URL, source.Selector)
	if err != nil {
		return Document{}, err
	}
	return Document{Feed: page.Feed, Layout: page.Layout}, nil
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
func (d Document) Titled() *Source {
	source := *d.Source
	source.Cursor.Title = d.Feed.Title
	return &source
}

func (d Document) contents() *Contents {
	contents := &Contents{
		Title:     d.Feed.Title,
		TTL:       d.Feed.TTL,
		Cut:       d.Feed.Cut,
		Announced: d.Feed.MovedTo,
		Ended:     d.Feed.Expired,
		Warnings:  d.Feed.Warnings,
		Layout:    d.Layout,
	}
	if d.hasNewLayout() && d.Source.readsAsBefore() && d.Layout != "" {
		contents.Warnings = append(contents.Warnings, newLayoutWarning)
	}
	return contents
}
