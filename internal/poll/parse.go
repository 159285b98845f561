package poll

import (
	"context"

	"github.com/rss-ingest/rss-ingest/internal/feed"
	"github.com/rss-ingest/rss-ingest/internal/web"
)

// Document is a source's reply, parsed, with the source's secrets hidden.
type Document struct {
	Source  *Source
	Feed    *feed.Feed
	size    int
	aliases aliases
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
	secrets := source.Secrets.WithRedirect(address)
	formerly := aliasesOf(parsed.Items, source.URL, secrets)
	hideSecrets(parsed, secrets)
	return Document{Source: source, Feed: parsed, size: len(body), aliases: formerly}, nil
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
