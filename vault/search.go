package vault

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/parallel"
	"github.com/rss-ingest/rss-ingest/vault/catalog"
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
	hasMoved := func(d *catalog.Description) bool { return d.MovedTo != "" }
	pages := slices.DeleteFunc(slices.Clone(ix.Describe()), hasMoved)
	closest := false
	if strings.TrimSpace(typed) != "" {
		pages, closest = rank(ix, pages, text.ParseQuery(typed))
	}
	hits := make([]Hit, len(pages))
	for i, d := range pages {
		hits[i] = Hit{Page: ix.Name(d.Path), Path: d.Path, Summary: d.Summary, Closest: closest}
	}
	return hits, nil
}

// rank returns those of the described pages that match, best first.
func rank(ix *catalog.Index, pages []*catalog.Description, query text.Query) ([]*catalog.Description, bool) {
	if query.Empty() {
		return nil, false
	}
	counts := parallel.Map(pages, func(d *catalog.Description) text.Counts {
		return query.Count(strings.Join(append(d.Names(), d.Title), "\n"), ix.Read(d.Path).Text())
	})
	scores, closest := query.Rank(counts)
	var matches []*catalog.Description
	scoreOf := map[*catalog.Description]float64{}
	for i, page := range pages {
		if scores[i] > 0 {
			scoreOf[page] = scores[i]
			matches = append(matches, page)
		}
	}
	slices.SortStableFunc(matches, func(a, b *catalog.Description) int { return cmp.Compare(scoreOf[b], scoreOf[a]) })
	return matches, closest
}
