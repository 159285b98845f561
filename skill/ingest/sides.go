package ingest

import (
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/judge/facts"
)

func contradicts(headline, earlier string) bool {
	return len(facts.Dissenters([]string{earlier, headline})) > 0
}

// retells reports whether an earlier report has every word of a headline, and its own headline agrees.
// One new word may be all the news there is, as when a trial "fails", so nothing less counts.
func retells(headline, earlierHeadline, earlierText string) bool {
	known := text.Terms(earlierHeadline + "\n" + earlierText)
	terms := text.Terms(headline)
	isNew := func(term string) bool { return !slices.Contains(known, term) }
	return len(terms) > 0 && !slices.ContainsFunc(terms, isNew) && !contradicts(headline, earlierHeadline)
}
