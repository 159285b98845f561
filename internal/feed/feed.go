// Package feed reads RSS, Atom, JSON Feed and OPML, and finds the feed of a web
// page. It is the only importer of gofeed, and it never uses the network.
package feed

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/link"
	"github.com/rss-ingest/rss-ingest/internal/prose"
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
	GUID       string
	Title      string
	Link       string
	Enclosure  string
	Comments   string
	Author     string
	Categories []string
	Published  time.Time // UTC, or zero
	RawDate    string    // as the feed wrote it
	Body       Body
}

// ErrNotFeed is the cause for a document of some other kind.
var ErrNotFeed = errors.New("not a feed")

// Parse reads a feed. charset is the HTTP one, if any; address is where the
// document came from. Item bodies refer to data, which must not change.
func Parse(data []byte, charset, address string) (*Feed, error) {
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) {
		charset = "" // JSON is UTF-8 by its standard
	}
	text := bytes.TrimSpace(prose.Decode(data, charset, declaredCharset(data)))
	var feed *Feed
	var err error
	switch {
	case len(text) == 0:
		return nil, fmt.Errorf("%w: the reply is empty", ErrNotFeed)
	case text[0] == '{':
		feed, err = parseJSON(text)
	default:
		feed, err = parseXML(text)
	}
	if err != nil {
		return nil, err
	}
	// The base has no password or query, or a link such as "#top" would inherit them.
	base, _ := url.Parse(link.Bare(address))
	feed.Title = prose.Truncate(link.Scrub(prose.Title(feed.Title)), MaxFeedName)
	for i := range feed.Items {
		feed.Items[i].normalise(base)
	}
	return feed, nil
}

// declaredCharset returns the encoding named by an XML declaration or, for a web page, a meta tag.
func declaredCharset(data []byte) string {
	head := strings.ToLower(string(data[:min(len(data), 1024)]))
	key := "charset"
	if _, declaration, found := strings.Cut(head, "<?xml "); found {
		head, _, _ = strings.Cut(declaration, ">")
		key = "encoding"
	} else if !strings.Contains(head, "<html") {
		return ""
	}
	_, value, _ := strings.Cut(head, key)
	value = strings.TrimLeft(value, "=\"' \t")
	value = value[:strings.IndexAny(value+" ", "\"' ;/>")]
	if strings.HasPrefix(value, "utf-16") {
		return "" // we could not have read the label if it were true
	}
	return value
}

// PageText returns a web page as UTF-8.
func PageText(data []byte, charset string) string {
	return string(prose.Decode(data, charset, declaredCharset(data)))
}

func (item *Item) normalise(base *url.URL) {
	item.GUID = strings.TrimSpace(item.GUID)
	item.Title = prose.Truncate(prose.Title(item.Title), MaxTitle)
	item.Author = prose.Truncate(prose.Title(item.Author), MaxFeedName)
	for i, category := range item.Categories {
		item.Categories[i] = prose.Title(category)
	}
	item.Enclosure = resolve(base, item.Enclosure)
	item.Comments = resolve(base, item.Comments)
	if item.Link = resolve(base, item.Link); item.Link == "" {
		item.Link = cmp.Or(resolve(nil, item.GUID), item.Enclosure)
	}
	item.RawDate = prose.Truncate(prose.Clean(item.RawDate), MaxFeedName)
	item.Published = ParseDate(item.RawDate)
}

// resolve returns reference as an absolute http(s) URL, or "" when it is none.
func resolve(base *url.URL, reference string) string {
	if reference == "" || len(reference) > MaxLink {
		return ""
	}
	reference = prose.Clean(reference)
	u, err := url.Parse(reference)
	if err != nil { // browsers accept a bare % in a path
		reference = strings.ReplaceAll(reference, "%", "%25")
		u, err = url.Parse(reference)
	}
	if err != nil || reference == "" {
		return ""
	}
	if !u.IsAbs() && base != nil {
		u = base.ResolveReference(u)
		reference = u.String()
	}
	if u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		return ""
	}
	if u.User != nil { // private feeds repeat the subscriber's password in their links
		u.User = nil
		return u.String()
	}
	return reference
}

// Resolve returns reference as an absolute http(s) URL, or "" when it is none.
func Resolve(base *url.URL, reference string) string { return resolve(base, reference) }
