package vault

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rss-ingest/rss-ingest/internal/prose"
)

const maxSummaryRunes = 200

// Search returns the pages that hold all the words, best first. Without words it lists all pages by path.
func (v Vault) Search(words string) ([]Hit, error) {
	ix, err := v.list()
	if err != nil {
		return nil, err
	}
	type scored struct {
		Hit
		score float64
	}
	query := prose.ParseQuery(words)
	if len(query) == 0 && strings.TrimSpace(words) != "" {
		return []Hit{}, nil // only punctuation
	}
	found := eachPage(ix, wholePage, func(page string, content parts) []scored {
		score := 0.0
		if len(query) > 0 {
			if score = query.Score(searchTitle(page, content), prose.Fold(content.text)); score == 0 {
				return nil
			}
		}
		return []scored{{Hit{ix.name(page), page, summaryOf(content)}, score}}
	})
	slices.SortFunc(found, func(a, b scored) int { return cmp.Or(cmp.Compare(b.score, a.score), strings.Compare(a.Path, b.Path)) })
	hits := make([]Hit, len(found))
	for i := range found {
		hits[i] = found[i].Hit
	}
	return hits, nil
}

// searchTitle is the folded names of a page. YAML's punctuation does not hinder a search, so it stays.
func searchTitle(page string, content parts) string {
	_, names, _ := strings.Cut(content.fields(nameKeys...), ":")
	return prose.Fold(stem(page) + names)
}

// summaryOf returns the page's summary, else its first line of prose.
func summaryOf(content parts) string {
	field := content.fields("summary")
	summary := strings.TrimPrefix(trimEnd(field), "summary: ")
	if !isPlain(summary, false) { // most summaries are, and need no parser
		summary = textOf(&readMeta(field).Summary)
	}
	for line := range strings.Lines(content.body()) {
		if summary != "" || strings.HasPrefix(line, "```") || strings.HasPrefix(line, sourcesHeading) {
			break
		}
		if first, _ := utf8.DecodeRuneInString(strings.TrimLeft(line, `*_["“`)); unicode.IsLetter(first) || unicode.IsDigit(first) {
			summary = prose.Clean(line)
		}
	}
	return strings.Clone(prose.Truncate(summary, maxSummaryRunes)) // or each hit would keep its whole page in memory
}
