package poll

import (
	"context"

	"github.com/rss-ingest/rss-ingest/internal/feed"
	"github.com/rss-ingest/rss-ingest/internal/secret"
	"github.com/rss-ingest/rss-ingest/internal/web"
)

// Document is a source's reply, parsed, with the source's secrets hidden.
type Document struct {
	Source *Source
	Feed   *feed.Feed
	size   int
}

// Parse turns a reply into items. It stops waiting when ctx ends, as a parser cannot be interrupted.
func Parse(ctx context.Context, source *Source, reply *web.Response) (Document, error) {
	body, err := reply.Body()
	if err != nil {
		return Document{}, err
	}
	charset, address := reply.Charset, reply.URL

	var parsed *feed.Feed
	done := make(chan error, 1)
	go func() {
		var err error
		parsed, err = feed.Parse(body, charset, address)
		done <- err
	}()
	select {
	case <-ctx.Done():
		return Document{}, ErrDeadline
	case err = <-done:
	}
	if err != nil {
		return Document{}, err
	}
	hideSecrets(parsed, source.Secrets.WithRedirect(address))
	return Document{Source: source, Feed: parsed, size: len(body)}, nil
}

// hideSecrets is the one place where a feed's own words lose its secrets, so nothing that is stored or shown has them.
func hideSecrets(document *feed.Feed, secrets secret.Set) {
	if !secrets.Any() {
		return
	}
	document.Title = secrets.Hide(document.Title)
	document.MovedTo = secrets.Hide(document.MovedTo)
	for i, warning := range document.Warnings {
		document.Warnings[i] = secrets.Hide(warning)
	}
	for i := range document.Items {
		item := &document.Items[i]
		for _, field := range []*string{&item.GUID, &item.Title, &item.Link, &item.Enclosure, &item.Comments, &item.Author} {
			*field = secrets.Hide(*field)
		}
		for j, category := range item.Categories {
			item.Categories[j] = secrets.Hide(category)
		}
		html := item.Body.HTML()
		if hidden := secrets.Hide(html); hidden != html {
			item.Body = feed.HTMLBody(hidden)
		}
	}
}

// Titled returns the document's source with the title that the document gives it.
func (d Document) Titled() *Source {
	source := *d.Source
	source.Cursor.Title = d.Feed.Title
	return &source
}

func (d Document) contents() *Contents {
	return &Contents{
		Title:     d.Feed.Title,
		TTL:       d.Feed.TTL,
		Cut:       d.Feed.Cut,
		Announced: d.Feed.MovedTo,
		Ended:     d.Feed.Expired,
		Warnings:  d.Feed.Warnings,
	}
}
