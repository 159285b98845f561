// Package poll takes feeds from the network to the database, in stages that each have a type.
// A Source is downloaded, its reply is parsed into a Document, and an Intake stores what is new in that.
// An Outcome says how far each source got, and Record writes that to its cursor.
package poll

import (
	"net/http"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/source/secret"
	"github.com/rss-ingest/rss-ingest/internal/source/web"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/state/lists"
)

const maxNameLength = 200

// Source is a subscription with all that is needed to request it.
type Source struct {
	lists.Subscription
	Cursor    state.Cursor // as it was before the poll
	Secrets   secret.Set
	Header    http.Header
	UserAgent string
}

// Address is where the feed is now.
func (s *Source) Address() string {
	if s.Cursor.MovedTo == "" {
		return s.URL
	}
	return s.Secrets.Restore(s.Cursor.MovedTo)
}

// HasCredential reports whether the feed is private.
func (s *Source) HasCredential() bool { return s.Secrets.Any() }

// Request asks for an address on the feed's behalf: the feed itself, or a page that it links to.
func (s *Source) Request(address string) web.Request {
	return web.Request{URL: address, Home: s.URL, Header: s.Header, UserAgent: s.UserAgent}
}

// GivenName is the owner's name for the feed, else its own title, else "".
func (s *Source) GivenName() string {
	if s.Name == "" {
		return s.Cursor.Title
	}
	// A name is often the feed's title as it was at first, and that may quote the feed's address.
	return prose.Truncate(s.withoutSecrets(s.Name), maxNameLength)
}

// Heading is what the feed is called in every output. It never holds a secret.
func (s *Source) Heading() string {
	if name := s.GivenName(); name != "" {
		return name
	}
	if s.Secrets.Any() {
		return web.Host(s.URL) + " (" + s.ID + ")"
	}
	return prose.Truncate(link.Bare(s.URL), maxNameLength)
}

// withoutSecrets is for a message or a name, which may quote this feed's secrets or any other address.
func (s *Source) withoutSecrets(text string) string { return s.Secrets.Hide(secret.Scrub(text)) }
