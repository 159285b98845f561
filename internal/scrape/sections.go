package scrape

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"golang.org/x/net/html/atom"

	"github.com/rss-ingest/rss-ingest/internal/prose"
)

var (
	version = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\d+\.\d+|\b(?:v|version |release |build )\d+`)
	})
	chapterNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\d+(?:\.\d+)+\.? +\pL`) })
)

// section is a heading with the text under it.
type section struct {
	heading *node
	extent  span
	dates   []*node // those on its first lines, or just above it
}

// changelogHeadings returns the sections of a page whose entries are headings with a version or a date, or nil.
func (p *page) changelogHeadings() []section {
	var kinds []*kind
	byKind := map[*kind][]*node{}
	for _, heading := range p.headings {
		if heading.margin != inContent || heading.letters == 0 || heading.anchor != nil && p.newCard(heading.anchor) != nil {
			continue
		}
		if byKind[heading.kind] == nil {
			kinds = append(kinds, heading.kind)
		}
		byKind[heading.kind] = append(byKind[heading.kind], heading)
	}
	var best []section
	bestScore := 0.0
	for _, k := range kinds {
		entries, score := p.changelogEntries(p.cut(byKind[k]))
		if score > bestScore {
			best = entries
			bestScore = score
		}
	}
	return p.withOtherLevels(best)
}

// withOtherLevels adds the versions that have a heading of another size, as patch releases often do.
func (p *page) withOtherLevels(sections []section) []section {
	if len(sections) == 0 || !p.namesVersion(sections[len(sections)-1].heading) {
		return sections
	}
	model := sections[0].heading
	var headings []*node
	own := map[*node]bool{}
	for _, s := range sections {
		own[s.heading] = true
	}
	for _, heading := range p.headings {
		isPeer := heading.kind.parent == model.kind.parent && p.isRelease(heading)
		if own[heading] || isPeer {
			headings = append(headings, heading)
		}
	}
	// A heading such as "2.0" with nothing under it but "2.0.1" and "2.0.0" is no entry itself.
	return slices.DeleteFunc(p.cut(headings), func(s section) bool {
		return !own[s.heading] && s.extent.letters == s.heading.letters
	})
}

func (p *page) namesVersion(heading *node) bool { return version().MatchString(heading.shortText) }

// isRelease reports whether a heading is a version and little else, unlike "Upgrading from 1.2".
func (p *page) isRelease(heading *node) bool {
	at := version().FindStringIndex(heading.shortText)
	return at != nil && at[0] <= len("Version ") && !chapterNumber().MatchString(heading.shortText)
}

// changelogEntries returns the sections that name a version or have a date, if they are most of those given.
// The score is higher the more of them there are, and the surer each is.
func (p *page) changelogEntries(sections []section) ([]section, float64) {
	var entries []section
	score := 0.0
	chapters := 0
	for _, s := range sections {
		text := s.heading.shortText
		hasVersion := p.namesVersion(s.heading)
		if !hasVersion && len(s.dates) == 0 || strings.Contains(strings.ToLower(text), "unreleased") {
			continue
		}
		if s.extent.letters > s.heading.letters && isMostlyLinks(s) && !hasVersion {
			continue // a month of an archive
		}
		if len(s.dates) == 0 && chapterNumber().MatchString(text) {
			chapters++
		}
		entries = append(entries, s)
		score++
		if hasVersion || showsDate(text) {
			score += 2
		}
	}
	isSure := len(entries) > 1 || len(entries) == 1 && len(entries[0].dates) > 0 && p.isRelease(entries[0].heading)
	if !isSure || 2*len(entries) < len(sections) || 2*chapters > len(entries) && ascends(entries) {
		return nil, 0
	}
	return entries, score
}

func isMostlyLinks(s section) bool {
	return 2*(s.extent.linkedLetters-s.heading.linkedLetters) > s.extent.letters-s.heading.letters
}

// ascends tells the numbered parts of a manual from releases, which are listed newest first.
func ascends(sections []section) bool {
	number := func(s section) string { return version().FindString(s.heading.shortText) }
	first := number(sections[0])
	last := number(sections[len(sections)-1])
	return cmp.Or(cmp.Compare(len(first), len(last)), cmp.Compare(first, last)) <= 0
}

// cut gives each heading the text up to the next one of its size, or the end of the element that wraps the entry.
func (p *page) cut(headings []*node) []section {
	sections := make([]section, len(headings))
	boxes := boxesOf(headings)
	for i, heading := range headings {
		box := boxes[i]
		if len(headings) == 1 {
			box = heading
		}
		extent := box.span
		for sibling := p.next(box); sibling != nil; sibling = p.next(sibling) {
			reachesNext := i+1 < len(headings) && sibling.to > boxes[i+1].from
			if reachesNext || sibling.margin > heading.margin || p.opensSection(sibling, heading.level()) {
				break
			}
			extent = extent.join(sibling.span)
		}
		sections[i] = section{heading: heading, extent: extent}
	}
	p.dateSections(sections, boxes)
	return sections
}

func (p *page) opensSection(n *node, level int) bool {
	inside := n.within(p.headings)
	return len(inside) > 0 && inside[0].level() <= cmp.Or(level, 6)
}

func (p *page) dateSections(sections []section, boxes []*node) {
	const firstLines = 60 // letters after the heading
	dated := 0
	for i, s := range sections {
		dates := s.extent.within(p.dates)
		switch {
		case len(dates) == 0:
		case dates[0].statedDate() != "" || dates[0].lettersBefore <= s.heading.lettersBefore+s.heading.letters+firstLines:
			sections[i].dates = dates[:1]
			dated++
		}
	}
	last := sections[len(sections)-1]
	if len(last.dates) > 0 || len(sections) == 1 {
		return
	}
	for i, date := range p.leadingDates(boxes) {
		if len(boxes[i].within(p.dates)) == 0 {
			sections[i].dates = []*node{date}
		}
	}
}

// outweighs reports whether a page is a list of links although it has headings like a changelog's. That is so when
// the links are headlines of the same site, and the headings are those headlines, their dates, or part of one post.
func (g *group) outweighs(sections []section) bool {
	headlines := 0
	for _, c := range g.cards {
		if c.heading != nil || len(c.dates) > 0 && c.anchor.letters > 20 && 2*c.anchor.letters > c.box.letters {
			headlines++
		}
		if len(g.cards) > 1 && c.box.holds(sections[0].heading) && c.box.holds(sections[len(sections)-1].heading) {
			return true
		}
	}
	return g.isLocal && 2*headlines > len(g.cards) && 5*len(g.cards) >= 4*len(sections)
}

// sections turns headings into entries, each linked to its place on the page.
func (p *page) sections(sections []section) list {
	found := list{layout: "headings" + sections[0].heading.kind.path()}
	for _, s := range sections {
		found.entries = append(found.entries, p.sectionEntry(s))
	}
	nameEntries(found.entries)
	return found
}

func (p *page) sectionEntry(s section) entry {
	title := titleText(s.heading)
	return entry{
		title:     title,
		link:      p.address.String() + "#" + p.fragment(s, title),
		published: cmp.Or(firstDate(s.dates), dateIn(s.heading.shortText)),
		body:      p.htmlWithout(s.extent, s.heading),
	}
}

// nameEntries tells apart entries that have no page of their own. A name must not depend on the entry's place in the
// list, so those with one title are numbered from the oldest, at the bottom.
func nameEntries(entries []entry) {
	counts := map[string]int{}
	for i, e := range slices.Backward(entries) {
		name := e.title
		if !e.published.IsZero() && !version().MatchString(name) {
			name += " " + e.published.Format(time.DateOnly)
		}
		counts[name]++
		if counts[name] > 1 {
			name = fmt.Sprintf("%s %d", name, counts[name])
		}
		entries[i].name = name
	}
}

// fragment returns what makes a browser scroll to a section. Generators number the headings that they cannot name,
// as in "id7", and such an id passes to another entry when one is added. Then the title itself serves.
func (p *page) fragment(s section, title string) string {
	keep := func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}
	wanted := strings.Map(keep, cmp.Or(version().FindString(title), prose.Truncate(title, 8)))
	wanted = strings.TrimPrefix(wanted, "v")
	for _, n := range p.nodes[s.extent.from:s.heading.to] {
		id := cmp.Or(n.attribute("id"), n.attribute("name"))
		isNumbered := len(strings.TrimRight(id, "0123456789-_")) <= len("section") && len(wanted) < 2
		if id != "" && !isNumbered && strings.Contains(strings.Map(keep, id), wanted) {
			return (&url.URL{Fragment: id}).EscapedFragment()
		}
	}
	text := strings.TrimSuffix(prose.Truncate(title, 80), "…")
	return ":~:text=" + strings.NewReplacer("+", "%20", "-", "%2D").Replace(url.QueryEscape(text))
}

// htmlWithout returns the markup of a span, apart from one node in it.
func (p *page) htmlWithout(s span, omitted *node) string {
	var out strings.Builder
	for i := s.from; i < s.to; {
		n := p.nodes[i]
		if n != omitted && (n.holds(omitted) || n.is(atom.Td, atom.Tr)) {
			i++
			continue
		}
		// "3 days ago" would make the text differ on every visit.
		isDateLine := len(n.within(p.dates)) > 0 && isOnlyDate(n.shortText)
		if n != omitted && !isDateLine {
			out.WriteString(n.html())
		}
		i = n.to
	}
	return strings.TrimSpace(out.String())
}
