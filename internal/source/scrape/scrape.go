// Package scrape reads a web page that has no feed as if it were one: a blog index, a news list or a changelog.
// It knows no site by name, and it never uses the network.
//
// A page is read in four ways: as a list of links that repeat one structure (links.go), as lines that begin with a
// date (rows.go), as headings that name a version or a date (sections.go), and as the structured data that it offers
// to search engines (structured.go).
package scrape

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/source/feed"
)

// Limits on one page. Past the first two it is refused; items past the third are left out, with a warning.
const (
	MaxSize  = 8 << 20
	MaxTags  = 200_000
	MaxItems = 5000
)

// The causes for a page that gives no items.
var (
	ErrNoItems         = errors.New("no list of items was found on the page")
	ErrNeedsJavaScript = errors.New("the page needs JavaScript to show its items, and we run none")
)

// Result is what a page lists.
type Result struct {
	*feed.Feed
	// Layout stands for the way the list is built. It stays the same as items come and go, and changes when the
	// site is redesigned or another selector is used.
	Layout string
}

// list is one reading of a page.
type list struct {
	entries []entry
	layout  string
}

// entry is an item as the page shows it.
type entry struct {
	name      string // tells it from the others, as a guid does
	title     string
	link      string
	published time.Time
	body      string // HTML
}

// Parse reads the items of a page. charset is the HTTP one, if any, and address is where the page came from.
// selector is CSS that matches each item, or "" to have the items found.
func Parse(data []byte, charset, address, selector string) (*Result, error) {
	if len(data) > MaxSize {
		return nil, fmt.Errorf("the page is larger than the limit of %d MB", MaxSize>>20)
	}
	source := feed.PageText(data, charset)
	result, err := parse(source, address, selector)
	if !errors.Is(err, ErrNoItems) && !errors.Is(err, ErrNeedsJavaScript) {
		return result, err
	}
	revealed := afterEntrance(source)
	if revealed == "" {
		return nil, err
	}
	return parse(revealed, address, selector)
}

func parse(source, address, selector string) (*Result, error) {
	p, err := readPage(source, address)
	if err != nil {
		return nil, err
	}
	var found list
	if selector == "" {
		found = p.guess()
	} else {
		found, err = p.selected(selector)
	}
	found.entries = slices.DeleteFunc(found.entries, func(e entry) bool { return e.title == "" })
	switch {
	case err != nil:
		return nil, err
	case len(found.entries) > 0:
		return p.result(found), nil
	case p.needsJavaScript():
		return nil, ErrNeedsJavaScript
	case selector != "":
		return nil, fmt.Errorf("%w: the selector %q matches no text", ErrNoItems, selector)
	}
	return nil, ErrNoItems
}

// guess chooses between the readings of a page.
func (p *page) guess() list {
	links := p.bestLinks()
	headings := p.changelogHeadings()
	if len(headings) > 0 && !links.outweighs(headings) {
		return p.sections(headings)
	}
	return withStructured(p.withRows(p.linkList(links), links.cards), p.structured())
}

func (p *page) result(found list) *Result {
	document := &feed.Feed{Title: prose.Truncate(p.head.title, feed.MaxFeedName)}
	if len(found.entries) > MaxItems {
		found.entries = found.entries[:MaxItems]
		document.Warnings = []string{fmt.Sprintf("only the first %d items of the page are read", MaxItems)}
	}
	for _, e := range found.entries {
		item := feed.Item{
			GUID:      e.name,
			Title:     prose.Truncate(e.title, feed.MaxTitle),
			Link:      e.link,
			Published: e.published,
			Body:      feed.HTMLBody(e.body),
		}
		if !e.published.IsZero() {
			item.RawDate = e.published.Format(time.RFC3339)
		}
		document.Items = append(document.Items, item)
	}
	return &Result{Feed: document, Layout: fmt.Sprintf("%08x", uint32(feed.Sum(found.layout)))}
}
