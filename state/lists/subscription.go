package lists

import (
	"errors"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/source/feed"
	"github.com/rss-ingest/rss-ingest/internal/source/mail"
	"github.com/rss-ingest/rss-ingest/state/ids"
)

// Subscription is one feed of feeds.txt.
type Subscription struct {
	ID string
	feed.Outline
	lines []int // every line that names it
}

// ErrNotURL is the cause for an address that we cannot poll.
var ErrNotURL = errors.New("not an http(s) URL")

// IsMailbox reports whether it is a folder of mail, and not on the web.
func (s Subscription) IsMailbox() bool { return link.IsMailbox(s.URL) }

// NewSource is NewSubscription for an address that may also be a mailbox's. Only the owner may subscribe to such a one.
func NewSource(name, address string) (Subscription, error) {
	if !link.IsMailbox(address) {
		return NewSubscription(name, address)
	}
	u, err := mail.ParseAddress(address)
	if err != nil {
		return Subscription{}, err
	}
	key := "mail " + u.User.Username() + "@" + u.Host + u.Path
	return subscriptionByKey(key, name, u.String()), nil
}

// NewSubscription checks and tidies a web address as people type it.
func NewSubscription(name, address string) (Subscription, error) {
	address = strings.Trim(prose.Clean(address), "<>\"'“”‘’")
	if strings.HasPrefix(strings.ToLower(address), "feed:http") {
		address = address[len("feed:"):]
	}
	u, err := link.Parse(address)
	if err != nil {
		return Subscription{}, ErrNotURL
	}
	if u.Hostname() == "" || strings.Contains(address, " ") {
		return Subscription{}, ErrNotURL
	}
	rest := address[len(u.Scheme):]
	switch u.Scheme {
	case "http", "https":
	case "feed":
		u.Scheme = "http" // what the scheme stands for; a site with TLS redirects
	default:
		return Subscription{}, ErrNotURL
	}
	// The scheme and password are left out, so that changing them keeps the cursor.
	key := u.User.Username() + "@" + link.Authority(u) + "/" + strings.TrimPrefix(u.Path, "/") + "?" + u.RawQuery
	return subscriptionByKey(key, name, u.Scheme+rest), nil
}

// subscriptionByKey takes the id from key, which is the part of the address that tells one feed from another.
func subscriptionByKey(key, name, address string) Subscription {
	id := ids.Text(feed.Sum(key))[:ids.Short]
	return Subscription{ID: id, Outline: feed.Outline{Name: prose.Clean(name), URL: address}}
}
