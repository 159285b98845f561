package scrape

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"
)

// frame finds the box, heading and dates of each card of a group.
func (p *page) frame(cards []*card) {
	anchors := anchorsOf(cards)
	boxes := boxesOf(anchors)
	if len(cards) == 1 {
		boxes[0] = loneBox(anchors[0])
	}
	labels := map[string]int{}
	for _, c := range cards {
		labels[c.anchor.shortText]++
	}
	for i, c := range cards {
		c.sameLabel = labels[c.anchor.shortText]
		c.isAlone = len(cards) == 1
		c.box = boxes[i]
		c.extent = p.extent(boxes, i)
		c.heading = p.headingOf(c)
	}
	p.findPlainHeadlines(cards)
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
	box := boxes[i]
	extent := box.span
	if box.is(atom.Li, atom.Article) || len(boxes) == 1 {
		return extent
	}
	// Nothing bounds the last item, so it takes in only what is like that which follows the one before it.
	isLast := i == len(boxes)-1
	var models []*node
	end := len(p.nodes)
	if isLast {
		models = p.siblingsBefore(boxes[i-1], box.from)
	} else {
		end = boxes[i+1].from
	}
	for _, sibling := range p.siblingsBefore(box, end) {
		isHeading := sibling.level() > 0 && sibling.level() <= cmp.Or(box.level(), 6)
		isLike := func(model *node) bool { return model.kind == sibling.kind }
		if isHeading || sibling.margin > box.margin || (isLast && !slices.ContainsFunc(models, isLike)) {
			break
		}
		extent = extent.join(sibling.span)
	}
	return extent
}

// siblingsBefore returns the first few siblings after n that end by an index of page.nodes.
func (p *page) siblingsBefore(n *node, end int) []*node {
	const most = 12
	var siblings []*node
	for sibling := p.next(n); sibling != nil && sibling.to <= end && len(siblings) < most; sibling = p.next(sibling) {
		siblings = append(siblings, sibling)
	}
	return siblings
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
		if givesTitle(heading, c) && (best == nil || heading.level() < best.level()) {
			best = heading
		}
	}
	if best != nil || c.sameLabel < 2 || c.box.letters > maxCardLetters {
		return best
	}
	// A template without headings still sets the title apart.
	title := titledPart(c.box)
	if title != nil && givesTitle(title, c) {
		return title
	}
	for _, child := range c.box.children {
		if child.is(atom.B, atom.Strong, atom.Td) && givesTitle(child, c) {
			return child
		}
	}
	return nil
}

func givesTitle(heading *node, c *card) bool {
	const labels = 80 // the letters of a date, an author and a category above a title
	switch {
	case heading.letters == 0 || isOnlyDate(heading.shortText):
		return false
	case c.anchor.holds(heading):
		return true
	case heading.linkedLetters > 0 || heading.lettersBefore-c.box.lettersBefore > labels:
		return false
	case c.anchor.from < heading.from:
		return !hasLabel(c.anchor) // else the heading is part of the post's text
	}
	isShort := c.isAlone && c.anchor.letters < 20
	repeatsHeading := heading.shortText != "" && strings.Contains(c.anchor.shortText, heading.shortText)
	return !hasLabel(c.anchor) || c.isButton() || isShort || repeatsHeading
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
	// A title may mention a date, but if every link has one, the template put it there.
	lacksDate := func(c *card) bool { return len(c.anchor.within(p.dates)) == 0 || !hasLabel(c.anchor) }
	if len(cards) > 1 && !slices.ContainsFunc(cards, lacksDate) {
		for _, c := range cards {
			c.dates = c.anchor.within(p.dates)
		}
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
