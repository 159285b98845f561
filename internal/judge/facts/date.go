package facts

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/lazy"
	"github.com/rss-ingest/rss-ingest/internal/sets"
)

var (
	monthNames = strings.Fields(`january february march april may june
		july august september october november december`)
	weekdayNames = strings.Fields("sunday monday tuesday wednesday thursday friday saturday")
)

// placeIn returns the index of the name that a folded word is, whole or shortened, or -1.
func placeIn(names []string, word string) int {
	isShortened := len(word) == len("jan") || word == "sept"
	return slices.IndexFunc(names, func(name string) bool {
		return name == word || (isShortened && strings.HasPrefix(name, word))
	})
}

// IsCalendarWord reports whether a folded word is the English name of a month or a weekday.
func IsCalendarWord(word string) bool {
	return placeIn(monthNames, word) >= 0 || placeIn(weekdayNames, word) >= 0
}

// Weekdays returns the days that an English text names in full.
func Weekdays(plain string) []time.Weekday {
	var days []time.Weekday
	folded := strings.ToLower(plain)
	for day, name := range weekdayNames {
		if strings.Contains(folded, name) {
			days = append(days, time.Weekday(day))
		}
	}
	return days
}

// Date is a day or a month that a text names. A part that it does not give is 0.
type Date struct {
	Written          string
	Year, Month, Day int
	// IsAmbiguous says that the day and the month may be the other way round, as in 3/4/2027.
	IsAmbiguous bool
}

const (
	monthSyntax = `(?P<month>Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|` +
		`Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b`
	daySyntax  = `(?P<day>3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?`
	yearSyntax = `(?P<year>(?:19|20)\d\d)\b`
)

var datePattern = lazy.Regexp(strings.Join([]string{
	`\b` + yearSyntax + `[-/.](?P<month>1[0-2]|0?[1-9])[-/.]` + daySyntax + `\b`,
	`\b` + yearSyntax + `-(?P<month>1[0-2]|0[1-9])\b`,
	`(?P<month>1[0-2]|0?[1-9])[月월] ?` + daySyntax + `[日号일]`,
	`\b` + daySyntax + `(?P<either>[./])(?P<month>\d\d?)[./]` + yearSyntax,
	`\b` + monthSyntax + `\.? (?:the )?` + daySyntax + `\b(?:,? ` + yearSyntax + `)?`,
	`\b` + daySyntax + `\.? (?:of )?` + monthSyntax + `(?:,? ` + yearSyntax + `)?`,
}, "|"))

// Dates returns the calendar dates of a text, and the text without them.
func Dates(plain string) (dates []Date, rest string) {
	plain = normalize(plain)
	if !strings.ContainsAny(plain, digits) {
		return nil, plain
	}
	syntax := datePattern()
	var others strings.Builder
	end := 0
	for _, match := range syntax.FindAllStringSubmatchIndex(plain, -1) {
		part := partsOf(syntax, plain, match)
		date := Date{Written: plain[match[0]:match[1]], IsAmbiguous: part("either") != ""}
		// A part that is absent, or a month's name, reads as 0.
		date.Year, _ = strconv.Atoi(part("year"))
		date.Month, _ = strconv.Atoi(part("month"))
		date.Day, _ = strconv.Atoi(part("day"))
		if date.Month == 0 {
			date.Month = 1 + placeIn(monthNames, strings.ToLower(part("month")))
		}
		dates = append(dates, date)
		others.WriteString(plain[end:match[0]] + ";")
		end = match[1]
	}
	return dates, others.String() + plain[end:]
}

// partsOf returns a function that gives the named parts of a match. Several groups may have one name.
func partsOf(syntax *regexp.Regexp, passage string, match []int) func(name string) string {
	return func(name string) string {
		for i, group := range syntax.SubexpNames() {
			if group == name && match[2*i] >= 0 {
				return passage[match[2*i]:match[2*i+1]]
			}
		}
		return ""
	}
}

// Agrees reports whether two dates can be the same day.
func (d Date) Agrees(other Date) bool {
	agree := func(a, b int) bool { return a == b || a == 0 || b == 0 }
	isSame := agree(d.Month, other.Month) && agree(d.Day, other.Day)
	isSwapped := (d.IsAmbiguous || other.IsAmbiguous) && d.Month == other.Day && d.Day == other.Month
	return agree(d.Year, other.Year) && (isSame || isSwapped)
}

// DatesDiffer reports whether two headlines both name days, and none that is the same.
func DatesDiffer(a, b string) bool {
	datesA, _ := Dates(a)
	datesB, _ := Dates(b)
	sharesDate := slices.ContainsFunc(datesA, func(date Date) bool { return slices.ContainsFunc(datesB, date.Agrees) })
	if len(datesA) > 0 && len(datesB) > 0 {
		return !sharesDate
	}
	return conflict(Weekdays(a), Weekdays(b))
}

// conflict reports whether each list has something that the other lacks. One that only says more is no conflict.
func conflict[T comparable](a, b []T) bool {
	return len(sets.Without(a, b)) > 0 && len(sets.Without(b, a)) > 0
}
