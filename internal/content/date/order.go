package date

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/lazy"
	"github.com/rss-ingest/rss-ingest/internal/sets"
)

// Order gives the places of the parts of a date. The zero Order is an unknown one.
type Order struct{ year, month, day int }

var (
	dayFirst   = Order{day: 0, month: 1, year: 2}
	monthFirst = Order{month: 0, day: 1, year: 2}
	yearFirst  = Order{year: 0, month: 1, day: 2}
)

// read returns zero if three parts are no date in this order. The month is a number or a name.
func (o Order) read(parts []string) time.Time {
	year := parts[o.year]
	if len(year) == 2 {
		year = "20" + year
	}
	month, err := strconv.Atoi(parts[o.month])
	if err != nil {
		month = int(namedMonth(parts[o.month]))
	}
	day, _ := time.Parse("2006-1-2", fmt.Sprintf("%s-%d-%s", year, month, parts[o.day])) // a failure gives zero
	return day
}

// threeNumbers matches what may be a date such as 12.09.26. A version such as 1.2.10 is none, so with dots and a
// short year each number has two digits.
var threeNumbers = lazy.Regexp(`\b(?:\d\d?[-/.]\d\d?[-/.](?:19|20)\d\d|\d\d?/\d\d?/\d\d|\d\d[-.]\d\d[-.]\d\d)\b`)

func (o Order) readNumbers(date string) time.Time {
	return o.read(numberPattern().FindAllString(date, 3))
}

// OrderOf returns the one order that fits the dates in some lines, if there is one. A single date often
// fits several, but a site writes all of them alike.
func OrderOf(lines []string) Order {
	var dates []string
	for _, line := range lines {
		dates = append(dates, threeNumbers().FindAllString(line, 1)...)
	}
	return orderOf(dates)
}

func orderOf(dates []string) Order {
	// The best orders read the most dates. Of those, the ones that give the fewest years have the year at the
	// right end, since a list has fewer years than days.
	var best []Order
	mostRead, fewestYears := 0, 0
	for _, order := range []Order{dayFirst, monthFirst, yearFirst} {
		var days []time.Time
		for _, date := range dates {
			if day := order.readNumbers(date); !day.IsZero() {
				days = append(days, day)
			}
		}
		years := len(sets.DistinctBy(days, time.Time.Year))
		switch cmp.Or(cmp.Compare(len(days), mostRead), cmp.Compare(fewestYears, years)) {
		case 1:
			best = []Order{order}
			mostRead, fewestYears = len(days), years
		case 0:
			best = append(best, order)
		}
	}
	// Where dates have dots, the day comes first unless it cannot.
	hasDots := slices.Equal(best, []Order{dayFirst, monthFirst}) && strings.Contains(dates[0], ".")
	if len(best) == 1 || hasDots {
		return best[0]
	}
	return Order{}
}

// Respell rewrites the dates of three numbers in a text as 2026-12-09, if the order is known.
func (o Order) Respell(text string) string {
	if o == (Order{}) {
		return text
	}
	return threeNumbers().ReplaceAllStringFunc(text, func(date string) string {
		day := o.readNumbers(date)
		if day.IsZero() {
			return date
		}
		return day.Format(time.DateOnly)
	})
}
