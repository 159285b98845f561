package scrape

import (
	"math"
	"net/url"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/rss-ingest/rss-ingest/internal/lazy"
)

var monthPath = lazy.Regexp(`/(?:19|20)\d\d(?:[-/_]\d\d?)?/?(?:index\.html)?$`)

// judge sets the quality of a group.
func (p *page) judge(g *group) {
	local := 0
	for _, c := range g.cards {
		quality := p.evidence(c) * titleWeight(c) * placeWeight(c)
		if c.heading == nil && c.anchor.shortText != "" {
			quality /= math.Sqrt(float64(c.sameLabel)) // "Edit" and "Share" say the same each time
		}
		if p.isLocal(c.target) {
			local++
		} else {
			quality *= 0.5
		}
		g.quality += quality / float64(len(g.cards))
	}
	g.isLocal = 2*local >= len(g.cards)
	first := g.cards[0]
	isPost := len(first.dates) > 0 && (first.heading != nil || first.box.is(atom.Li))
	if first.isAlone && !isPost {
		g.quality = min(g.quality, minScore*0.9) // not a list by itself, though it may continue one
	}
}

// isLocal reports whether a link stays on the site.
func (p *page) isLocal(target *url.URL) bool {
	return slices.Contains(p.hosts, strings.TrimPrefix(target.Hostname(), "www."))
}

// ownHosts returns the names of the site. It may have another than the one we asked for, and then its first link,
// on the logo or the site's name, leads there.
func (p *page) ownHosts() []string {
	hosts := []string{strings.TrimPrefix(p.address.Hostname(), "www.")}
	const firstLinks = 3
	for _, anchor := range p.anchors[:min(len(p.anchors), firstLinks)] {
		target, err := url.Parse(anchor.attribute("href"))
		if err == nil && target.Host != "" && strings.Trim(target.Path, "/") == "" {
			hosts = append(hosts, strings.TrimPrefix(target.Hostname(), "www."))
		}
	}
	return hosts
}

// evidence adds up the signs that a link leads to a post.
func (p *page) evidence(c *card) float64 {
	total := 0.6
	switch {
	case c.heading != nil && (c.heading.holds(c.anchor) || c.anchor.holds(c.heading)):
		total += 1.2
	case titledPart(c.anchor) != nil || namesTitle(c.anchor) || namesTitle(c.anchor.parent):
		total += 0.9
	case c.heading != nil:
		total += 0.8
	}
	if len(c.dates) > 0 {
		total += 1.6
	}
	if c.anchor.article != nil && c.box.holds(c.anchor.article) {
		total += 0.6
	}
	first := c.box.within(p.anchors)[0]
	if first != c.anchor && first.attribute("href") == c.anchor.attribute("href") {
		total += 0.3 // a picture leads to the same page
	}
	if c.extent.letters-c.extent.linkedLetters > 60 || c.anchor.letters > 120 {
		total += 0.3
	}
	if !dateIn(c.target.Path).IsZero() || strings.Count(path.Base(c.target.Path), "-") >= 2 {
		total += 0.4
	}
	return total
}

// titleWeight is lower for the word or two of a menu.
func titleWeight(c *card) float64 {
	const fullLength = 20
	const allowance = 7 // a short title is believable in a heading or beside a date
	letters := c.anchor.letters
	switch {
	case c.heading != nil:
		letters = c.heading.letters + allowance
	case isOnlyDate(c.anchor.shortText):
		letters = 1
	case len(c.dates) > 0 && letters > 0:
		letters += allowance
	}
	if letters == 0 {
		return 0
	}
	return 0.3 + 0.7*float64(min(letters, fullLength))/fullLength
}

// placeWeight is lower for a link in a margin or a sentence, and for one that leads to another list.
func placeWeight(c *card) float64 {
	weight := 1.0
	switch {
	case c.anchor.margin == inNavigation && len(c.dates) == 0:
		weight = 0.1
	case c.anchor.margin != inContent:
		weight = 0.35
	}
	if leadsToList(c) {
		weight *= 0.15
	}
	if c.anchor.heading == nil && liesInProse(c.anchor) {
		weight *= 0.3
	}
	if c.box == c.anchor && c.heading == nil && len(c.dates) == 0 && !c.anchor.hasBlocks && !c.anchor.parent.hasBreaks {
		weight *= 0.6 // links side by side on one line
	}
	if c.anchor.article != nil && !c.box.holds(c.anchor.article) && c.anchor.article.letters > 3*c.box.letters {
		weight *= 0.7 // it may be something that one post refers to
	}
	return weight
}

// leadsToList reports whether a link leads to a tag's, an author's or a month's page, or further down this list.
func leadsToList(c *card) bool {
	for _, relation := range strings.Fields(c.anchor.attribute("rel")) {
		if slices.Contains([]string{"tag", "category", "author", "next", "prev"}, relation) {
			return true
		}
	}
	segments := strings.Split(strings.Trim(strings.TrimSuffix(c.target.Path, "index.html"), "/"), "/")
	if segments[0] == "" && c.target.RawQuery == "" {
		return c.anchor.heading == nil // a site's front page
	}
	if c.anchor.letters > 0 && !hasLabel(c.anchor) && monthPath().MatchString(c.target.Path) {
		return true
	}
	for _, segment := range segments[max(0, len(segments)-2):] {
		switch strings.TrimSuffix(strings.ToLower(segment), ".html") {
		case "tag", "tags", "category", "categories", "author", "authors", "label":
			return true
		case "page":
			return strings.Trim(segments[len(segments)-1], "0123456789") == ""
		}
	}
	return false
}

// liesInProse reports whether a link is part of a sentence: words come before it on its line, and are no date.
func liesInProse(anchor *node) bool {
	const label = 25 // the letters of a short line's date, number or category
	block := anchor
	for !block.isBlock() && block.depth > 0 {
		block = block.parent
	}
	if block.hasBlocks || block.hasBreaks {
		return false
	}
	return anchor.lettersBefore-block.lettersBefore > label
}
