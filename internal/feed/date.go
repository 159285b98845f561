package feed

import (
	"html"
	"strings"
	"time"

	"github.com/mmcdole/gofeed/rss"
)

// ParseDate returns a UTC time, or zero for no date or a placeholder such as year 1 or 1970.
func ParseDate(raw string) time.Time {
	if raw == "" {
		return time.Time{}
	}
	date, err := time.Parse(time.RFC3339, raw)
	if err != nil {
		plain := withNumericZone(withoutWeekday(raw))
		if date, err = time.Parse("2 Jan 2006 15:04:05 -0700", plain); err != nil {
			date = unusualDate(plain, withNumericZone(raw), raw)
		}
	}
	if date = date.UTC(); date.Year() < 1900 || date.Year() > 9000 || date.Unix() == 0 {
		return time.Time{}
	}
	return date
}

// withoutWeekday drops "Fri, " and its kin in any language; it adds nothing and is often wrong.
func withoutWeekday(date string) string {
	if day, rest, found := strings.Cut(date, ","); found && !strings.ContainsAny(day, "0123456789") {
		return strings.TrimSpace(rest)
	}
	return date
}

// withNumericZone writes a closing zone as +hhmm. gofeed would read most zone names as UTC.
func withNumericZone(date string) string {
	last := strings.LastIndexByte(date, ' ') + 1
	zone := date[last:]
	if offset, known := zoneOffsets[zone]; known && !strings.Contains(date, "+") {
		return date[:last] + offset
	}
	if zone = strings.TrimPrefix(zone, "GMT"); last > 0 && strings.IndexAny(zone, "+-") == 0 {
		return date[:last] + strings.Replace(zone, ":", "", 1)
	}
	return date
}

// Where a name is ambiguous, RFC 822 wins (CST), then the larger population (IST).
var zoneOffsets = map[string]string{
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

// unusualDate tries gofeed's many layouts, which it offers only through a document.
func unusualDate(spellings ...string) time.Time {
	for _, spelling := range spellings {
		document := "<rss><channel><pubDate>" + html.EscapeString(spelling) + "</pubDate></channel></rss>"
		if channel, err := (&rss.Parser{}).Parse(strings.NewReader(document)); err == nil && channel.PubDateParsed != nil {
			return *channel.PubDateParsed
		}
	}
	return time.Time{}
}
