package scrape

import (
	"cmp"
	"fmt"

	"github.com/andybalholm/cascadia"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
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

	var anchors []*node
	for _, match := range matches {
		if anchor := p.linkOf(match); anchor != nil && anchor.target != nil {
			anchors = append(anchors, anchor)
		}
	}
	pages := len(groupBy(anchors, func(anchor *node) string { return anchor.target.key }))
	found := list{layout: selector}
	if pages == 0 || (2*pages < len(matches) && matches[0].anchor == nil) {
		found.entries = p.unlinkedEntries(matches)
		return found, nil
	}
	for _, c := range p.linkCards(anchors) {
		e := p.linkEntry(c)
		e.title = cmp.Or(e.title, prose.Text(c.box.html()))
		found.entries = append(found.entries, e)
	}
	return found, nil
}

// linkOf returns the link that an element stands for: the one in its heading, else the one with the most text.
// It returns nil if there is none, or if the element only mentions its links in passing, as a changelog's entry does.
func (p *page) linkOf(element *node) *node {
	if element.anchor != nil {
		return element.anchor
	}
	var best *node
	bestWeight := 0.0
	for _, anchor := range element.within(p.anchors) {
		if anchor.target == nil || (anchor.heading == nil && liesInProse(anchor)) {
			continue
		}
		weight := float64(1 + min(anchor.letters, 100))
		if anchor.heading != nil || len(anchor.within(p.headings)) > 0 || isTitled(anchor) || isTitled(anchor.parent) {
			weight = 1000
		}
		if anchor.target.isList {
			weight /= 100
		}
		if weight > bestWeight {
			best = anchor
			bestWeight = weight
		}
	}
	return best
}

// unlinkedEntries reads matches that lead nowhere: headings with the text under them, or boxes with their own.
func (p *page) unlinkedEntries(matches []*node) []entry {
	sections := p.sections(matches)
	for _, c := range sections {
		if c.core.hasBlocks {
			c.title = cmp.Or(c.core.within(p.headings)...)
			if c.title == nil || c.title.letters == 0 {
				c.title = cmp.Or(titledPart(c.core), cmp.Or(linesOf(c.core)...), c.core)
			}
			c.extent = c.core.span
		}
	}
	return p.sectionEntries(sections)
}
