package scrape

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html/atom"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
)

// A teaser takes no further paragraph once it has so many letters, or so many nodes have been looked at.
const (
	maxTeaser      = 1500
	maxTeaserNodes = 1000
)

// linkList turns a group of links into entries.
func (p *page) linkList(g *group) list {
	if len(g.cards) == 0 {
		return list{}
	}
	found := list{layout: g.kind.path()}
	for _, c := range g.cards[:min(len(g.cards), MaxItems+1)] {
		if !leadsToList(c) || len(c.dates) > 0 {
			found.entries = append(found.entries, p.entryOf(c))
		}
	}
	return found
}

func (p *page) entryOf(c *card) entry {
	source := titleSource(c)
	title := titleText(source)
	if full := prose.Clean(c.anchor.attribute("title")); title == "" || isCutFrom(title, full) {
		title = full
	}
	return entry{
		name:      c.key,
		title:     cmp.Or(title, prose.Clean(c.anchor.attribute("aria-label"))),
		link:      c.target.String(),
		published: published(c),
		body:      p.teaser(c.extent, source),
	}
}

// published prefers the date in a card's address to a much later one on the page, which is the date of an edit.
func published(c *card) time.Time {
	shown := firstDate(c.dates)
	inAddress := dateIn(c.target.Path)
	if shown.IsZero() || (!inAddress.IsZero() && shown.Sub(inAddress) > 48*time.Hour) {
		return inAddress
	}
	return shown
}

// isCutFrom reports whether a page shortened the title to fit its column.
func isCutFrom(title, full string) bool {
	start := strings.TrimRight(title, ".… ")
	return start != title && len(full) > len(start) && strings.HasPrefix(full, start)
}

// titleSource returns the node that holds a card's title.
func titleSource(c *card) *node {
	switch {
	case c.heading != nil && !c.heading.holds(c.anchor):
		return c.heading
	case c.heading != nil && c.anchor.letters == 0:
		return c.heading
	}
	return cmp.Or(titledPart(c.anchor), mainPart(c.anchor))
}

// namesTitle reports whether the markup calls a node a title.
func namesTitle(n *node) bool {
	names := words(n.attribute("class") + " " + n.attribute("itemprop"))
	return slices.Contains(names, "title") || slices.Contains(names, "headline") || n.hasClass("p-name")
}

// titledPart returns the first node below n that the markup calls a title, or nil.
func titledPart(n *node) *node {
	for _, child := range n.children {
		if child.isText() || child.letters == 0 {
			continue
		}
		if found := titledPart(child); found != nil {
			return found
		}
		if namesTitle(child) {
			return child
		}
	}
	return nil
}

// mainPart picks the title from a link that wraps a whole card: the first part that is more than a date or a label.
func mainPart(n *node) *node {
	var parts []*node
	for _, child := range n.children {
		if child.isText() && child.letters > 0 && !n.hasBlocks {
			return n // one line of text
		}
		if child.letters > 0 && !isOnlyDate(child.shortText) {
			parts = append(parts, child)
		}
	}
	if len(parts) == 0 {
		return n
	}
	for _, part := range parts {
		if part.letters > maxLabel {
			return mainPart(part)
		}
	}
	return mainPart(slices.MaxFunc(parts, func(a, b *node) int { return cmp.Compare(a.letters, b.letters) }))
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
		isDate := isPart && showsDate(child.shortText) && isOnlyDate(child.shortText)
		if !isSign && !isDate {
			if child.is(atom.Span) && namesTitle(child) {
				kept.WriteByte(' ') // a stylesheet sets it apart from the label before it
			}
			kept.WriteString(child.html())
		}
	}
	return strings.Trim(cmp.Or(prose.Text(kept.String()), n.shortText), " -–—|·»")
}

// teaser returns the paragraphs of a span as HTML. It leaves out the title, and the lines of dates, authors, tags and
// counters, which change while the item stays the same.
func (p *page) teaser(s span, title *node) string {
	var out strings.Builder
	letters := 0
	for i := s.from; i < min(s.to, s.from+maxTeaserNodes) && letters < maxTeaser; {
		n := p.nodes[i]
		switch {
		case n.holds(title) && n != title, n.hasBlocks && n.margin <= title.margin && !n.is(atom.Footer):
			i++ // look inside
			continue
		case n != title && p.isParagraph(n, title):
			out.WriteString(paragraphHTML(n))
			letters += n.letters
		}
		i = n.to
	}
	return out.String()
}

func (p *page) isParagraph(n, title *node) bool {
	const sentence = 30
	own := n.letters - n.linkedLetters
	if n.anchor != nil && n.anchor != n {
		own = n.letters // the whole card is one link
	}
	switch {
	case n.hasBlocks || n.margin > title.margin || 2*own < n.letters:
		return false
	case len(n.within(p.dates)) > 0 && n.letters < 2*maxDateLine:
		return false
	}
	for _, word := range words(n.attribute("class") + " " + n.parent.attribute("class")) {
		if word == "meta" || word == "byline" || word == "author" || word == "tags" {
			return false
		}
	}
	return own >= sentence || (n.is(atom.P) && own >= sentence/3)
}

func paragraphHTML(n *node) string {
	if n.is(atom.P, atom.Pre) {
		return n.html()
	}
	if n.isText() {
		return "<p>" + strings.TrimLeft(n.html(), " \t\n-–—:|·") + "</p>"
	}
	var content strings.Builder
	for _, child := range n.children {
		content.WriteString(child.html())
	}
	return "<p>" + content.String() + "</p>"
}
