package scrape

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/html/atom"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/lazy"
	"github.com/rss-ingest/rss-ingest/internal/source/feed"
)

// maxDateLine is the most letters in a line such as "Posted on Monday, 2 March 2026 by Ada in News".
// A date in longer text is one that the text speaks of.
const maxDateLine = 70

const (
	yearSyntax   = `((?:19|20)\d\d)`
	daySyntax    = `(\d\d?)(?:st|nd|rd|th|er|\.|º)?`
	monthSyntax  = `(\pL{3,12})\.?`
	englishMonth = `(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?`
)

var (
	monthAndYearPattern = lazy.Regexp(`\pL\.?,? ` + yearSyntax)
	yearFirstPattern    = lazy.Regexp(`(?:^|\D)` + yearSyntax + ` ?[-/.年년 ] ?(\d\d?) ?[-/.月월 ] ?(\d\d?)(?:\D|$)`)
	yearAndNamePattern  = lazy.Regexp(yearSyntax + `[ -]` + monthSyntax + `[ -]` + daySyntax + `\b`)
	yearLastPattern     = lazy.Regexp(`\b(\d\d?)([-/.]) ?(\d\d?)[-/.] ?` + yearSyntax + `\b`)
	dayFirstPattern     = lazy.Regexp(`\b` + daySyntax + `[ -](?:de |of )?` +
		monthSyntax + `,?[ -](?:de )?` + yearSyntax + `\b`)
	monthFirstPattern = lazy.Regexp(monthSyntax + ` ` + daySyntax + `(?:, ?| )` + yearSyntax + `\b`)
	vaguePattern      = lazy.Regexp(`(?i)\b` + englishMonth + `\.?,? \d|\d ` + englishMonth + `\b|\d ?\pL+ ago\b|` +
		`^\d\d[-/]\d\d$|\d ?月 ?\d|\d ?年 ?\d|^` + yearSyntax + `[-/.]\d\d$`)
)

// showsDate reports whether a line holds a date, even one such as "Mar 3" or "2 days ago" that fixes no day.
func showsDate(line string) bool {
	if !text.HasDigit(line) {
		return false
	}
	return yearFirstPattern().MatchString(line) || vaguePattern().MatchString(line) ||
		yearLastPattern().MatchString(line) || !dateIn(line).IsZero()
}

// dateIn returns the day that text names, or zero. It never guesses a year, or whether 3/4 is in March.
func dateIn(text string) time.Time {
	if !strings.Contains(text, "20") && !strings.Contains(text, "19") {
		return time.Time{}
	}
	if match := yearFirstPattern().FindStringSubmatch(text); match != nil {
		return calendarDay(match[1], match[2], match[3])
	}
	if match := monthFirstPattern().FindStringSubmatch(text); match != nil {
		date := feed.ParseDate(match[2] + " " + match[1] + " " + match[3])
		if !date.IsZero() {
			return date
		}
	}
	if match := dayFirstPattern().FindStringSubmatch(text); match != nil {
		return feed.ParseDate(match[1] + " " + match[2] + " " + match[3])
	}
	if match := yearAndNamePattern().FindStringSubmatch(text); match != nil {
		return feed.ParseDate(match[3] + " " + match[2] + " " + match[1])
	}
	match := yearLastPattern().FindStringSubmatch(text)
	if match == nil {
		return time.Time{}
	}
	ifDayFirst := dayFirst.read(match[0])
	ifMonthFirst := monthFirst.read(match[0])
	switch {
	case ifDayFirst.IsZero():
		return ifMonthFirst
	case match[2] == "." || ifMonthFirst.IsZero() || ifDayFirst.Equal(ifMonthFirst):
		return ifDayFirst
	}
	return time.Time{}
}

func calendarDay(year, month, day string) time.Time {
	date, _ := time.Parse("2006-1-2", fmt.Sprintf("%s-%s-%s", year, month, day)) // zero for a day that does not exist
	return date
}

// isOnlyDate reports whether text says little besides a date or a number, and so is no title.
func isOnlyDate(text string) bool {
	_, err := strconv.Atoi(text)
	if err == nil {
		return true
	}
	if !showsDate(text) {
		return false
	}
	const weekdayAndMonth = 2
	count := 0
	for _, word := range words(text) {
		if len(word) > 2 && strings.Trim(word, "年月日년월일") != "" {
			count += 1 + countLetters(word)/12
		}
	}
	return count <= weekdayAndMonth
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

// date returns the time that one of page.dates stands for, or zero.
func (n *node) date() time.Time {
	stated := n.statedDate()
	if dateIn(stated).IsZero() && !strings.Contains(stated, "T") {
		return dateIn(n.shortText)
	}
	return cmp.Or(feed.ParseDate(stated), dateIn(stated), dateIn(n.shortText))
}

// firstDate returns the first readable date of some nodes, preferring one that is not marked as the time of an edit.
func firstDate(dates []*node) time.Time {
	const mostTried = 5
	var edited time.Time
	for _, n := range dates[:min(len(dates), mostTried)] {
		date := n.date()
		marks := strings.ToLower(n.attribute("class") + n.attribute("itemprop"))
		isEdit := strings.Contains(marks, "updated") || strings.Contains(marks, "modified")
		if !date.IsZero() && (!isEdit || strings.Contains(marks, "published")) {
			return date
		}
		edited = cmp.Or(edited, date)
	}
	return edited
}

// leadingDates returns for each item the date that stands before it, on a page that puts dates outside its items:
// in a definition list, say, or as a heading over each day's posts. It returns nil for any other page.
func (p *page) leadingDates(items []*node) []*node {
	const nearby = 40 // letters between a date and the item that it belongs to
	leading := make([]*node, len(items))
	own := 0 // items that have a date of their own directly before them
	for i, item := range items {
		before := countBefore(p.dates, item.from)
		if before == 0 {
			return nil
		}
		date := p.dates[before-1]
		isNear := item.lettersBefore-date.lettersBefore-date.letters <= nearby
		switch {
		case i == 0 && !isNear:
			return nil
		case i == 0 || (isNear && date.from >= items[i-1].to):
			leading[i] = date
			own++
		default:
			leading[i] = leading[i-1]
		}
	}
	if own < min(2, len(items)) {
		return nil // one line above the whole list, such as "Last updated"
	}
	return leading
}
