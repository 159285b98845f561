package scrape

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/rss-ingest/rss-ingest/internal/sets"
)

// What a group of links must reach to count as a list of items. Menus and tag clouds stay below.
const (
	minQuality = 0.4
	minScore   = 1.2
)

// group is the cards of links of one kind.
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
	type purpose struct {
		kind   *kind
		isList bool
	}
	links := slices.DeleteFunc(slices.Clone(p.anchors), func(anchor *node) bool { return anchor.target == nil })
	var groups []*group
	for _, anchors := range groupBy(links, func(n *node) purpose { return purpose{n.kind, n.target.isList} }) {
		for _, column := range columns(withoutTwins(anchors)) {
			g := &group{kind: column[0].kind, cards: withoutMore(p.linkCards(column))}
			g.judge(p)
			groups = append(groups, g)
		}
	}
	return groups
}

// withoutTwins keeps one of the links to a page that follow each other: that of the title, and not that
// of a picture or of the comments.
func withoutTwins(anchors []*node) []*node {
	kept := anchors[:1]
	for _, anchor := range anchors[1:] {
		last := len(kept) - 1
		if anchor.target.key != kept[last].target.key && anchor.target.page != kept[last].target.key {
			kept = append(kept, anchor)
		} else if !kept[last].hasWords() {
			kept[last] = anchor
		}
	}
	return kept
}

// columns splits links that take turns, such as a title and then a download in each row of a table.
func columns(anchors []*node) [][]*node {
	shapes := make([]string, len(anchors))
	for i, anchor := range anchors {
		if anchor.target.isLocal {
			shapes[i] = anchor.target.shape()
		}
	}
	for width := 2; width <= 4 && 2*width <= len(anchors) && anchors[0].heading == nil; width++ {
		takeTurns := len(anchors)%width == 0 && slices.Equal(shapes[width:], shapes[:len(shapes)-width])
		if takeTurns && len(slices.Compact(slices.Clone(shapes[:width]))) > 1 {
			columns := make([][]*node, width)
			for i, anchor := range anchors {
				columns[i%width] = append(columns[i%width], anchor)
			}
			return columns
		}
	}
	return [][]*node{anchors}
}

// linkCards returns a card, with its title and date, for each page that some links lead to.
func (p *page) linkCards(anchors []*node) []*card {
	cards := p.cardsAround(sets.DistinctBy(anchors, func(n *node) string { return n.target.key }), teaserOnly)
	p.findTitles(cards)

	// A title may mention a date, but if every link has one, the template put it there.
	allLinksDated := len(cards) > 1 && !slices.ContainsFunc(cards, func(c *card) bool { return !c.core.hasDate })
	for _, c := range cards {
		dates := c.extent.within(p.dates)
		if len(dates) > 0 && isInTitle(dates[0], c.core) && (len(dates) > 1 || !allLinksDated) {
			dates = dates[1:]
		}
		c.date = firstDate(dates)
	}
	for i, leading := range p.leadingDates(cards) {
		cards[i].date = leading
	}
	return cards
}

func isInTitle(shown, anchor *node) bool {
	return anchor.holds(shown) && !anchor.hasBlocks && shown.statedDate() == "" && !shown.isOnlyDate()
}

// withoutMore leaves out the undated "More…" under a list whose other links are all dated.
func withoutMore(cards []*card) []*card {
	last := len(cards) - 1
	isOnlyUndated := slices.IndexFunc(cards, func(c *card) bool { return c.date == nil }) == last
	isUnlike := cards[last].title == nil && cards[last].core.target.shape() != cards[0].core.target.shape()
	if last >= 2 && isOnlyUndated && isUnlike {
		return cards[:last]
	}
	return cards
}

// withContinuations adds to the best group the others that list the same sort of page: a featured post above the
// list, say, or the other sections of a front page.
func withContinuations(best *group, others []*group) *group {
	const leastQuality = 0.5 // of the best group's
	shapes := map[string]bool{}
	listed := map[string]bool{}
	for _, c := range best.cards {
		shapes[c.core.target.shape()] = true
		listed[c.core.target.page] = true
	}
	first := best.cards[0]
	fits := func(c *card) bool { return shapes[c.core.target.shape()] && !best.holds(c.core) }
	var added []*card
	for _, other := range others {
		isLesser := other.quality < leastQuality*best.quality || other.cards[0].core.margin > first.core.margin
		if isLesser || 3*count(other.cards, fits) < 2*len(other.cards) {
			continue
		}
		for _, c := range other.cards {
			if !listed[c.core.target.page] && !c.core.target.isList && !c.box.holds(first.box) {
				listed[c.core.target.page] = true
				added = append(added, c)
			}
		}
	}
	best.cards = append(best.cards, added...)
	slices.SortFunc(best.cards, func(a, b *card) int { return cmp.Compare(a.core.from, b.core.from) })
	return best
}

// holds reports whether a link is part of one of the group's cards.
func (g *group) holds(anchor *node) bool {
	begun := sort.Search(len(g.cards), func(i int) bool { return g.cards[i].box.from > anchor.from })
	if begun == 0 {
		return false
	}
	c := g.cards[begun-1]
	// A heading owns the text under it. After any other box may come an item that is merely styled otherwise.
	return c.box.holds(anchor) || (c.box.level() > 0 && c.extent.holds(anchor))
}

func count(cards []*card, matches func(*card) bool) int {
	return len(cards) - len(slices.DeleteFunc(slices.Clone(cards), matches))
}
