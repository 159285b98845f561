package vault

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/text"
)

// Hit is a page found by Search.
type Hit struct {
	Page    string `json:"page"`
	Path    string `json:"path"`
	Summary string `json:"summary"`
	// Closest says that no page holds all the words, and this one holds some.
	Closest bool `json:"closest,omitempty"`
}

// Search returns the pages that answer a query, best first. With no query it lists all pages by path.
func (v Vault) Search(typed string) ([]Hit, error) {
	ix, err := v.list()
	if err != nil {
		return nil, err
	}
	slices.Sort(ix.pages)
	descriptions := ix.describeAll()
	hasMoved := func(page string) bool { return descriptions[page].MovedTo != "" }
	pages := slices.DeleteFunc(slices.Clone(ix.pages), hasMoved)
	closest := false
	if strings.TrimSpace(typed) != "" {
		pages, closest = ix.rank(pages, text.ParseQuery(typed))
	}
	hits := make([]Hit, len(pages))
	for i, page := range pages {
		hits[i] = Hit{Page: ix.name(page), Path: page, Summary: descriptions[page].Summary, Closest: closest}
	}
	return hits, nil
}

// rank returns those of the described pages that match, best first.
func (ix *index) rank(pages []string, query text.Query) (matches []string, closest bool) {
	if query.Empty() {
		return nil, false
	}
	counts := inParallel(pages, func(page string) text.Counts {
		d := ix.descriptions[page]
		return query.Count(strings.Join(append(d.names(), d.Title), "\n"), ix.readLeniently(page).text)
	})
	scores, closest := query.Rank(counts)
	scoreOf := map[string]float64{}
	for i, page := range pages {
		if scores[i] > 0 {
			scoreOf[page] = scores[i]
			matches = append(matches, page)
		}
	}
	slices.SortStableFunc(matches, func(a, b string) int { return cmp.Compare(scoreOf[b], scoreOf[a]) })
	return matches, closest
}
