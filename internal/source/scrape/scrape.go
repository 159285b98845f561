// Package scrape reads a web page that has no feed as if it were one: a blog index, a news list or a changelog.
// It knows no site by name, and it never uses the network.
//
// A site's template writes every item of a list alike. So the nodes of a page are sorted into kinds (kind.go), and the
// page is cut into a card around each node of one kind (card.go). Those nodes are links (links.go), dates that begin a
// line (rows.go), or headings that name a version or a date (changelog.go). The structured data that a page offers to
// search engines completes what they give (structured.go).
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
	place     int    // orders it among the others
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
	revealed := withCardsRevealed(source)
	if revealed == source {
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
	releases := p.changelog()
	if len(releases) > 0 && !links.outweighs(coresOf(releases)) {
		return list{entries: p.sectionEntries(releases), layout: "headings" + releases[0].title.parent.kind.path()}
	}
	var found list
	if links.kind != nil {
		found.layout = links.kind.path()
	}
	for _, c := range links.cards[:min(len(links.cards), MaxItems+1)] {
		if !c.core.target.isList || c.date != nil {
			found.entries = append(found.entries, p.linkEntry(c))
		}
	}
	return withStructured(p.withRows(found, coresOf(links.cards)), p.structured())
}

func (p *page) result(found list) *Result {
	document := &feed.Feed{Title: prose.Truncate(p.head.Title, feed.MaxFeedName)}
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
