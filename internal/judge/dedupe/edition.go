package dedupe

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

var datePattern = sync.OnceValue(func() *regexp.Regexp {
	const (
		fromYear    = `\b(?:19|20)\d\d(?:[-/.年]\d\d?){0,2}\b`
		monthAndDay = `\b\d\d?[/月]\d\d?\b`
		weekday     = `\b(?i:mon|tues|wednes|thurs|fri|satur|sun)day\b`
		dayBefore   = `(?:\b\d\d?(?:st|nd|rd|th|\.)? )?`
		dayAfter    = `(?:\.? \d\d?(?:st|nd|rd|th)?\b)?`
		monthName   = `\b(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|` +
			`Sep(?:t|tember)?|Oct(?:ober)?|(?:Nov|Dec)(?:ember)?)\b`
	)
	return regexp.MustCompile(fromYear + "|" + monthAndDay + "|" + weekday + "|" + dayBefore + monthName + dayAfter)
})

// A whole number is a version only after a name or a label: "Firefox 120", but not "kills 3".
var versionPattern = sync.OnceValue(func() *regexp.Regexp {
	const (
		label  = `(?:\b\p{Lu}\pL* |[#第]|\b(?i:v|version|release|build|beta|rc|episode|issue|part) ?)`
		suffix = `(?:-?[a-z]+\.?\d+)?`
	)
	return regexp.MustCompile(label + `(\d+(?:\.\d+)*` + suffix + `)|(\d+(?:\.\d+)+` + suffix + `)`)
})

// editionsConflict reports whether two titles name different versions or
// different dates. One that only says more than the other is no conflict.
func editionsConflict(a, b string) bool {
	conflict := func(a, b []string) bool { return !includes(a, b) && !includes(b, a) }
	a = a[:min(len(a), maxTextBytes)]
	b = b[:min(len(b), maxTextBytes)]
	return conflict(versions(a), versions(b)) || conflict(dateParts(a), dateParts(b))
}

func versions(title string) (found []string) {
	undated := datePattern().ReplaceAllString(title, "|")
	for _, match := range versionPattern().FindAllStringSubmatch(undated, -1) {
		version := strings.TrimSuffix(strings.TrimSuffix(match[1]+match[2], ".0"), ".0")
		if !slices.Contains(found, version) {
			found = append(found, version)
		}
	}
	return found
}

// dateParts spells months as numbers, so that "March 2nd" is part of "2026-03-02".
func dateParts(title string) (parts []string) {
	const months = "jan feb mar apr may jun jul aug sep oct nov dec "
	dates := strings.Join(datePattern().FindAllString(title, -1), " ")
	for _, token := range tokens(dates) {
		if token[0] <= '9' {
			parts = append(parts, strings.TrimLeft(strings.TrimRight(token, "stndrh"), "0"))
		} else if at := strings.Index(months, token[:min(len(token), 3)]+" "); at >= 0 {
			parts = append(parts, strconv.Itoa(at/4+1))
		} else if strings.HasSuffix(token, "day") {
			parts = append(parts, token)
		}
	}
	return parts
}

// includes counts repeats, as in "3 March".
func includes(all, some []string) bool {
	all = slices.Clone(all)
	for _, part := range some {
		at := slices.Index(all, part)
		if at < 0 {
			return false
		}
		all[at] = ""
	}
	return true
}
