package scrape

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/lazy"
	"github.com/rss-ingest/rss-ingest/internal/sets"
)

var (
	version       = lazy.Regexp(`(?i)\d+\.\d+|\b(?:v|version |release |build )\d+`)
	chapterNumber = lazy.Regexp(`^\d+(?:\.\d+)+\.? +\pL`)
	monthAndYear  = lazy.Regexp(`\pL\.?,? (?:19|20)\d\d`)
)

// changelog returns the cards of a page whose entries are headings with a version or a date, or nil.
func (p *page) changelog() []*card {
	headings := slices.DeleteFunc(slices.Clone(p.headings), func(heading *node) bool {
		return heading.margin != inContent || heading.letters == 0 || p.isHeadline(heading)
	})
	var best []*card
	bestScore := 0
	for _, alike := range groupBy(headings, kindOf) {
		releases, score := releasesAmong(p.sections(alike))
		if score > bestScore {
			best = releases
			bestScore = score
		}
	}
	if len(best) == 0 || !namesVersion(best[len(best)-1].title) {
		return best
	}
	return p.withOtherLevels(coresOf(best))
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
	return anchor != nil && anchor.target != nil && (anchor.target.isLocal || !namesVersion(heading))
}

// withOtherLevels adds the versions that have a heading of another size, as patch releases often do.
func (p *page) withOtherLevels(found []*node) []*card {
	own := sets.Of(found)
	headings := slices.DeleteFunc(slices.Clone(p.headings), func(heading *node) bool {
		isPeer := heading.kind.parent == found[0].kind.parent && isRelease(heading)
		return !own[heading] && !isPeer
	})
	// A heading such as "2.0" with nothing under it but "2.0.1" and "2.0.0" is no entry itself.
	return slices.DeleteFunc(p.sections(headings), func(c *card) bool {
		return !own[c.title] && c.extent.letters == c.title.letters
	})
}

func namesVersion(heading *node) bool { return version().MatchString(heading.shortText) }

// isRelease reports whether a heading is a version and little else, unlike "Upgrading from 1.2".
func isRelease(heading *node) bool {
	at := version().FindStringIndex(heading.shortText)
	return at != nil && at[0] <= len("Version ") && !chapterNumber().MatchString(heading.shortText)
}

// releasesAmong returns the sections that name a version or have a date, if they are most of those given.
// The score is higher the more of them there are, and the surer each is.
func releasesAmong(sections []*card) (releases []*card, score int) {
	releases = slices.DeleteFunc(slices.Clone(sections), func(c *card) bool { return !isEntry(c) })
	isSure := len(releases) > 1 || (len(releases) == 1 && releases[0].date != nil && isRelease(releases[0].title))
	if !isSure || 2*len(releases) < len(sections) || isManual(releases) {
		return nil, 0
	}
	named := count(releases, func(c *card) bool { return namesVersion(c.title) || c.title.hasDate })
	return releases, len(releases) + 2*named
}

// isEntry reports whether a section could be one of a changelog.
func isEntry(c *card) bool {
	switch {
	case strings.Contains(strings.ToLower(c.title.shortText), "unreleased"):
		return false
	case namesVersion(c.title):
		return true
	case c.date == nil:
		return false
	}
	// A job in a career has a period such as "May 2019 to June 2021". A month of an archive has mostly links.
	isJob := !c.title.hasDate && monthAndYear().MatchString(c.date.shortText) && c.date.time().IsZero()
	isArchive := 2*(c.extent.linkedLetters-c.title.linkedLetters) > c.extent.letters-c.title.letters
	return !isJob && !isArchive
}

// isManual tells the numbered parts of a manual from releases, which are listed newest first.
func isManual(sections []*card) bool {
	chapters := count(sections, func(c *card) bool {
		return c.date == nil && chapterNumber().MatchString(c.title.shortText)
	})
	first := version().FindString(sections[0].title.shortText)
	last := version().FindString(sections[len(sections)-1].title.shortText)
	return 2*chapters > len(sections) && cmp.Or(cmp.Compare(len(first), len(last)), cmp.Compare(first, last)) <= 0
}

// outweighs reports whether a page is a list of links although it has headings like a changelog's. That is so when
// the links are headlines of the same site, and the headings are those headlines, their dates, or part of one post.
func (g *group) outweighs(headings []*node) bool {
	enclosed := 0
	for _, c := range g.cards {
		if (c.title != nil && c.title.linkedLetters > 0) || isTitled(c.core) || isTitled(c.core.parent) {
			enclosed += len(c.box.within(headings))
		}
	}
	if 2*enclosed > len(headings) && (g.isLocal || len(g.cards) < len(headings)) {
		return true
	}
	return g.isLocal && 2*count(g.cards, leadsToOwnPage) > len(g.cards) && 5*len(g.cards) >= 4*len(headings)
}

// leadsToOwnPage reports whether a card's link is that of the item itself, and not one that its text mentions.
func leadsToOwnPage(c *card) bool {
	const teaser = 600 // a button under more text than this is no "Read more"
	anchor := c.core
	isMostOfCard := c.date != nil && anchor.letters > 20 && 2*anchor.letters > c.box.letters
	if isMostOfCard || c.title == nil {
		return isMostOfCard
	}
	label := strings.ToLower(anchor.shortText + anchor.attribute("rel"))
	isPermalink := strings.Contains(label, "permalink") || strings.Contains(label, "bookmark") || !anchor.hasWords()
	title := strings.Join(words(c.title.shortText), "")
	isInAddress := len(title) > len("version") && strings.Contains(strings.Join(words(anchor.target.Path), ""), title)
	return c.title.linkedLetters > 0 || c.extent.letters < teaser || isPermalink || isInAddress
}
