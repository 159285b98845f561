package scrape

import (
	"cmp"
	"fmt"

	"github.com/andybalholm/cascadia"
)

// maxSelector is far above any selector that a person writes.
const maxSelector = 300

// CheckSelector returns an error for text that is not a CSS selector.
func CheckSelector(selector string) error {
	_, err := compile(selector)
	return err
}

func compile(selector string) (cascadia.Selector, error) {
	if len(selector) > maxSelector {
		return nil, fmt.Errorf("the selector is longer than the limit of %d characters", maxSelector)
	}
	matcher, err := cascadia.Compile(selector)
	if err != nil {
		return nil, fmt.Errorf("%q is not a CSS selector: %w", selector, err)
	}
	return matcher, nil
}

// selected reads each element that a selector matches as an item. It may be the item's box, its link or its heading.
func (p *page) selected(selector string) (list, error) {
	matcher, err := compile(selector)
	if err != nil {
		return list{}, err
	}
	var matches []*node
	for i := 1; i < len(p.nodes); {
		n := p.nodes[i]
		i++
		if !n.isText() && n.letters > 0 && matcher.Match(n.source) {
			matches = append(matches, n)
			i = n.to // an item holds no other
		}
	}
	if len(matches) == 0 {
		return list{}, nil
	}

	var cards []*card
	for _, match := range matches {
		c := p.cardIn(match)
		if c != nil {
			cards = append(cards, c)
		}
	}
	cards = withoutRepeats(cards)
	found := list{layout: selector}
	if (2*len(cards) < len(matches) && matches[0].anchor == nil) || len(cards) == 0 {
		found.entries = p.unlinkedEntries(matches)
		return found, nil
	}
	p.frame(cards)
	for _, c := range cards {
		e := p.entryOf(c)
		e.title = cmp.Or(e.title, c.box.text())
		found.entries = append(found.entries, e)
	}
	return found, nil
}

// cardIn returns the link that an element stands for: the one in its heading, else the one with the most text.
// It returns nil if there is none, or if the element only mentions its links in passing, as a changelog's entry does.
func (p *page) cardIn(element *node) *card {
	if element.anchor != nil {
		return p.newCard(element.anchor)
	}
	var best *card
	bestWeight := 0.0
	for _, anchor := range element.within(p.anchors) {
		c := p.newCard(anchor)
		if c == nil || (anchor.heading == nil && liesInProse(anchor)) {
			continue
		}
		weight := float64(1 + min(anchor.letters, 100))
		isHeadline := anchor.heading != nil || len(anchor.within(p.headings)) > 0
		if isHeadline || namesTitle(anchor) || namesTitle(anchor.parent) {
			weight = 1000
		}
		if leadsToList(c) {
			weight /= 100
		}
		if weight > bestWeight {
			best = c
			bestWeight = weight
		}
	}
	return best
}

// unlinkedEntries reads matches that lead nowhere: headings with the text under them, or boxes with their own.
func (p *page) unlinkedEntries(matches []*node) []entry {
	sections := p.cut(matches)
	for i, match := range matches {
		inside := match.within(p.headings)
		switch {
		case len(inside) > 0 && inside[0] != match && inside[0].letters > 0:
			sections[i].heading = inside[0]
			sections[i].extent = match.span
		case match.hasBlocks:
			sections[i].heading = cmp.Or(titledPart(match), cmp.Or(linesOf(match)...), match)
			sections[i].extent = match.span
		}
	}
	return p.sections(sections).entries
}
