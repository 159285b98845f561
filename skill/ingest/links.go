package ingest

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/judge/facts"
	"github.com/rss-ingest/rss-ingest/vault"
)

// mention is where a note names a page.
type mention struct {
	start, end int
	page       string
}

// linkPages makes a link of the first mention of each page in a note, apart from the page that the note is on.
// A source must have the name too, so that a model cannot place links of its own choice.
func linkPages(note string, sources []vault.Source, pages []vault.PageInfo, ownPage string) string {
	var mentions []mention
	for _, page := range pages {
		for _, name := range append([]string{page.Name}, page.Aliases...) {
			start, spelling := findName(note, name)
			if start < 0 || isInLongerName(note, spelling) {
				continue
			}
			hasName := func(source vault.Source) bool { return strings.Contains(source.Text, spelling) }
			if slices.ContainsFunc(sources, hasName) {
				mentions = append(mentions, mention{start: start, end: start + len(spelling), page: page.Name})
				break
			}
		}
	}
	slices.SortStableFunc(mentions, func(a, b mention) int { return cmp.Or(a.start-b.start, b.end-a.end) })

	var linked strings.Builder
	done := 0
	for _, found := range mentions {
		if found.start < done {
			continue
		}
		words := note[found.start:found.end]
		switch found.page {
		case ownPage:
		case words:
			words = "[[" + words + "]]"
		default:
			words = "[[" + found.page + "|" + words + "]]"
		}
		linked.WriteString(note[done:found.start] + words)
		done = found.end
	}
	return linked.String() + note[done:]
}

// findName returns where a note first has a name as whole words, or -1, and how it is spelt there.
// A name of several words may begin in lower case, as "tidal power" does. One word would then be too common.
func findName(note, name string) (int, string) {
	const shortestName = 3 // bytes
	if len(name) < shortestName || !strings.ContainsFunc(name, unicode.IsLetter) || strings.ContainsAny(name, `[]|\`) {
		return -1, ""
	}
	spellings := []string{name}
	if first, size := utf8.DecodeRuneInString(name); strings.Contains(name, " ") {
		spellings = append(spellings, string(unicode.ToLower(first))+name[size:])
	}
	for _, spelling := range spellings {
		for from := 0; strings.Contains(note[from:], spelling); {
			start := from + strings.Index(note[from:], spelling)
			from = start + len(spelling)
			previous, _ := utf8.DecodeLastRuneInString(note[:start])
			next, _ := utf8.DecodeRuneInString(note[from:])
			isInAddress := strings.ContainsRune(`\!#/.-@`, previous)
			if !text.IsWordRune(previous) && !text.IsWordRune(next) && !isInAddress {
				return start, spelling
			}
		}
	}
	return -1, ""
}

// isInLongerName reports whether a note has a name as a part of another, as "York" is of "New York".
func isInLongerName(note, name string) bool {
	return slices.ContainsFunc(facts.Names(note), func(other facts.Name) bool {
		return other.Written() != name && text.CountWord(other.Written(), name) > 0
	})
}
