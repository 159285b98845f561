package scrape

import (
	"cmp"
	"net/url"
	"strings"
	"unicode"

	"github.com/rss-ingest/rss-ingest/internal/content/date"
)

// sections returns a card for each of some headings, with the date on its first lines or just above it.
func (p *page) sections(headings []*node) []*card {
	const firstLines = 60 // letters after the heading
	cards := p.cardsAround(headings, wholeSection)
	for _, c := range cards {
		c.title = c.core
		first := cmp.Or(c.extent.within(p.dates)...)
		nearEnd := c.title.lettersBefore + c.title.letters + firstLines
		if first != nil && (first.statedDate() != "" || first.lettersBefore <= nearEnd) {
			c.date = first
		}
	}
	for i, leading := range p.leadingDates(cards) {
		// A date in a heading makes that heading the entry, and those under it its parts.
		if len(cards) > 1 && !cards[i].box.hasDate && leading.heading == nil {
			cards[i].date = leading
		}
	}
	return cards
}

// sectionEntries turns sections into entries, each linked to its place on the page.
func (p *page) sectionEntries(sections []*card) []entry {
	entries := make([]entry, len(sections))
	sharing := map[string]int{}
	for i, c := range sections {
		entries[i] = entry{
			title:     titleText(c.title),
			published: cmp.Or(c.date.time(), date.Find(c.title.shortText)),
			body:      p.htmlWithout(c.extent, c.title),
		}
		sharing[entries[i].title]++
	}
	nameEntries(entries)
	for i, e := range entries {
		fragment := p.idOf(sections[i], e.title)
		if fragment == "" || sharing[e.title] > 1 {
			fragment = textFragment(e)
		}
		entries[i].link = p.address.String() + "#" + fragment
	}
	return entries
}

// idOf returns the id that a section's own title gave it, or "". Generators number the headings that they cannot
// name, as in "id7", and such an id passes to another entry when one is added.
func (p *page) idOf(c *card, title string) string {
	keep := func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}
	const nodesAfter = 3 // the link beside a heading may carry the id
	wanted := strings.Map(keep, cmp.Or(version().FindString(title), title))
	wanted = wanted[:min(len(wanted), 12)]
	for _, n := range p.nodes[c.extent.from:min(c.title.to+nodesAfter, c.extent.to)] {
		id := cmp.Or(n.attribute("id"), n.attribute("name"))
		plain := strings.Map(keep, id)
		if id != "" && plain != "id"+wanted && strings.Contains(plain, wanted) {
			return (&url.URL{Fragment: id}).EscapedFragment()
		}
	}
	return ""
}
