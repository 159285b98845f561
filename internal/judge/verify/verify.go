// Package verify looks up the figures and quotations of a note in the texts that
// it cites. It shows that a figure is there, not that the note uses it rightly.
package verify

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/judge/facts"
)

// Source is a text that a note cites.
type Source struct {
	ID   string // what messages call it
	Text string // plain text or Markdown
	Date string // YYYY-MM-DD, if known. A note may name its year.
}

// Miss is a figure or quotation that none of the sources has.
type Miss struct {
	Claim   string // as the note writes it
	Nearest string // the most similar thing that a source has, if any
	Source  string // the source that has Nearest, else all of them
}

// Message says what is missing, as in "3.4.7 is not in k3f9x2ab, which has 3.3.7".
func (m Miss) Message() string {
	message := m.Claim + " is not in " + m.Source
	if m.Nearest != "" {
		message += ", which has " + m.Nearest
	}
	return message
}

// Check returns the quotations, then the figures, of a Markdown note that no source has.
// With no sources there is nothing to check against, and it returns none.
func Check(note string, sources []Source) []Miss {
	if len(sources) == 0 {
		return nil
	}
	note = withoutLinks(note)
	misses := append(missingQuotations(note, sources), missingFigures(note, sources)...)
	ids := make([]string, len(sources))
	for i, source := range sources {
		ids[i] = source.ID
	}
	var distinct []Miss
	for _, miss := range misses {
		if miss.Source == "" {
			miss.Source = strings.Join(ids, " or ")
		}
		if !slices.Contains(distinct, miss) {
			distinct = append(distinct, miss)
		}
	}
	return distinct
}

func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

var (
	// Addresses, the names of pages and the numbers of a list claim nothing.
	linkPattern   = pattern(`(?m)\]\([^)\s]*\)|https?://[!-~]+|\[\[[^\]|]*\|?|^\s*\d+[.)] `)
	escapePattern = pattern(`\\([[:punct:]])`)
)

func withoutLinks(markdown string) string {
	plain := linkPattern().ReplaceAllString(markdown, " ")
	return escapePattern().ReplaceAllString(plain, "$1")
}

// impliedYears returns the years that a source can mean without naming them. Notes
// are meant to use absolute dates, so "next year" rightly becomes a number.
func impliedYears(source Source) []facts.Figure {
	digits, _, _ := strings.Cut(source.Date, "-")
	year, err := strconv.Atoi(digits)
	if err != nil {
		return nil
	}
	years := []facts.Figure{{Values: []float64{float64(year)}}}
	folded := text.Fold(source.Text)
	for phrase, distance := range map[string]int{"last year": -1, "a year ago": -1, "next year": 1} {
		if strings.Contains(folded, phrase) {
			years = append(years, facts.Figure{Values: []float64{float64(year + distance)}})
		}
	}
	return years
}
