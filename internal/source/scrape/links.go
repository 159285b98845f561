package scrape

import (
	"cmp"
	"math"
	"net/url"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/sets"
	"github.com/rss-ingest/rss-ingest/internal/source/feed"
)

// What a group of links must reach to count as a list of items. Menus and tag clouds stay below.
const (
	minQuality = 0.4
	minScore   = 1.2
)

// card is a link with the part of the page that is about it.
type card struct {
	anchor *node
	target *url.URL
	key    string // equal for two links to one page

	box     *node // the largest element that holds this link and no other of its group
	extent  span  // the box, and what follows it up to the next
	heading *node // that gives the title, if any does; it may be a heading only by its looks
	dates   []*node

	sameLabel int // the links of its group that have its text, itself included
	isAlone   bool
}

// group is the links of one kind.
type group struct {
	kind    *kind
	cards   []*card
	quality float64 // how much its average link looks like an item
	isLocal bool    // most of its links stay on the site
}

// score lets a few links that look just like posts beat many that do not.
func (g *group) score() float64 {
	return g.quality * math.Log2(1+float64(len(g.cards)))
}

// bestLinks returns the group that looks most like the page's list, with those that continue it. It may be empty.
func (p *page) bestLinks() *group {
	groups := p.groups()
	slices.SortStableFunc(groups, func(a, b *group) int { return cmp.Compare(b.score(), a.score()) })
	for i, g := range groups {
		if g.quality >= minQuality && g.score() >= minScore {
			return withContinuations(g, groups[i+1:])
		}
	}
	return &group{}
}

func (p *page) groups() []*group {
	// A template often writes a post's link and its tags' links alike.
	type sort struct {
		kind        *kind
		leadsToList bool
	}
	var sorts []sort
	bySort := map[sort][]*card{}
	for _, anchor := range p.anchors {
		c := p.newCard(anchor)
		if c == nil {
			continue
		}
		key := sort{anchor.kind, leadsToList(c)}
		cards := bySort[key]
		switch {
		case len(cards) == 0:
			sorts = append(sorts, key)
			bySort[key] = []*card{c}
		case cards[len(cards)-1].key != c.key:
			bySort[key] = append(cards, c)
		case !hasLabel(cards[len(cards)-1].anchor):
			cards[len(cards)-1] = c // the link of a picture or a date, and then that of the title
		}
	}
	var groups []*group
	for _, key := range sorts {
		for _, cards := range p.columns(bySort[key]) {
			g := &group{kind: key.kind, cards: withoutRepeats(cards)}
			p.frame(g.cards)
			g.cards = withoutMore(g.cards)
			p.judge(g)
			groups = append(groups, g)
		}
	}
	return groups
}

// withoutMore leaves out the undated "More…" under a list whose other links are all dated.
func withoutMore(cards []*card) []*card {
	last := len(cards) - 1
	firstUndated := slices.IndexFunc(cards, func(c *card) bool { return len(c.dates) == 0 })
	if last < 2 || firstUndated != last || cards[last].heading != nil {
		return cards
	}
	if shape(cards[last].target) == shape(cards[0].target) {
		return cards
	}
	return cards[:last]
}

func hasLabel(anchor *node) bool { return anchor.letters > 0 && !isOnlyDate(anchor.shortText) }

// columns splits links that take turns, such as a title and then a download in each row of a table.
func (p *page) columns(cards []*card) [][]*card {
	shapes := make([]string, len(cards))
	for i, c := range cards {
		if p.isLocal(c.target) {
			shapes[i] = shape(c.target)
		}
	}
	for width := 2; width <= 4 && 2*width <= len(cards) && cards[0].anchor.heading == nil; width++ {
		takeTurns := len(cards)%width == 0 && slices.Equal(shapes[width:], shapes[:len(shapes)-width])
		if takeTurns && len(slices.Compact(slices.Clone(shapes[:width]))) > 1 {
			columns := make([][]*card, width)
			for i, c := range cards {
				columns[i%width] = append(columns[i%width], c)
			}
			return columns
		}
	}
	return [][]*card{cards}
}

func withoutRepeats(cards []*card) []*card {
	return sets.DistinctBy(cards, func(c *card) string { return c.key })
}

// newCard returns nil for a link that does not lead to another page.
func (p *page) newCard(anchor *node) *card {
	href := anchor.attribute("href")
	address := link.WithoutSession(feed.Resolve(p.base, href))
	if address == "" || strings.HasPrefix(href, "#") {
		return nil
	}
	target, err := url.Parse(address)
	if err != nil {
		return nil
	}
	withoutFragment, _, _ := strings.Cut(address, "#")
	if pageKey(withoutFragment) == p.key {
		return nil
	}
	return &card{anchor: anchor, target: target, key: pageKey(address)}
}

// pageKey is equal for two spellings of one page's address.
func pageKey(address string) string {
	return link.Canonical(strings.TrimSuffix(address, "/index.html"))
}
