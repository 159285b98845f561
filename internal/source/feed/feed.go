// Package feed reads RSS, Atom, JSON Feed and OPML. It is the only importer of
// gofeed, and it never uses the network.
package feed

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/date"
	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/source/secret"
)

// Limits on one document. Longer titles are cut and longer links dropped; past the others the feed is refused.
const (
	MaxItems      = 100_000
	MaxDepth      = 512
	MaxAttributes = 200
	MaxNodes      = 2_000_000
	MaxTitle      = 500
	MaxFeedName   = 120
	MaxLink       = 4096
)

// Feed is one parsed document.
type Feed struct {
	Title string
	TTL   time.Duration
	Items []Item
	Cut   bool // the document ended early; Items holds the whole ones

	Warnings []string // what the owner should know about a document that was read all the same
	MovedTo  string   // the new address that the publisher announces, or ""
	Expired  bool     // the publisher says that there will be no more items
}

// Item is one entry. Its strings are clean plain text, and its links are http(s) or empty.
type Item struct {
	GUID      string
	Title     string
	Link      string
	Published time.Time // UTC, or zero
	Updated   time.Time // when the feed says that the item last changed; UTC, or zero
	Body      Body
	Extras
}

// Extras are the fields that many items lack. The archive stores them as JSON, under these names.
type Extras struct {
	Author     string   `json:"author,omitempty"`
	Sender     string   `json:"sender,omitempty"` // a hash of the address that a mail came from
	Enclosure  string   `json:"enclosure,omitempty"`
	Comments   string   `json:"comments,omitempty"`
	Categories []string `json:"categories,omitempty"`
	RawDate    string   `json:"date,omitempty"` // as the feed wrote it

	// These are requested and never shown.
	Transcript string `json:"transcript,omitempty"`
	SignedLink string `json:"signed_link,omitempty"` // the link with a token of its own, which Link hides

	SignedEnclosure string `json:"signed_enclosure,omitempty"` // with its signature, which only `show` gives
	// CitedLink is the link as pages have it, if they cited it before its feed was marked as public.
	CitedLink string `json:"cited_link,omitempty"`
}

// RewriteShown passes each of the fields that may be printed through change, which hides or restores secrets.
func (e *Extras) RewriteShown(change func(string) string) {
	e.Author = change(e.Author)
	e.Enclosure = change(e.Enclosure)
	e.Comments = change(e.Comments)
	for i, category := range e.Categories {
		e.Categories[i] = change(category)
	}
}

// ErrNotFeed is the cause for a document of some other kind.
var ErrNotFeed = errors.New("not a feed")

// Parse reads a feed. charset is the HTTP one, if any; address is where the document came from.
func Parse(data []byte, charset, address string) (*Feed, error) {
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) {
		charset = "" // JSON is UTF-8 by its standard
	}
	text := bytes.TrimSpace(prose.Decode(data, charset, declaredCharset(data)))
	if len(text) == 0 {
		return nil, fmt.Errorf("%w: the reply is empty", ErrNotFeed)
	}
	parse := parseXML
	if text[0] == '{' {
		parse = parseJSON
	}
	// The base has no password or query, which a link such as "#top" would inherit. It is nil if invalid.
	base, _ := link.Parse(link.Bare(address))
	feed, err := parse(text, base)
	if err != nil {
		return nil, err
	}

	feed.Title = prose.Truncate(secret.Scrub(feed.Title), MaxFeedName) // some titles quote the feed's URL
	feed.MovedTo = newAddress(feed.MovedTo, address)
	for i := range feed.Items {
		feed.Items[i].normalise()
	}
	feed.shortenBodies()
	if lostCharacters(data, text) {
		feed.Warnings = append(feed.Warnings, wrongCharsetWarning)
	}
	return feed, nil
}

// newAddress returns the announced address unless it is the present one, as it is in many podcasts.
func newAddress(announced, present string) string {
	announced = Resolve(nil, announced)
	if link.Canonical(announced) == link.Canonical(present) {
		return ""
	}
	return announced
}

// normalise applies the rules that all formats share.
func (item *Item) normalise() {
	item.GUID = strings.TrimSpace(item.GUID)
	item.Title = prose.Truncate(item.Title, MaxTitle)
	item.Author = prose.Truncate(prose.Title(item.Author), MaxFeedName)
	for i, category := range item.Categories {
		item.Categories[i] = prose.Title(category)
	}
	if item.Link == "" {
		item.Link = cmp.Or(Resolve(nil, item.GUID), item.Enclosure)
	}
	item.Link = prose.Clean(link.Unwrap(item.Link))
	item.RawDate = prose.Truncate(dateText(item.RawDate), MaxFeedName)
	item.Published = date.Parse(item.RawDate)
}

func (f *Feed) shortenBodies() {
	shortened := 0
	for i := range f.Items {
		body := &f.Items[i].Body
		source, cut := prose.Shorten(body.source)
		body.source = source
		if cut {
			shortened++
		}
	}
	if shortened > 0 {
		f.Warnings = append(f.Warnings, fmt.Sprintf("the text of %s is cut at the limit of %d MB for one item",
			prose.Count(shortened, "item"), prose.MaxHTML>>20))
	}
}
