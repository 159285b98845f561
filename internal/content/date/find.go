package date

import (
	"regexp"
	"strings"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/lazy"
)

const (
	yearSyntax   = `((?:19|20)\d\d)`
	daySyntax    = `(\d\d?)(?:st|nd|rd|th|er|\.|º)?`
	monthSyntax  = `(\pL{3,12})\.?`
	englishMonth = `(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)` +
		`(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?`
)

var (
	yearFirstNumbers = lazy.Regexp(`(?:^|\D)` + yearSyntax + ` ?[-/.年년 ] ?(\d\d?) ?[-/.月월 ] ?(\d\d?)(?:\D|$)`)
	yearLastNumbers  = lazy.Regexp(`\b(\d\d?)[-/.] ?(\d\d?)[-/.] ?` + yearSyntax + `\b`)
	vague            = lazy.Regexp(`(?i)\b` + englishMonth + `\.?,? \d|\d ` + englishMonth + `\b|\d ?\pL+ ago\b|` +
		`^\d\d[-/]\d\d$|\d ?月 ?\d|\d ?年 ?\d|^` + yearSyntax + `[-/.]\d\d$`)
)

// spellings are the ways to write a day that leave no doubt of their order.
var spellings = []struct {
	pattern func() *regexp.Regexp
	order   Order
}{
	{yearFirstNumbers, yearFirst},
	{lazy.Regexp(monthSyntax + ` ` + daySyntax + `(?:, ?| )` + yearSyntax + `\b`), monthFirst},
	{lazy.Regexp(`\b` + daySyntax + `[ -](?:de |of )?` + monthSyntax + `,?[ -](?:de )?` + yearSyntax + `\b`), dayFirst},
	{lazy.Regexp(yearSyntax + `[ -]` + monthSyntax + `[ -]` + daySyntax + `\b`), yearFirst},
}

// Find returns the day that a line of text names, or zero. It never guesses a year, or whether 3/4 is in March.
func Find(line string) time.Time {
	if !strings.Contains(line, "20") && !strings.Contains(line, "19") {
		return time.Time{}
	}
	for _, spelling := range spellings {
		if match := spelling.pattern().FindStringSubmatch(line); match != nil {
			if day := spelling.order.read(match[1:]); !day.IsZero() {
				return day
			}
		}
	}
	match := yearLastNumbers().FindStringSubmatch(line)
	if match == nil {
		return time.Time{}
	}
	order := orderOf(match[:1])
	if match[1] == match[2] {
		order = dayFirst // either will do
	}
	if order == (Order{}) {
		return time.Time{}
	}
	return order.read(match[1:])
}

// Shows reports whether a line holds a date, even one such as "Mar 3" or "2 days ago" that fixes no day.
func Shows(line string) bool {
	return text.HasDigit(line) && (ShowsInNumbers(line) || vague().MatchString(line) || !Find(line).IsZero())
}

// ShowsInNumbers reports whether a line holds a date whose month is a number.
func ShowsInNumbers(line string) bool {
	return yearFirstNumbers().MatchString(line) || yearLastNumbers().MatchString(line)
}
