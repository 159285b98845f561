package scrape

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
)

const (
	minRows     = 3   // with no link to vouch for them, fewer dated lines are no list
	maxRowTitle = 120 // a row has no title, so its first words stand for one
)

// row is a line of a news list that begins with its date. It need not link anywhere.
type row struct {
	box       *node
	extent    span
	date      *node
	published time.Time
}

// withRows adds to a list of links its rows that have none. With no links, the page's longest run of rows is the list.
func (p *page) withRows(linked list, cards []*card) list {
	rows := p.bestRows(cards)
	if len(rows) == 0 {
		return linked
	}
	var unlinked []entry
	var places []int // of each in linked.entries
	anchors := anchorsOf(cards)
	repeats := map[string]int{}
	for _, r := range rows {
		if len(r.extent.within(anchors)) == 0 {
			e := p.rowEntry(r)
			repeats[e.body]++
			unlinked = append(unlinked, e)
			places = append(places, min(countBefore(anchors, r.extent.from), len(linked.entries)))
		}
	}
	nameEntries(unlinked)

	whole := list{layout: cmp.Or(linked.layout, "rows"+rows[0].box.parent.kind.path())}
	copied := 0
	for i, e := range unlinked {
		if 2*repeats[e.body] > len(unlinked) && repeats[e.body] > 1 {
			continue // a filler, such as "No incidents reported"
		}
		e.link = cmp.Or(e.link, p.address.String()+"#"+textFragment(e))
		whole.entries = append(whole.entries, linked.entries[copied:places[i]]...)
		whole.entries = append(whole.entries, e)
		copied = places[i]
	}
	whole.entries = append(whole.entries, linked.entries[copied:]...)
	return whole
}

// bestRows returns the most rows of one kind that hold most of the cards, or nil.
func (p *page) bestRows(cards []*card) []row {
	var kinds []*kind
	byKind := map[*kind][]*node{}
	for _, date := range p.rowDates() {
		k := cmp.Or(date.kind, date.parent.kind)
		if byKind[k] == nil {
			kinds = append(kinds, k)
		}
		byKind[k] = append(byKind[k], date)
	}
	anchors := anchorsOf(cards)
	var best []row
	for _, k := range kinds {
		if len(byKind[k]) < max(minRows, len(best)) {
			continue
		}
		rows := p.rowsOf(byKind[k])
		held := 0
		for _, r := range rows {
			held += len(r.extent.within(anchors))
		}
		// News comes newest first. The comments under a post, and a calendar, go the other way.
		isNews := len(rows) >= minRows && !rows[0].published.Before(rows[len(rows)-1].published)
		if isNews && len(rows) > len(best) && 2*held >= len(cards) {
			best = rows
		}
	}
	return best
}

// rowDates returns the dates of the content, and the longer texts that open with one.
func (p *page) rowDates() []*node {
	dates := slices.Clone(p.dates)
	for _, n := range p.nodes {
		isOpening := n.isText() && n.shortText == "" && n.letters > 0 && n.lettersBefore == n.parent.lettersBefore
		if isOpening && len(dates) < maxExamined && !p.openingDate(n).IsZero() {
			dates = append(dates, n)
		}
	}
	slices.SortFunc(dates, inReadingOrder)
	return slices.DeleteFunc(dates, func(n *node) bool { return n.margin != inContent })
}

func (p *page) openingDate(text *node) time.Time {
	const longest = len("[September 30, 2026]")
	opening := strings.TrimSpace(text.source.Data)
	return dateIn(p.withPlainDates(text, opening[:min(len(opening), longest)]))
}

func (p *page) rowsOf(dates []*node) []row {
	const label = 12 // the letters of a category before the date
	boxes := boxesOf(dates)
	var rows []row
	for i, date := range dates {
		r := row{box: boxes[i], extent: p.extent(boxes, i), date: date, published: date.date()}
		if r.published.IsZero() && date.isText() {
			r.published = p.openingDate(date)
		}
		if !r.published.IsZero() && date.lettersBefore-r.box.lettersBefore <= label {
			rows = append(rows, r)
		}
	}
	return rows
}

// rowEntry leaves the link empty, unless most of the row's words are one.
func (p *page) rowEntry(r row) entry {
	omitted := r.date
	letters := r.extent.letters - r.date.letters
	if r.date.statedDate() == "" && !isBareDate(r.date.shortText) {
		omitted = nil // the date shares its text with the news
		letters = r.extent.letters
	}
	e := entry{published: r.published, body: p.htmlWithout(r.extent, omitted)}
	for block := range prose.Blocks("<p>:</p>" + e.body) { // with other text before it, a lone link counts as text
		title := strings.TrimLeft(block.Text, " -–—:|·»")
		if countLetters(title) > 0 {
			e.title = prose.Truncate(title, maxRowTitle)
			break
		}
	}
	for _, anchor := range r.extent.within(p.anchors) {
		c := p.newCard(anchor)
		if c != nil && (2*anchor.letters > letters || anchor.heading != nil) {
			e.link = c.target.String()
		}
	}
	return e
}

// isBareDate is stricter than isOnlyDate, which takes any two words for a weekday and a month.
func isBareDate(text string) bool {
	if yearFirstPattern().MatchString(text) || yearLastPattern().MatchString(text) {
		return !slices.ContainsFunc(words(text), func(word string) bool { return utf8.RuneCountInString(word) > 2 })
	}
	return isOnlyDate(text) && !version().MatchString(text)
}

func anchorsOf(cards []*card) []*node {
	anchors := make([]*node, len(cards))
	for i, c := range cards {
		anchors[i] = c.anchor
	}
	return anchors
}
