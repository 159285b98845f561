// Package poll takes feeds from the network to the database, in stages that each have a type.
// A FeedSource is downloaded, its reply is parsed into a Document, and an Intake stores what is new in that.
// An Outcome says how far each source got, and Record writes that to its cursor.
package poll

import (
	"net/http"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/source/secret"
	"github.com/rss-ingest/rss-ingest/internal/source/web"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/state/lists"
)

const maxNameLength = 200

// FeedSource is a subscription with all that is needed to request it.
type FeedSource struct {
	lists.Subscription
	Cursor  state.Cursor // as it was before the poll
	Secrets secret.Set
	// Pool returns the secrets of all subscriptions. It may be nil.
	Pool      func() secret.Pool
	Header    http.Header
	UserAgent string
}

// Address is where the feed is now.
func (s *FeedSource) Address() string {
	if s.Cursor.MovedTo == "" {
		return s.URL
	}
	return s.Secrets.Restore(s.Cursor.MovedTo)
}

// IsPrivate reports whether not everybody can read the source: it has a credential, as every mailbox
// counts as having, or is at a private address.
func (s *FeedSource) IsPrivate() bool {
	return s.Secrets.Any() || s.Cursor.Private || web.NamesPrivateHost(s.URL)
}

// AnnouncedMove returns the new address that the feed names, or "". A private feed often names its
// address for everybody, which is no move: subscribing there would lose what the token gives.
func (s *FeedSource) AnnouncedMove() string {
	if s.Secrets.LostIn(s.Cursor.Announced) {
		return ""
	}
	return s.Cursor.Announced
}

// Holds reports whether a link leads to a place on the source's own page, as that of a changelog's entry does.
func (s *FeedSource) Holds(address string) bool {
	page, fragment, _ := strings.Cut(address, "#")
	if !s.Page || fragment == "" {
		return false
	}
	return link.Canonical(s.Secrets.Reveal(page)) == link.Canonical(s.Address())
}

// Request asks for an address on the feed's behalf: the feed itself, or a page that it links to.
func (s *FeedSource) Request(address string) web.Request {
	return web.Request{URL: address, Home: s.URL, Header: s.Header, UserAgent: s.UserAgent}
}

// GivenName is the owner's name for the feed, else its own title, else "".
func (s *FeedSource) GivenName() string {
	if s.Name == "" {
		return s.Cursor.Title
	}
	// A name is often the feed's title as it was at first, and that may quote the feed's address.
	return prose.Truncate(s.Secrets.Scrub(s.Name), maxNameLength)
}

// Heading is what the feed is called in every output. It never holds a secret.
func (s *FeedSource) Heading() string {
	if name := s.GivenName(); name != "" {
		return name
	}
	if s.IsMailbox() {
		return s.Secrets.Masked()
	}
	if s.Secrets.Any() {
		return link.HostOf(s.URL) + " (" + s.ID + ")"
	}
	return prose.Truncate(link.Bare(s.URL), maxNameLength)
}
