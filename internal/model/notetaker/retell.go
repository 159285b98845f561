package notetaker

import (
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
)

// Retells reports whether an earlier report has every word of a headline.
// One new word may be all the news there is, as when a trial "fails", so nothing less counts.
func Retells(headline, earlier string) bool {
	known := text.Terms(earlier)
	terms := text.Terms(headline)
	isNew := func(term string) bool { return !slices.Contains(known, term) }
	return len(terms) > 0 && !slices.ContainsFunc(terms, isNew)
}
