package scrape

import (
	"slices"
	"strings"
)

const (
	maxCardLetters = 1000 // a box with more is a whole post, and not a card that leads to one
	maxLabel       = 14   // the letters of a category or a badge
)

// isButton reports whether a link says what others of its group say, as "Read more" does.
func (c *card) isButton() bool { return c.sameLabel > 1 && c.anchor.shortText != "" }

// findPlainHeadlines gives a heading to the cards whose link is a button, and whose markup sets no title apart.
// It is the first line that is the card's own. A line that other cards have too is a category or an author.
func (p *page) findPlainHeadlines(cards []*card) {
	lines := make([][]*node, len(cards))
	uses := map[string]int{}
	for i, c := range cards {
		if c.heading == nil && c.isButton() && c.box.letters <= maxCardLetters && p.isOnlyLink(c) {
			lines[i] = linesOf(c.box)
		}
		for _, line := range lines[i] {
			uses[line.shortText]++
		}
	}
	for i, c := range cards {
		for _, line := range lines[i] {
			isShared := line.shortText != "" && uses[line.shortText] > 1
			if isShared || !givesTitle(line, c) {
				continue
			}
			// A short line gives way to the next, unless that is a sentence of the teaser.
			if c.heading == nil || (c.heading.letters <= maxLabel && !isSentence(line)) {
				c.heading = line
			}
		}
	}
}

// isOnlyLink reports whether no other link of a card could be its title.
func (p *page) isOnlyLink(c *card) bool {
	return !slices.ContainsFunc(c.box.within(p.anchors), func(anchor *node) bool {
		other := p.newCard(anchor)
		return anchor != c.anchor && hasLabel(anchor) && other != nil && !leadsToList(other)
	})
}

// linesOf returns the parts of a box that have words and no blocks, in reading order.
func linesOf(box *node) []*node {
	var lines []*node
	for _, child := range box.children {
		switch {
		case child.hasBlocks:
			lines = append(lines, linesOf(child)...)
		case hasLabel(child):
			lines = append(lines, child)
		}
	}
	return lines
}

func isSentence(line *node) bool {
	return line.shortText == "" || strings.TrimRight(line.shortText, ".…。") != line.shortText
}
