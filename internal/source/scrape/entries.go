package scrape

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html/atom"

	"github.com/rss-ingest/rss-ingest/internal/content/date"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
)

// A teaser takes no further paragraph once it has so many letters, or so many nodes have been looked at.
const (
	maxTeaser      = 1500
	maxTeaserNodes = 1000
)

// linkEntry turns the card of a link into an entry.
func (p *page) linkEntry(c *card) entry {
	source := titleOf(c)
	title := titleText(source)
	// A page may shorten a title to fit its column, and give the whole one as a tip.
	start := strings.TrimRight(title, ".… ")
	tip := prose.Clean(c.core.attribute("title"))
	if title == "" || (start != title && len(tip) > len(start) && strings.HasPrefix(tip, start)) {
		title = tip
	}
	// A date on the page that is much later than the one in the address is that of an edit.
	published := c.date.time()
	inAddress := date.Find(c.core.target.Path)
	if published.IsZero() || (!inAddress.IsZero() && published.Sub(inAddress) > 48*time.Hour) {
		published = inAddress
	}
	return entry{
		name:      c.core.target.key,
		title:     cmp.Or(title, prose.Clean(c.core.attribute("aria-label"))),
		link:      c.core.target.String(),
		published: published,
		body:      p.teaser(c.extent, source),
		place:     c.core.from,
	}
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
		case n != title && isParagraph(n, title):
			out.WriteString(paragraphHTML(n))
			letters += n.letters
		}
		i = n.to
	}
	return out.String()
}

func isParagraph(n, title *node) bool {
	const sentence = 30
	own := n.letters - n.linkedLetters
	if n.anchor != nil && n.anchor != n {
		own = n.letters // the whole card is one link
	}
	isByline := func(n *node) bool { return n.isNamed("meta", "byline", "author", "tags") }
	isDateLine := n.hasDate && n.letters < 2*maxDateLine
	if n.hasBlocks || n.margin > title.margin || 2*own < n.letters || isDateLine || isByline(n) || isByline(n.parent) {
		return false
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

// nameEntries tells apart entries that have no page of their own. A name must not depend on the entry's place in the
// list, so those with one title are numbered from the oldest, at the bottom.
func nameEntries(entries []entry) {
	counts := map[string]int{}
	for i, e := range slices.Backward(entries) {
		name := e.title
		if !e.published.IsZero() && !version().MatchString(name) && date.Find(name).IsZero() {
			name += " " + e.published.Format(time.DateOnly)
		}
		counts[name]++
		if counts[name] > 1 {
			name = fmt.Sprintf("%s %d", name, counts[name])
		}
		entries[i].name = name
	}
}

// textFragment returns a fragment that has a browser scroll to an entry's title. It differs for each entry, or they
// would be taken for copies of one story.
func textFragment(e entry) string {
	escape := func(text string) string {
		return strings.NewReplacer("+", "%20", "-", "%2D").Replace(url.QueryEscape(text))
	}
	fragment := ":~:text=" + escape(strings.TrimSuffix(prose.Truncate(e.title, 120), "…"))
	rest := strings.TrimSpace(strings.TrimPrefix(e.name, e.title))
	if rest != "" {
		fragment += "&text=" + escape(rest)
	}
	return fragment
}

// htmlWithout returns the markup of a span, apart from one node in it, which may be nil.
func (p *page) htmlWithout(s span, omitted *node) string {
	var out strings.Builder
	for i := s.from; i < s.to; {
		n := p.nodes[i]
		if n != omitted && ((omitted != nil && n.holds(omitted)) || n.is(atom.Td, atom.Tr)) {
			out.WriteByte(' ')
			i++
			continue
		}
		// "3 days ago" would make the text differ on every visit.
		isDateLine := omitted != nil && n.hasDate && n.isOnlyDate()
		if n != omitted && !isDateLine {
			out.WriteString(n.html())
		}
		i = n.to
	}
	return strings.TrimSpace(out.String())
}
