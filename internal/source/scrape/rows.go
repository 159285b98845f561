package scrape

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/rss-ingest/rss-ingest/internal/content/date"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/sets"
)

const (
	minRows     = 3   // with no link to vouch for them, fewer dated lines are no list
	maxRowTitle = 120 // a row has no title, so its first words stand for one
)

// withRows adds to a list of links its rows that have none. A row is a line of news that begins with its date.
// With no links, the page's longest run of rows is the list.
func (p *page) withRows(found list, anchors []*node) list {
	rows := p.bestRows(anchors)
	if eachFollowsALink(rows, anchors) {
		return found
	}
	var unlinked []entry
	repeats := map[string]int{}
	for _, row := range rows {
		found.layout = cmp.Or(found.layout, "rows"+row.box.parent.kind.path())
		if len(row.extent.within(anchors)) == 0 {
			e := p.rowEntry(row)
			repeats[e.body]++
			unlinked = append(unlinked, e)
		}
	}
	nameEntries(unlinked)
	for _, e := range unlinked {
		isFiller := repeats[e.body] > 1 && 2*repeats[e.body] > len(unlinked) // such as "No incidents reported"
		if !isFiller {
			e.link = cmp.Or(e.link, p.address.String()+"#"+textFragment(e))
			found.entries = append(found.entries, e)
		}
	}
	slices.SortFunc(found.entries, func(a, b entry) int { return cmp.Compare(a.place, b.place) })
	return found
}

// eachFollowsALink reports whether what look like rows are only the dates under each link of a list.
func eachFollowsALink(rows []*card, anchors []*node) bool {
	return slices.EqualFunc(rows, anchors, func(row *card, anchor *node) bool { return anchor.from < row.box.from })
}

// bestRows returns the most rows of one kind that hold most of the links, or nil.
func (p *page) bestRows(anchors []*node) []*card {
	const label = 12 // the letters of a category before the date
	var best []*card
	for _, dates := range groupBy(p.rowDates(), kindOf) {
		if len(dates) < max(minRows, len(best)) {
			continue
		}
		rows := slices.DeleteFunc(p.cardsAround(dates, teaserOnly), func(row *card) bool {
			return row.core.lettersBefore-row.box.lettersBefore > label || p.rowTime(row.core).IsZero()
		})
		held := 0
		for _, row := range rows {
			held += len(row.extent.within(anchors))
		}
		// News comes newest first. The comments under a post, and a calendar, go the other way.
		isNews := len(rows) >= minRows && !p.rowTime(rows[0].core).Before(p.rowTime(rows[len(rows)-1].core))
		if isNews && len(rows) > len(best) && 2*held >= len(anchors) {
			best = rows
		}
	}
	return best
}

// rowDates returns the dates of the content, and the longer texts that open with one.
func (p *page) rowDates() []*node {
	var dates []*node
	isDate := sets.Of(p.dates)
	for _, n := range p.nodes {
		isLongOpening := n.isText() && n.letters > maxDateLine && n.lettersBefore == n.parent.lettersBefore
		mayBeRow := n.margin == inContent && len(dates) < maxExamined
		if mayBeRow && (isDate[n] || (isLongOpening && !p.rowTime(n).IsZero())) {
			dates = append(dates, n)
		}
	}
	return dates
}

// rowTime returns the time that one of rowDates stands for, or zero.
func (p *page) rowTime(n *node) time.Time {
	const longest = len("[September 30, 2026]")
	if n.hasDate {
		return n.time()
	}
	opening := strings.TrimSpace(n.source.Data)
	return date.Find(p.withPlainDates(n.source, opening[:min(len(opening), longest)]))
}

// rowEntry leaves the link empty, unless most of the row's words are one.
func (p *page) rowEntry(row *card) entry {
	var omitted *node // a date that shares its text with the news stays
	letters := row.extent.letters
	if isBareDate(row.core) {
		omitted = row.core
		letters -= omitted.letters
	}
	e := entry{published: p.rowTime(row.core), body: p.htmlWithout(row.extent, omitted), place: row.core.from}
	for block := range prose.Blocks("<p>:</p>" + e.body) { // with other text before it, a lone link counts as text
		title := strings.TrimLeft(block.Text, " -–—:|·»")
		if countLetters(title) > 0 {
			e.title = prose.Truncate(title, maxRowTitle)
			break
		}
	}
	for _, anchor := range row.extent.within(p.anchors) {
		if anchor.target != nil && (2*anchor.letters > letters || anchor.heading != nil) {
			e.link = anchor.target.String()
		}
	}
	return e
}

// isBareDate is stricter than isOnlyDate, which takes any two words for a weekday and a month.
func isBareDate(n *node) bool {
	isWord := func(word string) bool { return utf8.RuneCountInString(word) > 2 }
	switch {
	case n.statedDate() != "":
		return true
	case date.ShowsInNumbers(n.shortText):
		return !slices.ContainsFunc(words(n.shortText), isWord)
	}
	return n.isOnlyDate() && !namesVersion(n)
}
