// Package date reads dates as people and programs write them, in many languages.
package date

import (
	"cmp"
	"html"
	"strings"
	"sync"
	"time"

	"github.com/itlightning/dateparse"
	"github.com/mmcdole/gofeed/rss"

	"github.com/rss-ingest/rss-ingest/internal/lazy"
)

// Parse reads a value that is meant to be a date. It returns a UTC time, or zero
// for no date or a placeholder such as year 1 or 1970.
func Parse(written string) time.Time {
	if written == "" {
		return time.Time{}
	}
	date := readDate(written).UTC()
	isEpoch := date.Sub(time.Unix(0, 0)).Abs() < 24*time.Hour
	if date.Year() < 1900 || date.Year() > 9000 || isEpoch {
		return time.Time{}
	}
	return date
}

// readDate tries the cheapest ways first. Nearly every feed uses one of the first two layouts.
func readDate(written string) time.Time {
	if date, err := time.Parse(time.RFC3339, written); err == nil {
		return date
	}
	plain := withNumericZone(withoutWeekday(written))
	if date, err := time.Parse("2 Jan 2006 15:04:05 -0700", plain); err == nil {
		return date
	}
	if dottedPattern().MatchString(plain) { // with dots the day comes first, but the libraries try the month first
		plain = cmp.Or(inNumbers(plain), plain)
	}
	if date := unusualDate(plain); !date.IsZero() {
		return date
	}
	return unusualDate(inNumbers(plain))
}

// withoutWeekday drops "Fri, " and its kin in any language; it adds nothing and is often wrong.
func withoutWeekday(date string) string {
	if day, rest, found := strings.Cut(date, ","); found && !strings.ContainsAny(day, "0123456789") {
		return strings.TrimSpace(rest)
	}
	return date
}

// withNumericZone writes a closing zone as +hhmm. gofeed would read most zone names, and "GMT+8", as UTC.
func withNumericZone(date string) string {
	date, _, _ = strings.Cut(date, " (") // a comment, as in "+0900 (JST)"
	last := strings.LastIndexByte(date, ' ')
	if last <= 0 {
		return date
	}
	before, zone := date[:last], date[last+1:]
	if offset, known := zoneOffsets()[zone]; known {
		if strings.Contains(before, " +") { // as in "+0900 JST"
			return before
		}
		return before + " " + offset
	}
	offset := strings.TrimPrefix(strings.TrimPrefix(zone, "GMT"), "UTC")
	offset = strings.Replace(offset, ":", "", 1)
	if strings.IndexAny(offset, "+-") != 0 || len(offset) < 2 || len(offset) > 5 {
		return date
	}
	if len(offset)%2 == 0 { // one digit for the hour
		offset = offset[:1] + "0" + offset[1:]
	}
	return before + " " + (offset + "00")[:5]
}

// Where a name is ambiguous, RFC 822 wins (CST), then the larger population (IST).
var zoneOffsets = sync.OnceValue(func() map[string]string {
	return map[string]string{
		"GMT": "+0000", "UT": "+0000", "UTC": "+0000", "Z": "+0000", "WET": "+0000",
		"EST": "-0500", "EDT": "-0400", "CST": "-0600", "CDT": "-0500", "MST": "-0700", "MDT": "-0600",
		"PST": "-0800", "PDT": "-0700", "AKST": "-0900", "AKDT": "-0800", "HST": "-1000",
		"AST": "-0400", "ADT": "-0300", "NST": "-0330", "NDT": "-0230", "BRT": "-0300", "ART": "-0300",
		"BST": "+0100", "WEST": "+0100", "CET": "+0100", "CEST": "+0200", "MEZ": "+0100", "MESZ": "+0200",
		"EET": "+0200", "EEST": "+0300", "MSK": "+0300", "TRT": "+0300", "IDT": "+0300",
		"WAT": "+0100", "CAT": "+0200", "SAST": "+0200", "EAT": "+0300", "PKT": "+0500", "IST": "+0530",
		"ICT": "+0700", "WIB": "+0700", "HKT": "+0800", "SGT": "+0800", "PHT": "+0800", "MYT": "+0800",
		"JST": "+0900", "KST": "+0900", "AWST": "+0800", "ACST": "+0930", "ACDT": "+1030",
		"AEST": "+1000", "AEDT": "+1100", "NZST": "+1200", "NZDT": "+1300",
	}
})

// unusualDate tries gofeed's many layouts, which it offers only through a document, and then dateparse's.
func unusualDate(written string) time.Time {
	document := "<rss><channel><pubDate>" + html.EscapeString(written) + "</pubDate></channel></rss>"
	channel, err := (&rss.Parser{}).Parse(strings.NewReader(document))
	if err == nil && channel.PubDateParsed != nil {
		return *channel.PubDateParsed
	}
	date, _ := dateparse.ParseIn(written, time.UTC) // a failure gives the zero time
	return date
}

var (
	clockPattern  = lazy.Regexp(`(?i)(\d{1,2}) ?[:h時时시] ?(\d\d)(:\d\d)?( ?[ap]m\b)?`)
	dottedPattern = lazy.Regexp(`^\d\d?\. ?\d\d?\. ?\d{4}\b`)
	numberPattern = lazy.Regexp(`\d+`)
)

// inNumbers respells a date such as "Mardi, 24 Février, 2026 - 15:42" as "2026/02/24 15:42". It leaves
// out the weekday and words such as "de" and "um", and returns "" unless it finds a day, a month and a year.
func inNumbers(written string) string {
	zone := ""
	if at := len(written) - len(" +0100"); at > 0 && (written[at:at+2] == " +" || written[at:at+2] == " -") {
		zone = written[at:]
		written = written[:at]
	}
	clock := ""
	if parts := clockPattern().FindStringSubmatch(written); parts != nil {
		clock = " " + parts[1] + ":" + parts[2] + parts[3] + strings.ToUpper(parts[4]) + zone
		written = strings.Replace(written, parts[0], " ", 1)
	}
	parts := numberPattern().FindAllString(written, 3)
	switch {
	case len(parts) == 2:
		parts = []string{parts[0], written, parts[1]} // the month is among the words
	case len(parts) < 2, len(parts[0]) != 4 && len(parts[2]) != 4:
		return ""
	}
	day := dayFirst.read(parts)
	if len(parts[0]) == 4 {
		day = yearFirst.read(parts)
	}
	if day.IsZero() {
		return ""
	}
	return day.Format("2006/01/02") + clock
}
