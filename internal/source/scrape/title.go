package scrape

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
)

const (
	maxCardLetters = 1000 // a box with more is a whole post, and not a card that leads to one
	maxLabel       = 14   // the letters of a category or a badge
)

// findTitles gives a title to each card of a link whose box sets one apart.
func (p *page) findTitles(cards []*card) {
	texts := map[string]int{}
	for _, c := range cards {
		texts[c.core.shortText]++
	}
	for _, c := range cards {
		c.sameText = texts[c.core.shortText]
	}
	for i, heading := range p.headingsAbove(cards) {
		cards[i].title = heading
		cards[i].extent = heading.join(cards[i].extent)
	}
	lines := make([][]*node, len(cards))
	uses := map[string]int{}
	for i, c := range cards {
		c.title = cmp.Or(c.core.heading, p.headingOf(c, len(cards) == 1), c.title)
		// A template without headings still has a title in each card, if its link is only a button.
		if c.title != nil || !c.isButton() || c.box.letters > maxCardLetters || p.hasLinkedTitle(c) {
			continue
		}
		lines[i] = linesOf(c.box)
		if named := titledPart(c.box); named != nil && named.hasWords() {
			lines[i] = []*node{named}
		}
		for _, line := range lines[i] {
			uses[line.shortText]++
		}
	}
	for i, c := range cards {
		// A line that other cards have too is a category or an author.
		own := slices.DeleteFunc(lines[i], func(line *node) bool {
			isShared := len(lines[i]) > 1 && line.shortText != "" && uses[line.shortText] > 1
			return isShared || !c.mayHaveTitle(line)
		})
		c.title = cmp.Or(c.title, headline(own))
	}
}

// isButton reports whether a card's link says nothing, or what others say too, as "Read more" does.
func (c *card) isButton() bool {
	return c.core.letters == 0 || (c.sameText > 1 && c.core.shortText != "")
}

// hasLinkedTitle reports whether another link of a card could be its title, and so stands for it better than a button.
func (p *page) hasLinkedTitle(c *card) bool {
	return slices.ContainsFunc(c.box.within(p.anchors), func(other *node) bool {
		isToPost := other != c.core && other.hasWords() && other.target != nil && !other.target.isList
		return isToPost && (other.letters > maxLabel || other.target.key == c.core.target.key)
	})
}

// headingOf returns the largest heading that a link holds, or stands beside as "Read more" does. It may be nil.
func (p *page) headingOf(c *card, isAlone bool) *node {
	const mostTried, longestButton = 3, 19
	headings := c.box.within(p.headings)
	var best *node
	for _, heading := range headings[:min(len(headings), mostTried)] {
		repeatsHeading := heading.shortText != "" && strings.Contains(c.core.shortText, heading.shortText)
		isButton := c.isButton() || repeatsHeading || (isAlone && c.core.letters <= longestButton)
		isTitle := c.core.holds(heading) || (c.mayHaveTitle(heading) && (isButton || !c.core.hasWords()))
		if isTitle && heading.hasWords() && (best == nil || heading.level() < best.level()) {
			best = heading
		}
	}
	return best
}

// headingsAbove returns a heading for each card, on a page that wraps nothing around a heading, its teaser and its
// button. It returns nil for any other page.
func (p *page) headingsAbove(cards []*card) []*node {
	var headings []*node
	start := cards[0].box.parent.from
	for _, c := range cards {
		before := countBefore(p.headings, c.box.from)
		if before == 0 || !c.isButton() || !c.core.hasWords() {
			return nil
		}
		heading := p.headings[before-1]
		if heading.from < start || heading.linkedLetters > 0 || !heading.hasWords() || isRelease(heading) {
			return nil
		}
		headings = append(headings, heading)
		start = c.box.to
	}
	return headings
}

// mayHaveTitle reports whether a line outside a card's link stands where a title does. One that comes after the words
// of the link is part of the post's text.
func (c *card) mayHaveTitle(line *node) bool {
	const labels = 80 // the letters of a date, an author and a category above a title
	return line.linkedLetters == 0 && line.lettersBefore-c.box.lettersBefore <= labels &&
		(line.from < c.core.from || !c.core.hasWords())
}

// linesOf returns the parts of a box that have words and stand on their own, in reading order.
func linesOf(box *node) []*node {
	var lines []*node
	for _, child := range box.children {
		switch {
		case child.hasBlocks:
			lines = append(lines, linesOf(child)...)
		case child.hasWords():
			lines = append(lines, child)
		}
	}
	return lines
}

// headline picks the title from a card's lines, or returns nil. It is the first that is more than a label, unless
// that is a sentence of the teaser and a short title stands before it.
func headline(lines []*node) *node {
	var longestLabel *node
	for _, line := range lines {
		switch {
		case line.letters > maxLabel && longestLabel != nil && endsSentence(line):
			return longestLabel
		case line.letters > maxLabel:
			return line
		case longestLabel == nil || line.letters > longestLabel.letters:
			longestLabel = line
		}
	}
	return longestLabel
}

func endsSentence(line *node) bool {
	text := strings.TrimRight(prose.Text(line.html()), `"”’)`)
	return strings.TrimRight(text, ".…。") != text
}

// titleOf returns the node that holds the title of a link's card.
func titleOf(c *card) *node {
	anchor := c.core
	if c.title != nil && (!c.title.holds(anchor) || anchor.letters == 0) {
		return c.title
	}
	if named := titledPart(anchor); named != nil {
		return named
	}
	// A link that wraps a whole card has several parts, perhaps in a wrapper.
	isWords := func(n *node) bool { return n.isText() && n.letters > 0 }
	part := anchor
	for part.hasBlocks || !slices.ContainsFunc(part.children, isWords) {
		inner := headline(linesOf(part))
		if inner == nil {
			break
		}
		part = inner
	}
	return part
}

// isTitled reports whether the markup calls a node a title.
func isTitled(n *node) bool { return n.isNamed("title", "headline") || n.hasClass("p-name") }

// titledPart returns the first node below n that the markup calls a title, or nil.
func titledPart(n *node) *node {
	for _, child := range n.children {
		if child.isText() || child.letters == 0 {
			continue
		}
		if found := titledPart(child); found != nil {
			return found
		}
		if isTitled(child) {
			return child
		}
	}
	return nil
}

// titleText returns the text of a node without the date or the "¶" link that stands in an element of its own.
func titleText(n *node) string {
	if n.isText() {
		return prose.Clean(n.source.Data)
	}
	var kept strings.Builder
	for _, child := range n.children {
		isSign := child.letters == 0 && child.is(atom.A, atom.Button)
		isPart := !child.isText() && child.letters < n.letters
		isDate := isPart && child.hasDate && child.isOnlyDate()
		if !isSign && !isDate {
			if child.is(atom.Span) && isTitled(child) {
				kept.WriteByte(' ') // a stylesheet sets it apart from the label before it
			}
			kept.WriteString(child.html())
		}
	}
	return strings.Trim(cmp.Or(prose.Text(kept.String()), n.shortText), " -–—|·»")
}
