package verify

import (
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/judge/facts"
	"github.com/rss-ingest/rss-ingest/internal/lazy"
)

func missingDates(note string, sources []CitedText) []Miss {
	claims, _ := facts.Dates(note)
	var misses []Miss
	for _, claim := range claims {
		if slices.ContainsFunc(sources, func(source CitedText) bool { return hasDate(source, claim) }) {
			continue
		}
		miss := Miss{Claim: claim.Written}
		for _, source := range sources {
			written, _ := facts.Dates(source.Text)
			isNear := func(date facts.Date) bool { return date.Month == claim.Month || date.Day == claim.Day }
			if at := slices.IndexFunc(written, isNear); at >= 0 && !source.IsEarlier {
				miss.Nearest, miss.Source = written[at].Written, source.ID
			}
		}
		misses = append(misses, miss)
	}
	return misses
}

// hasDate reports whether a source names a date, or can be taken to mean it.
func hasDate(source CitedText, claim facts.Date) bool {
	written, undated := facts.Dates(source.Text)
	for _, day := range impliedDays(source) {
		written = append(written, facts.Date{Year: day.Year(), Month: int(day.Month()), Day: day.Day()})
	}
	bearsOut := func(date facts.Date) bool {
		hasDay := date.Day != 0 || claim.Day == 0
		return hasDay && date.Agrees(claim) && (date.Year != 0 || hasYear(source, claim.Year))
	}
	if slices.ContainsFunc(written, bearsOut) {
		return true
	}
	day := strconv.Itoa(claim.Day)
	if !isEnglish(source.Text) {
		return claim.Day == 0 || text.CountWord(undated, day) > 0 // beside a month that we cannot read
	}
	inMonth := func(date facts.Date) bool { return date.Month == claim.Month }
	if !slices.ContainsFunc(written, inMonth) && !strings.Contains(source.Text, time.Month(claim.Month).String()) {
		return false
	}
	isDay := func(loose string) bool {
		return strings.TrimFunc(loose, func(r rune) bool { return !unicode.IsDigit(r) }) == day
	}
	isDayInWords := func(number facts.Figure) bool { // "the Fourth of July"
		return number.InWords && number.After == "of" && number.Values[0] == float64(claim.Day)
	}
	return claim.Day == 0 || slices.ContainsFunc(looseDayPattern().FindAllString(undated, -1), isDay) ||
		slices.ContainsFunc(facts.Figures(undated), isDayInWords)
}

// looseDayPattern finds a day apart from its month: "the 5th", or the other end of a range. facts.Dates leaves a ";".
var looseDayPattern = lazy.Regexp(`\b\d\d?(?:st|nd|rd|th)\b|` +
	`; ?(?:-|to|and|or|until|through) ?\d\d?\b|\b\d\d? ?(?:-|to|and|or) ?;`)

// hasYear reports whether a date that a source gives without its year can be in this one.
func hasYear(source CitedText, year int) bool {
	if year == 0 {
		return true
	}
	published, err := time.Parse(time.DateOnly, source.Date)
	if err != nil {
		return true
	}
	isClose := year >= published.AddDate(0, -6, 0).Year() && year <= published.AddDate(0, 6, 0).Year()
	return isClose || strings.Contains(source.Text, strconv.Itoa(year))
}

// impliedDays returns the days that a source can mean without a date. Notes are meant to use absolute dates,
// so "on Tuesday" rightly becomes one. The days beside its own cover "yesterday", and other time zones.
func impliedDays(source CitedText) []time.Time {
	published, err := time.Parse(time.DateOnly, source.Date)
	if err != nil {
		return nil
	}
	weekdays := facts.Weekdays(source.Text)
	if strings.Contains(source.Text, "weekend") {
		weekdays = append(weekdays, time.Saturday, time.Sunday)
	}
	// We cannot read the weekdays of other languages.
	isAnyWeekday := !isEnglish(source.Text)
	var days []time.Time
	for distance := -6; distance <= 6; distance++ {
		day := published.AddDate(0, 0, distance)
		isBeside := distance >= -1 && distance <= 1
		if isBeside || isAnyWeekday || slices.Contains(weekdays, day.Weekday()) {
			days = append(days, day)
		}
	}
	return days
}

// calendarWords returns the months and weekdays that a source can mean without spelling them out.
func calendarWords(source CitedText) string {
	var words []string
	written, _ := facts.Dates(source.Text)
	for _, date := range written {
		words = append(words, time.Month(date.Month).String())
	}
	for _, day := range impliedDays(source) {
		words = append(words, day.Format("Monday January Jan"))
	}
	published, err := time.Parse(time.DateOnly, source.Date)
	if err == nil && text.CountWord(text.Fold(source.Text), "month") > 0 { // "last month" or "next month"
		middle := published.AddDate(0, 0, 15-published.Day())
		words = append(words, middle.AddDate(0, -1, 0).Month().String(), middle.AddDate(0, 1, 0).Month().String())
	}
	return strings.Join(words, "\n")
}

// impliedYears returns the years that a source can mean without naming them, as with "next year".
func impliedYears(source CitedText) []facts.Figure {
	published, err := time.Parse(time.DateOnly, source.Date)
	if err != nil {
		return nil
	}
	years := []facts.Figure{{Values: []float64{float64(published.Year())}}}
	folded := text.Fold(source.Text)
	for phrase, distance := range map[string]int{"last year": -1, "a year ago": -1, "next year": 1} {
		if strings.Contains(folded, phrase) {
			years = append(years, facts.Figure{Values: []float64{float64(published.Year() + distance)}})
		}
	}
	return years
}
