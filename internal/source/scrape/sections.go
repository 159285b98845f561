package scrape

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/lazy"
)

var (
	version       = lazy.Regexp(`(?i)\d+\.\d+|\b(?:v|version |release |build )\d+`)
	chapterNumber = lazy.Regexp(`^\d+(?:\.\d+)+\.? +\pL`)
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
		if heading.margin != inContent || heading.letters == 0 || p.isHeadline(heading) {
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

// isHeadline reports whether a heading is a link to its own page. A version that leads to another site is not:
// changelogs link each one to its commits.
func (p *page) isHeadline(heading *node) bool {
	anchor := heading.anchor
	for _, inside := range heading.within(p.anchors) {
		if 2*inside.letters > heading.letters {
			anchor = inside
		}
	}
	if anchor == nil {
		return false
	}
	c := p.newCard(anchor)
	return c != nil && (p.isLocal(c.target) || !p.namesVersion(heading))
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
		if (!hasVersion && len(s.dates) == 0) || strings.Contains(strings.ToLower(text), "unreleased") {
			continue
		}
		if !hasVersion && !showsDate(text) && namesPeriod(s.dates[0]) {
			continue // a job in a career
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
	isSure := len(entries) > 1 || (len(entries) == 1 && len(entries[0].dates) > 0 && p.isRelease(entries[0].heading))
	if !isSure || 2*len(entries) < len(sections) || (2*chapters > len(entries) && ascends(entries)) {
		return nil, 0
	}
	return entries, score
}

// namesPeriod reports whether a date has a year but no day, as "May 2019 to June 2021" has.
func namesPeriod(date *node) bool {
	return monthAndYearPattern().MatchString(date.shortText) && date.date().IsZero()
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
	for i, s := range sections {
		dates := s.extent.within(p.dates)
		nearEnd := s.heading.lettersBefore + s.heading.letters + firstLines
		if len(dates) > 0 && (dates[0].statedDate() != "" || dates[0].lettersBefore <= nearEnd) {
			sections[i].dates = dates[:1]
		}
	}
	last := sections[len(sections)-1]
	if len(last.dates) > 0 || len(sections) == 1 {
		return
	}
	for i, date := range p.leadingDates(boxes) {
		// A date in a heading makes that heading the entry, and those under it its parts.
		if len(boxes[i].within(p.dates)) == 0 && date.heading == nil {
			sections[i].dates = []*node{date}
		}
	}
}

// outweighs reports whether a page is a list of links although it has headings like a changelog's. That is so when
// the links are headlines of the same site, and the headings are those headlines, their dates, or part of one post.
func (g *group) outweighs(sections []section) bool {
	headlines := 0
	enclosed := 0
	headings := make([]*node, len(sections))
	for i, s := range sections {
		headings[i] = s.heading
	}
	for _, c := range g.cards {
		const teaser = 600 // a button under more text than this is no "Read more"
		isHeadline := c.heading != nil && (c.heading.linkedLetters > 0 || c.extent.letters < teaser || isPermalink(c))
		if isHeadline || (len(c.dates) > 0 && c.anchor.letters > 20 && 2*c.anchor.letters > c.box.letters) {
			headlines++
		}
		if (c.heading != nil && c.heading.linkedLetters > 0) || namesTitle(c.anchor) || namesTitle(c.anchor.parent) {
			enclosed += len(c.box.within(headings))
		}
	}
	if 2*enclosed > len(sections) && (g.isLocal || len(g.cards) < len(sections)) {
		return true
	}
	return g.isLocal && 2*headlines > len(g.cards) && 5*len(g.cards) >= 4*len(sections)
}

// isPermalink reports whether a link under a heading leads to that very post: it says so, its text is only a date or
// a sign, or its address repeats the heading.
func isPermalink(c *card) bool {
	label := strings.ToLower(c.anchor.shortText + c.anchor.attribute("rel"))
	if strings.Contains(label, "permalink") || strings.Contains(label, "bookmark") || !hasLabel(c.anchor) {
		return true
	}
	title := strings.Join(words(c.heading.shortText), "")
	return len(title) > len("version") && strings.Contains(strings.Join(words(c.target.Path), ""), title)
}
