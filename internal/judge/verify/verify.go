// Package verify looks up the figures, dates, names and quotations of a note in the texts
// that it cites. It shows that each is there, not that the note uses it rightly.
package verify

import (
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/lazy"
	"github.com/rss-ingest/rss-ingest/internal/sets"
)

// CitedText is a text that a note cites.
type CitedText struct {
	ID   string // what messages call it
	Text string // plain text or Markdown
	Date string // YYYY-MM-DD, if known. A note may name it, and the days that the text counts from it.
	// Credits are who published and wrote it. They bear out a name, and never a figure.
	Credits string
	// IsEarlier marks what was known before: a page's entries, or an item's former text. A note may compare
	// with it. It bears out no figure that a cited text has replaced, and messages do not name it.
	IsEarlier bool
}

// Miss is a claim that none of the sources has.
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

// Check returns the quotations, figures, dates and names of a Markdown note that no source has.
// With no cited text there is nothing to check against, and it returns none.
func Check(note string, sources []CitedText) []Miss {
	var cited, earlier []CitedText
	var ids []string
	for _, source := range sources {
		source.Text = withoutLinks(source.Text)
		if source.IsEarlier {
			earlier = append(earlier, source)
			continue
		}
		cited = append(cited, source)
		ids = append(ids, source.ID)
	}
	if len(cited) == 0 {
		return nil
	}
	note = withoutLinks(listNumberPattern().ReplaceAllString(note, " "))
	misses := missing(note, cited)
	// Most notes need no earlier text, which spares reading the page.
	if len(misses) > 0 && len(earlier) > 0 {
		misses = missing(note, slices.Concat(cited, earlier))
	}
	var distinct []Miss
	for _, miss := range misses {
		if miss.Source == "" {
			miss.Source = strings.Join(ids, " or ")
		}
		distinct = sets.AppendNew(distinct, miss)
	}
	return distinct
}

func missing(note string, sources []CitedText) []Miss {
	return slices.Concat(missingQuotations(note, sources), missingFigures(note, sources),
		missingDates(note, sources), missingNames(note, sources))
}

var (
	// Addresses, the names of pages and the numbers of a list claim nothing.
	linkPattern       = lazy.Regexp(`\]\([^)\s]*\)|https?\\?://[!-~]+|\[\[[^\]|]*\|?`)
	listNumberPattern = lazy.Regexp(`(?m)^\s*\d+[.)] `)
	escapePattern     = lazy.Regexp(`\\([[:punct:]])`)
)

func withoutLinks(markdown string) string {
	plain := linkPattern().ReplaceAllString(markdown, " ")
	return escapePattern().ReplaceAllString(plain, "$1")
}
