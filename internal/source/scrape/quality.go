package scrape

import (
	"math"
	"path"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/rss-ingest/rss-ingest/internal/content/date"
)

// judge sets the quality of a group.
func (g *group) judge(p *page) {
	for _, c := range g.cards {
		quality := p.evidence(c) * titleWeight(c) * placeWeight(c)
		if c.title == nil && c.core.shortText != "" {
			quality /= math.Sqrt(float64(c.sameText)) // "Edit" and "Share" say the same each time
		}
		if !c.core.target.isLocal {
			quality *= 0.5
		}
		g.quality += quality / float64(len(g.cards))
	}
	g.isLocal = 2*count(g.cards, func(c *card) bool { return c.core.target.isLocal }) >= len(g.cards)
	first := g.cards[0]
	isPost := first.date != nil && (first.title != nil || first.box.is(atom.Li))
	if len(g.cards) == 1 && !isPost {
		g.quality = min(g.quality, minScore*0.9) // not a list by itself, though it may continue one
	}
}

// evidence adds up the signs that a link leads to a post.
func (p *page) evidence(c *card) float64 {
	total := 0.6
	switch {
	case c.title != nil && (c.title.holds(c.core) || c.core.holds(c.title)):
		total += 1.2
	case titledPart(c.core) != nil || isTitled(c.core) || isTitled(c.core.parent):
		total += 0.9
	case c.title != nil:
		total += 0.8
	}
	if c.date != nil {
		total += 1.6
	}
	if c.core.article != nil && c.box.holds(c.core.article) {
		total += 0.6
	}
	first := c.box.within(p.anchors)[0]
	if first != c.core && first.attribute("href") == c.core.attribute("href") {
		total += 0.3 // a picture leads to the same page
	}
	if c.extent.letters-c.extent.linkedLetters > 60 || c.core.letters > 120 {
		total += 0.3
	}
	if !date.Find(c.core.target.Path).IsZero() || strings.Count(path.Base(c.core.target.Path), "-") >= 2 {
		total += 0.4
	}
	return total
}

// titleWeight is lower for the word or two of a menu.
func titleWeight(c *card) float64 {
	const fullLength = 20
	const allowance = 7 // a short title is believable in a heading or beside a date
	letters := c.core.letters
	switch {
	case c.title != nil:
		letters = c.title.letters + allowance
	case c.core.isOnlyDate():
		letters = 1
	case c.date != nil && letters > 0:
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
	case c.core.margin == inNavigation && c.date == nil:
		weight = 0.1
	case c.core.margin != inContent:
		weight = 0.35
	}
	if c.core.target.isList {
		weight *= 0.15
	}
	if c.core.heading == nil && liesInProse(c.core) {
		weight *= 0.3
	}
	if c.box == c.core && c.title == nil && c.date == nil && !c.core.hasBlocks && !c.core.parent.hasBreaks {
		weight *= 0.6 // links side by side on one line
	}
	if c.core.article != nil && !c.box.holds(c.core.article) && c.core.article.letters > 3*c.box.letters {
		weight *= 0.7 // it may be something that one post refers to
	}
	return weight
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
