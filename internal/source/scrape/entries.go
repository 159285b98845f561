package scrape

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"

	"golang.org/x/net/html/atom"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
)

// sections turns headings into entries, each linked to its place on the page.
func (p *page) sections(sections []section) list {
	entries := make([]entry, len(sections))
	sharing := map[string]int{}
	for i, s := range sections {
		entries[i] = entry{
			title:     titleText(s.heading),
			published: cmp.Or(firstDate(s.dates), dateIn(s.heading.shortText)),
			body:      p.htmlWithout(s.extent, s.heading),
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
	return list{entries: entries, layout: "headings" + sections[0].heading.parent.kind.path()}
}

// nameEntries tells apart entries that have no page of their own. A name must not depend on the entry's place in the
// list, so those with one title are numbered from the oldest, at the bottom.
func nameEntries(entries []entry) {
	counts := map[string]int{}
	for i, e := range slices.Backward(entries) {
		name := e.title
		if !e.published.IsZero() && !version().MatchString(name) && dateIn(name).IsZero() {
			name += " " + e.published.Format(time.DateOnly)
		}
		counts[name]++
		if counts[name] > 1 {
			name = fmt.Sprintf("%s %d", name, counts[name])
		}
		entries[i].name = name
	}
}

// idOf returns the id that a section's own title gave it, or "". Generators number the headings that they cannot
// name, as in "id7", and such an id passes to another entry when one is added.
func (p *page) idOf(s section, title string) string {
	keep := func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}
	const nodesAfter = 3 // the link beside a heading may carry the id
	wanted := strings.Map(keep, cmp.Or(version().FindString(title), title))
	wanted = wanted[:min(len(wanted), 12)]
	for _, n := range p.nodes[s.extent.from:min(s.heading.to+nodesAfter, s.extent.to)] {
		id := cmp.Or(n.attribute("id"), n.attribute("name"))
		plain := strings.Map(keep, id)
		if id != "" && plain != "id"+wanted && strings.Contains(plain, wanted) {
			return (&url.URL{Fragment: id}).EscapedFragment()
		}
	}
	return ""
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
		isDateLine := omitted != nil && len(n.within(p.dates)) > 0 && isOnlyDate(n.shortText)
		if n != omitted && !isDateLine {
			out.WriteString(n.html())
		}
		i = n.to
	}
	return strings.TrimSpace(out.String())
}
