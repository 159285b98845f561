package scrape

import (
	"cmp"
	"strings"
	"time"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/rss-ingest/rss-ingest/internal/content/date"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/content/text"
)

// maxDateLine is the most letters in a line such as "Posted on Monday, 2 March 2026 by Ada in News".
// A date in longer text is one that the text speaks of.
const maxDateLine = 70

// noteDate adds n to the dates, of which those from datesBefore on lie inside it.
func (p *page) noteDate(n *node, datesBefore int) {
	switch {
	case n.statedDate() != "":
		p.dates = append(p.dates[:datesBefore], n)
	case len(p.dates) == datesBefore && text.HasDigit(n.shortText) && p.dateLinesTried < maxExamined:
		p.dateLinesTried++
		if date.Shows(n.shortText) {
			p.dates = append(p.dates, n)
		}
	}
}

// dayOrderOf returns the order in which a page writes dates such as 12.09.26.
func dayOrderOf(root *html.Node) date.Order {
	var lines []string
	for n := range root.Descendants() {
		if mayHoldNumericDate(n) && len(lines) < maxExamined {
			lines = append(lines, n.Data[:min(len(n.Data), 2*maxDateLine)])
		}
	}
	return date.OrderOf(lines)
}

// withPlainDates rewrites such dates in some of a node's words as 2026-12-09.
func (p *page) withPlainDates(n *html.Node, words string) string {
	if !mayHoldNumericDate(n) {
		return words
	}
	return p.dayOrder.Respell(words)
}

// mayHoldNumericDate leaves out the text of headings and links, where such numbers are more often a version.
func mayHoldNumericDate(n *html.Node) bool {
	return n.Type == html.TextNode && n.Parent.DataAtom != atom.A && !prose.IsHeading(n.Parent.DataAtom) &&
		text.HasDigit(n.Data)
}

// isOnlyDate reports whether a node says little besides a date or a number.
func (n *node) isOnlyDate() bool {
	const weekdayAndMonth = 2
	if !n.hasDate {
		return n.shortText != "" && strings.Trim(n.shortText, "0123456789") == ""
	}
	count := 0
	for _, word := range words(n.shortText) {
		if len(word) > 2 && strings.Trim(word, "年月日년월일") != "" {
			count += 1 + countLetters(word)/12
		}
	}
	return count <= weekdayAndMonth && date.Shows(n.shortText)
}

// statedDate returns the date that an element gives to programs, or "".
func (n *node) statedDate() string {
	switch {
	case n.is(atom.Time):
		return n.attribute("datetime")
	case strings.Contains(n.attribute("itemprop"), "datePublished"):
		return cmp.Or(n.attribute("datetime"), n.attribute("content"))
	case n.is(atom.Abbr) && n.hasClass("published"):
		return n.attribute("title")
	}
	return ""
}

// time returns the time that one of page.dates stands for. It is zero for a vague date, and for nil.
func (n *node) time() time.Time {
	if n == nil {
		return time.Time{}
	}
	stated := n.statedDate()
	if date.Find(stated).IsZero() && !strings.Contains(stated, "T") {
		return date.Find(n.shortText)
	}
	return cmp.Or(date.Parse(stated), date.Find(stated), date.Find(n.shortText))
}

// firstDate returns the first of some dates, or nil. It prefers one that fixes a day and is not that of an edit.
func firstDate(dates []*node) *node {
	const mostTried = 5
	var edit *node
	for _, n := range dates[:min(len(dates), mostTried)] {
		switch {
		case n.time().IsZero():
		case n.isNamed("updated", "modified") && !n.isNamed("published"):
			edit = cmp.Or(edit, n)
		default:
			return n
		}
	}
	return cmp.Or(edit, cmp.Or(dates...))
}

// leadingDates returns for each card the date that stands before it, on a page that puts dates outside its items:
// in a definition list, say, or as a heading over each day's posts. It returns nil for any other page.
func (p *page) leadingDates(cards []*card) []*node {
	const nearby = 40 // letters between a date and the item that it belongs to
	if cards[len(cards)-1].date != nil {
		return nil // no card follows that date
	}
	leading := make([]*node, len(cards))
	own := 0 // cards that have a date of their own directly before them
	for i, c := range cards {
		before := countBefore(p.dates, c.box.from)
		if before == 0 {
			return nil
		}
		shown := p.dates[before-1]
		isNear := c.box.lettersBefore-shown.lettersBefore-shown.letters <= nearby
		switch {
		case i == 0 && !isNear:
			return nil
		case i == 0 || (isNear && shown.from >= cards[i-1].box.to):
			leading[i] = shown
			own++
		default:
			leading[i] = leading[i-1]
		}
	}
	if own < min(2, len(cards)) {
		return nil // one line above the whole list, such as "Last updated"
	}
	return leading
}
