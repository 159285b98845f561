package state

import (
	"encoding/base32"
	"encoding/binary"
	"errors"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/source/feed"
)

// shortID is the length of a feed's id, and of an item's unless another has the same beginning.
const shortID = 8

// The alphabet has no i, l, o or u, which are misread or make words.
var idEncoding = base32.NewEncoding("0123456789abcdefghjkmnpqrstvwxyz").WithPadding(base32.NoPadding)

// KeyText writes a hash the way ids are written. An id is a prefix of it.
func KeyText(key uint64) string {
	return idEncoding.EncodeToString(binary.BigEndian.AppendUint64(nil, key))
}

// Subscription is one feed of feeds.txt.
type Subscription struct {
	ID       string
	Name     string // "" when the feed's own title is to be shown
	URL      string
	Folder   []string
	Disabled bool
	Page     bool   // it is a web page, whose items we find ourselves
	Selector string // CSS that matches each item of such a page, or ""
	lines    []int  // every line that names it
}

// ErrNotURL is the cause for an address that we cannot poll.
var ErrNotURL = errors.New("not an http(s) URL")

// NewSubscription checks and tidies an address as people type it.
func NewSubscription(name, address string) (Subscription, error) {
	address = strings.Trim(prose.Clean(address), "<>\"'“”‘’")
	if strings.HasPrefix(strings.ToLower(address), "feed:http") {
		address = address[len("feed:"):]
	}
	u, err := link.Parse(address)
	if err != nil || u.Hostname() == "" || strings.Contains(address, " ") {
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
	return Subscription{ID: KeyText(feed.Sum(key))[:shortID], Name: prose.Clean(name), URL: u.Scheme + rest}, nil
}
