package scrape

import (
	"cmp"
	"slices"

	"golang.org/x/net/html/atom"
)

// card is the part of a page that is about one item.
type card struct {
	core   *node // what the item was found by: its link, its heading or its date
	box    *node // the largest element that holds this core and no other of the list
	extent span  // the box and what follows it up to the next, since many lists wrap nothing around an item
	title  *node // a heading, or what stands for one; nil where a link's own text is all there is
	date   *node // or nil

	sameText int // the links of its list that have the text of its own, that one included
}

// reach says how much of what follows its box a card takes in.
type reach int

const (
	teaserOnly   reach = iota // a few siblings
	wholeSection              // all that stands under its heading
)

// cardsAround cuts a page into a card for each of some nodes, which are in reading order.
func (p *page) cardsAround(cores []*node, reach reach) []*card {
	depths := make([]int, len(cores)) // of their boxes
	for i := 1; i < len(cores); i++ {
		shared := cores[i]
		for !shared.holds(cores[i-1]) {
			shared = shared.parent
		}
		depths[i] = shared.depth + 1
		depths[i-1] = max(depths[i-1], depths[i])
	}
	if len(cores) == 1 {
		depths[0] = loneBox(cores[0]).depth
	}
	// The only post of some year must not get that whole year as its box.
	usual := slices.Sorted(slices.Values(depths))[len(depths)/2]
	cards := make([]*card, len(cores))
	for i, core := range cores {
		box := core
		for box.depth > max(depths[i], usual) {
			box = box.parent
		}
		cards[i] = &card{core: core, box: box, extent: box.span}
	}
	for i := range cards {
		p.extend(cards, i, reach == wholeSection)
	}
	return cards
}

// loneBox returns the box of a core that has no neighbours to bound it.
func loneBox(core *node) *node {
	switch {
	case core.target == nil:
		return core
	case core.article != nil:
		return core.article
	case core.heading != nil:
		return core.heading.parent
	case core.hasBlocks:
		return core
	}
	return core.parent
}

// extend adds to a card the siblings of its box, up to the next card, a margin, or a heading as large as its own.
func (p *page) extend(cards []*card, i int, isSection bool) {
	const mostSiblings = 12 // of a teaser
	c := cards[i]
	if c.box.is(atom.Li, atom.Article) {
		return
	}
	end := c.box.parent.to
	var expected map[*kind]bool
	if i+1 < len(cards) {
		end = min(end, cards[i+1].box.from)
	} else if !isSection {
		// Nothing bounds the last card, so it takes in only what is like that which the one before it took.
		if i == 0 {
			return
		}
		expected = map[*kind]bool{}
		for at := cards[i-1].box.to; at < cards[i-1].extent.to; at = p.nodes[at].to {
			expected[p.nodes[at].kind] = true
		}
	}
	level := cmp.Or(c.core.level(), c.box.level(), 6)
	for taken := 0; c.extent.to < end && (isSection || taken < mostSiblings); taken++ {
		sibling := p.nodes[c.extent.to]
		inside := sibling.within(p.headings)
		opensSection := len(inside) > 0 && inside[0].level() <= level && (isSection || inside[0] == sibling)
		isUnexpected := expected != nil && !expected[sibling.kind]
		if sibling.to > end || sibling.margin > c.box.margin || opensSection || isUnexpected {
			return
		}
		c.extent = c.extent.join(sibling.span)
	}
}

func coresOf(cards []*card) []*node {
	cores := make([]*node, len(cards))
	for i, c := range cards {
		cores[i] = c.core
	}
	return cores
}
