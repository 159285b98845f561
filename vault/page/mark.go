package page

import (
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/lazy"
)

// A mark is inserted before the words of an entry that no longer holds, and gives one of these as the reason.
const (
	Retracted = "retracted"
	Corrected = "corrected"
	Overtaken = "overtaken"
)

// RetractedMark is the mark of an entry that was taken back and could not be taken out.
const RetractedMark = "(" + Retracted + ") "

// A note app may write the page's name into the link of a mark.
var markPattern = lazy.Regexp(`^\((retracted|corrected|overtaken)(?: by \[\[[^\]]*#\^(\w+)\]\])?\) `)

// MarkBy returns the mark of an entry that the one with this id has corrected or overtaken.
func MarkBy(status, id string) string { return "(" + status + " by [[#^" + id + "]]) " }

// marksOf returns each mark of an entry with its status and id.
func marksOf(entry string) [][]string {
	var marks [][]string
	for rest := entry[textOffset(entry):]; strings.HasPrefix(rest, "("); {
		mark := markPattern().FindStringSubmatch(rest)
		if mark == nil {
			break
		}
		marks = append(marks, mark)
		rest = rest[len(mark[0]):]
	}
	return marks
}

// HasMark reports whether an entry has this very mark.
func HasMark(entry, mark string) bool { return WithoutMark(entry, mark) != entry }

// WithMark returns an entry that has a mark once.
func WithMark(entry, mark string) string {
	if HasMark(entry, mark) {
		return entry
	}
	return entry[:textOffset(entry)] + mark + entry[textOffset(entry):]
}

// WithoutMark returns an entry without one mark.
func WithoutMark(entry, mark string) string {
	for _, found := range marksOf(entry) {
		if Same(mark, found[0]) && strings.Contains(mark, found[2]) {
			return strings.Replace(entry, found[0], "", 1)
		}
	}
	return entry
}

// Unmarked returns an entry without any mark.
func Unmarked(entry string) string {
	for _, mark := range marksOf(entry) {
		entry = strings.Replace(entry, mark[0], "", 1)
	}
	return entry
}
