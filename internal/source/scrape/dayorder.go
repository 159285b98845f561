package scrape

import (
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/lazy"
	"github.com/rss-ingest/rss-ingest/internal/sets"
)

// numericDate matches three numbers that may be a date. A version such as 1.2.10 is none, so with dots and a short
// year each has two digits.
var numericDate = lazy.Regexp(`\b(?:\d\d?[-/.]\d\d?[-/.](?:19|20)\d\d|\d\d?/\d\d?/\d\d|\d\d[-.]\d\d[-.]\d\d)\b`)

// dayOrder gives the places of the parts of a date such as 12.09.26.
type dayOrder struct{ year, month, day int }

var (
	dayFirst   = dayOrder{day: 0, month: 1, year: 2}
	monthFirst = dayOrder{month: 0, day: 1, year: 2}
	yearFirst  = dayOrder{year: 0, month: 1, day: 2}
)

func partsOf(date string) []string {
	return strings.FieldsFunc(date, func(r rune) bool { return r < '0' || r > '9' })
}

// read returns zero if the numbers are no date in this order.
func (o dayOrder) read(date string) time.Time {
	parts := partsOf(date)
	year := parts[o.year]
	if len(year) == 2 {
		year = "20" + year
	}
	return calendarDay(year, parts[o.month], parts[o.day])
}

// settleDayOrder returns the one order that fits all the numeric dates of a page, or false. A single date often
// fits several, but a site writes all of them alike.
func settleDayOrder(root *html.Node) (dayOrder, bool) {
	var dates []string
	for n := range root.Descendants() {
		if mayHoldNumericDate(n) && len(dates) < maxExamined {
			dates = append(dates, numericDate().FindAllString(n.Data[:min(len(n.Data), 2*maxDateLine)], 1)...)
		}
	}
	orders := []dayOrder{dayFirst, monthFirst, yearFirst}
	dates = slices.DeleteFunc(dates, func(date string) bool {
		return !slices.ContainsFunc(orders, func(o dayOrder) bool { return !o.read(date).IsZero() })
	})
	orders = slices.DeleteFunc(orders, func(o dayOrder) bool {
		return slices.ContainsFunc(dates, func(date string) bool { return o.read(date).IsZero() })
	})
	// A list has fewer years than days, which tells at which end a short year stands.
	fewest := len(dates)
	for _, o := range orders {
		fewest = min(fewest, countYears(dates, o))
	}
	orders = slices.DeleteFunc(orders, func(o dayOrder) bool { return countYears(dates, o) > fewest })
	switch {
	case len(dates) == 0:
		return dayOrder{}, false
	case len(orders) == 1:
		return orders[0], true
	}
	// Where dates have dots, the day comes first unless it cannot.
	return dayFirst, slices.Equal(orders, []dayOrder{dayFirst, monthFirst}) && strings.Contains(dates[0], ".")
}

func countYears(dates []string, order dayOrder) int {
	return len(sets.DistinctBy(dates, func(date string) string { return partsOf(date)[order.year] }))
}

// mayHoldNumericDate leaves out the text of headings and links, where such numbers are more often a version.
func mayHoldNumericDate(n *html.Node) bool {
	if n.Type != html.TextNode || n.Parent.DataAtom == atom.A || prose.IsHeading(n.Parent.DataAtom) {
		return false
	}
	return text.HasDigit(n.Data)
}

// withPlainDates rewrites the numeric dates in some of a text node's words as 2026-12-09, if their order is known.
func (p *page) withPlainDates(n *node, words string) string {
	if !p.knowsDayOrder || !mayHoldNumericDate(n.source) {
		return words
	}
	return numericDate().ReplaceAllStringFunc(words, func(date string) string {
		day := p.dayOrder.read(date)
		if day.IsZero() {
			return date
		}
		return day.Format(time.DateOnly)
	})
}
