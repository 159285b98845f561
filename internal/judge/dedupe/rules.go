package dedupe

import (
	"time"

	"github.com/rss-ingest/rss-ingest/internal/judge/facts"
)

// How far apart in time two copies may be.
const (
	seriesWindow = time.Minute    // episodes of a series may be an hour apart
	repostWindow = 12 * time.Hour // less than the gap between daily posts
	newsWindow   = 72 * time.Hour // less than the gap between weekly posts
)

func sameStory(a, b *entry, threshold float64) bool {
	switch {
	case a.Feed != b.Feed && a.page == b.page && a.hasOwnPage():
		// Editors retitle a link freely, but a "latest release" page outlives each version.
		return a.title.exact == b.title.exact || !editionsConflict(a.title.plain, b.title.plain)
	case a.Feed != b.Feed && sameSiteAndName(a, b):
		return true
	case a.Feed == b.Feed && a.document == b.document && a.page != b.page: // anchors on one changelog
		return false
	}
	return areCopies(a, b, threshold) && !facts.Clash(a.title.plain, b.title.plain)
}

// editionsConflict reports whether two titles name different versions or different dates.
func editionsConflict(a, b string) bool {
	return facts.ReadEdition(a, "").Differs(facts.ReadEdition(b, "")) || facts.DatesDiffer(a, b)
}

// areCopies goes by titles, texts and times, for two items whose links do not settle it.
func areCopies(a, b *entry, threshold float64) bool {
	switch {
	case !a.title.resembles(&b.title, threshold) && !similarBody(a, b, threshold):
		return false
	case a.titleIs().generic && a.bothDated(b) && a.Published.YearDay() != b.Published.YearDay():
		return false
	case (a.series || b.series) && (!a.bothDated(b) || !a.within(seriesWindow, b)):
		return false
	case a.title.exact == b.title.exact && a.page != 0 && a.page == b.page && a.TextSum == b.TextSum:
		return a.within(repostWindow, b)
	case a.titleIs().blank, b.titleIs().blank, a.onForge && b.onForge && a.page != b.page:
		return false
	case a.Feed == b.Feed:
		return isRepost(a, b, threshold)
	}
	return isSyndicated(a, b, threshold)
}

// sameSiteAndName is true of two items that point to one home page under one title, such as a product's name.
func sameSiteAndName(a, b *entry) bool {
	return a.page == b.page && a.homePage && !a.sharedPage && a.title.exact == b.title.exact && len(a.title.words) > 0
}

// isRepost asks for more than a title, because one feed's titles often follow a template.
func isRepost(a, b *entry, threshold float64) bool {
	if !a.title.restates(&b.title, threshold) || !a.within(repostWindow, b) {
		return false
	}
	if sameBody(a, b, threshold) {
		return a.titleIs().distinctive || a.bothDated(b)
	}
	if a.page == b.page && a.hasOwnPage() {
		return true
	}
	return titlesSuffice(a, b) && a.title.exact == b.title.exact && a.TextSum == b.TextSum
}

func isSyndicated(a, b *entry, threshold float64) bool {
	if a.title.exact == b.title.exact && sameBody(a, b, threshold) {
		return a.titleIs().distinctive || a.within(newsWindow, b)
	}
	if !a.within(newsWindow, b) {
		return false
	}
	if similarBody(a, b, threshold) {
		return true
	}
	return titlesSuffice(a, b) && !sameTitleByChance(a, b)
}

// titlesSuffice reports whether matching titles need no body to back them.
// Short ones recur by chance: "Elevated API error rates".
func titlesSuffice(a, b *entry) bool {
	sameLink := a.page != 0 && a.page == b.page
	bothLong := a.titleIs().long && b.titleIs().long
	return a.titleIs().distinctive && b.titleIs().distinctive && (sameLink || bothLong)
}

func sameBody(a, b *entry, threshold float64) bool {
	return (a.TextSum == b.TextSum && a.hasOwnBody()) || similarBody(a, b, threshold)
}

func similarBody(a, b *entry, threshold float64) bool {
	return len(a.body.words) > 0 && !a.boilerplate && !b.boilerplate && a.body.resembles(&b.body, threshold)
}
