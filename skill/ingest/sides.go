package ingest

import (
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/judge/facts"
	"github.com/rss-ingest/rss-ingest/state"
)

// splitSides parts the reports of a story into those that agree, and those that contradict them.
func splitSides(items []*state.Item) (agreeing, dissenting []*state.Item) {
	headlines := make([]string, len(items))
	for i, item := range items {
		headlines[i] = item.Title
	}
	dissenters := facts.Dissenters(headlines)
	for i, item := range items {
		if slices.Contains(dissenters, i) {
			dissenting = append(dissenting, item)
		} else {
			agreeing = append(agreeing, item)
		}
	}
	if len(agreeing) == 0 {
		return dissenting[:1], dissenting[1:]
	}
	return agreeing, dissenting
}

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
