package scrape

import (
	"cmp"
	"math"
	"net/url"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/rss-ingest/rss-ingest/internal/feed"
	"github.com/rss-ingest/rss-ingest/internal/link"
)

// minScore is what a group of links must reach to count as a list of items. Menus and tag clouds stay below it.
const minScore = 1.0

// card is a link with the part of the page that is about it.
type card struct {
	anchor *node
	target *url.URL
	key    string // equal for two links to one page

	box     *node // the largest element that holds this link and no other of its group
	extent  span  // the box, and what follows it up to the next
	heading *node // that gives the title, if any does
	dates   []*node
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
	if len(groups) == 0 || groups[0].score() < minScore {
		return &group{}
	}
	return withContinuations(groups[0], groups[1:])
}

func (p *page) groups() []*group {
	type place struct {
		kind *kind
		key  string
	}
	var groups []*group
	byKind := map[*kind]*group{}
	taken := map[place]bool{}
	for _, anchor := range p.anchors {
		c := p.newCard(anchor)
		if c == nil || taken[place{anchor.kind, c.key}] {
			continue
		}
		taken[place{anchor.kind, c.key}] = true
		if byKind[anchor.kind] == nil {
			byKind[anchor.kind] = &group{kind: anchor.kind}
			groups = append(groups, byKind[anchor.kind])
		}
		byKind[anchor.kind].cards = append(byKind[anchor.kind].cards, c)
	}
	for _, g := range groups {
		p.frame(g.cards)
		p.judge(g)
	}
	return groups
}

// newCard returns nil for a link that does not lead to another page.
func (p *page) newCard(anchor *node) *card {
	href := anchor.attribute("href")
	address := feed.Resolve(p.base, href)
	target, err := url.Parse(address)
	if address == "" || err != nil || strings.HasPrefix(href, "#") {
		return nil
	}
	withoutFragment, _, _ := strings.Cut(address, "#")
	if link.Canonical(withoutFragment) == p.canonical {
		return nil
	}
	return &card{anchor: anchor, target: target, key: link.Canonical(address)}
}

// frame finds the box, heading and dates of each card of a group.
func (p *page) frame(cards []*card) {
	anchors := make([]*node, len(cards))
	for i, c := range cards {
		anchors[i] = c.anchor
	}
	boxes := boxesOf(anchors)
	if len(cards) == 1 {
		boxes[0] = loneBox(anchors[0])
	}
	for i, c := range cards {
		c.box = boxes[i]
		c.extent = p.extent(boxes, i)
		c.heading = p.headingOf(c)
	}
	p.findDates(cards, boxes)
}

// boxesOf returns for each node the largest element that holds it and none of the others.
func boxesOf(nodes []*node) []*node {
	depths := make([]int, len(nodes))
	for i := 1; i < len(nodes); i++ {
		depths[i] = sharedDepth(nodes[i], nodes[i-1]) + 1
		depths[i-1] = max(depths[i-1], depths[i])
	}
	// The only post of some year must not get that whole year as its box.
	usual := slices.Sorted(slices.Values(depths))[len(depths)/2]
	boxes := make([]*node, len(nodes))
	for i, n := range nodes {
		boxes[i] = n.ancestor(max(depths[i], usual))
	}
	return boxes
}

// loneBox returns the box of a link that has no neighbours to bound it.
func loneBox(anchor *node) *node {
	if anchor.article != nil {
		return anchor.article
	}
	if anchor.heading != nil {
		return anchor.heading.parent
	}
	if anchor.hasBlocks {
		return anchor
	}
	return anchor.parent
}

// extent adds to a box the siblings that follow it, since many lists wrap nothing around an item.
func (p *page) extent(boxes []*node, i int) span {
	const mostSiblings = 12
	box := boxes[i]
	extent := box.span
	if box.is(atom.Li, atom.Article) || len(boxes) == 1 {
		return extent
	}
	sibling := p.next(box)
	for count := 0; sibling != nil && count < mostSiblings; count++ {
		reachesNext := i+1 < len(boxes) && sibling.to > boxes[i+1].from
		if reachesNext || sibling.level() > 0 && sibling.level() <= cmp.Or(box.level(), 6) || sibling.margin > box.margin {
			break
		}
		extent = extent.join(sibling.span)
		sibling = p.next(sibling)
	}
	return extent
}

// headingOf returns the heading that a link lies in, holds, or stands under as "Read more" does.
func (p *page) headingOf(c *card) *node {
	if c.anchor.heading != nil {
		return c.anchor.heading
	}
	const mostTried = 3
	headings := c.box.within(p.headings)
	var best *node
	for _, heading := range headings[:min(len(headings), mostTried)] {
		isOwn := c.anchor.holds(heading) || heading.linkedLetters == 0 && 2*c.box.linkedLetters < c.box.letters+60
		if isOwn && heading.letters > 0 && !isOnlyDate(heading.shortText) && (best == nil || heading.level() < best.level()) {
			best = heading
		}
	}
	return best
}

// findDates looks in the boxes; then, if few have a date, before them; then after them.
func (p *page) findDates(cards []*card, boxes []*node) {
	dated := 0
	for _, c := range cards {
		c.dates = p.datesBeside(c, c.box.span)
		if len(c.dates) > 0 {
			dated++
		}
	}
	if 2*dated >= len(cards) {
		return
	}
	last := cards[len(cards)-1]
	var leading []*node
	if len(last.extent.within(p.dates)) == 0 {
		leading = p.leadingDates(boxes)
	}
	for i, c := range cards {
		if leading != nil {
			c.dates = leading[i : i+1]
		} else {
			c.dates = p.datesBeside(c, c.extent)
		}
	}
}

// datesBeside returns the dates in a span, but not one that is part of the card's title.
func (p *page) datesBeside(c *card, s span) []*node {
	dates := s.within(p.dates)
	if len(dates) > 0 && c.anchor.holds(dates[0]) && dates[0].statedDate() == "" && !isOnlyDate(dates[0].shortText) &&
		!c.anchor.hasBlocks {
		return dates[1:]
	}
	return dates
}

// judge sets the quality of a group.
func (p *page) judge(g *group) {
	local := 0
	labels := map[string]int{}
	for _, c := range g.cards {
		labels[c.anchor.shortText]++
	}
	for _, c := range g.cards {
		quality := p.evidence(c) * titleWeight(c) * placeWeight(c)
		if c.heading == nil && c.anchor.shortText != "" {
			quality /= math.Sqrt(float64(labels[c.anchor.shortText])) // "Edit" and "Share" say the same each time
		}
		if p.isLocal(c.target) {
			local++
		} else {
			quality *= 0.5
		}
		g.quality += quality / float64(len(g.cards))
	}
	g.isLocal = 2*local >= len(g.cards)
	if len(g.cards) == 1 && (g.cards[0].heading == nil || len(g.cards[0].dates) == 0) {
		g.quality = min(g.quality, minScore*0.9) // not a list by itself, though it may continue one
	}
}

func (p *page) isLocal(target *url.URL) bool {
	return strings.TrimPrefix(target.Hostname(), "www.") == strings.TrimPrefix(p.address.Hostname(), "www.")
}

// evidence adds up the signs that a link leads to a post.
func (p *page) evidence(c *card) float64 {
	total := 0.6
	switch {
	case c.heading != nil && (c.heading.holds(c.anchor) || c.anchor.holds(c.heading)):
		total += 1.2
	case titledPart(c.anchor) != nil || namesTitle(c.anchor) || namesTitle(c.anchor.parent):
		total += 0.9
	case c.heading != nil:
		total += 0.8
	}
	if len(c.dates) > 0 {
		total += 1.2
	}
	if c.anchor.article != nil && c.box.holds(c.anchor.article) {
		total += 0.6
	}
	if c.extent.letters-c.extent.linkedLetters > 60 || c.anchor.letters > 120 {
		total += 0.3
	}
	if !dateIn(c.target.Path).IsZero() || strings.Count(path.Base(c.target.Path), "-") >= 2 {
		total += 0.4
	}
	return total
}

// titleWeight is lower for the word or two of a menu.
func titleWeight(c *card) float64 {
	const fullLength = 20
	letters := c.anchor.letters
	if c.heading != nil {
		letters = c.heading.letters + fullLength/3
	} else if isOnlyDate(c.anchor.shortText) {
		letters /= 2
	}
	if letters == 0 {
		return 0
	}
	return 0.3 + 0.7*float64(min(letters, fullLength))/fullLength
}

// placeWeight is lower for a link in a margin or a sentence, and for one that leads to another list.
func placeWeight(c *card) float64 {
	weight := 1.0
	switch c.anchor.margin {
	case inSidebar:
		weight = 0.35
	case inNavigation:
		weight = 0.1
	}
	if leadsToList(c) {
		weight *= 0.15
	}
	if c.anchor.heading == nil && liesInProse(c.anchor) {
		weight *= 0.3
	}
	if c.anchor.article != nil && !c.box.holds(c.anchor.article) && c.anchor.article.letters > 3*c.box.letters {
		weight *= 0.7 // it may be something that one post refers to
	}
	return weight
}

// leadsToList reports whether a link leads to a tag's, an author's or a month's page, or further down this list.
func leadsToList(c *card) bool {
	for _, relation := range strings.Fields(c.anchor.attribute("rel")) {
		if slices.Contains([]string{"tag", "category", "author", "next", "prev"}, relation) {
			return true
		}
	}
	segments := strings.Split(strings.Trim(strings.TrimSuffix(c.target.Path, "index.html"), "/"), "/")
	if segments[0] == "" && c.target.RawQuery == "" {
		return c.anchor.heading == nil // a site's front page
	}
	for _, segment := range segments[max(0, len(segments)-2):] {
		switch strings.TrimSuffix(strings.ToLower(segment), ".html") {
		case "tag", "tags", "category", "categories", "author", "authors", "label", "page":
			return true
		}
	}
	return false
}

// liesInProse reports whether a link is part of a sentence: words come before it on its line, and are no date.
func liesInProse(anchor *node) bool {
	const label = 25 // the letters of a short line's date, number or category
	block := anchor
	for !block.isBlock() && block.depth > 0 {
		block = block.parent
	}
	if block.hasBlocks || block.hasBreaks {
		return false
	}
	return anchor.lettersBefore-block.lettersBefore > label
}
