// Package search finds archived items, and pages of the vault, by their words.
package search

import (
	"cmp"
	"context"
	"math"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/source/discover"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/vault"
)

const (
	// DefaultResults is how many results a page has.
	DefaultResults = 20

	// These are in characters.
	maxQueryLength = 1000
	snippetLength  = 160
)

// Request asks for archived items: those that match a query or, from Recent, the latest.
type Request struct {
	Words string // the query
	Feeds []string
	Since string
	Limit int // 0 for the default
	From  int
}

// Results is the result of a search.
type Results struct {
	// Items go from the first result up to one past the page that was asked for. Only the page's are filled in.
	Items []Result
	// Matching counts the Items that match the whole query. The rest are the closest.
	Matching int
	// Request asks for the same again, and holds no secret.
	Request Request
}

// Result is one result.
type Result struct {
	skill.ShownItem
	Snippet string `json:"snippet,omitempty"` // the passage of its text that matched
	Closest bool   `json:"closest,omitempty"` // it holds only some of the query's words
}

// Run returns the archived items that match a query, best first.
func Run(ctx context.Context, s *skill.Skill, request Request) (Results, error) {
	return skill.Operate(ctx, s, request, search)
}

func search(ctx context.Context, w *skill.Workspace, request Request) (Results, error) {
	query, err := ParseQuery(request.Words)
	if err != nil {
		return Results{}, err
	}
	if query.Empty() {
		return Results{}, skill.Usagef("give a word to search for")
	}
	among, again, err := narrow(w, request)
	if err != nil {
		return Results{}, err
	}
	results, err := searchArchive(ctx, w, request, query, among)
	if err != nil {
		return Results{}, err
	}
	found, err := readResults(w, results, query, again)
	addRecordedIn(w, found.Items)
	return found, err
}

// Recent returns the latest archived items.
func Recent(ctx context.Context, s *skill.Skill, request Request) (Results, error) {
	return skill.InWorkspace(ctx, s, func(w *skill.Workspace) (Results, error) {
		among, again, err := narrow(w, request)
		if err != nil {
			return Results{}, err
		}
		numbers, err := w.DB.Items.Latest(among, request.resultsNeeded())
		if err != nil {
			return Results{}, err
		}
		return readResults(w, state.Found{Numbers: numbers, Matching: len(numbers)}, text.Query{}, again)
	})
}

// ParseQuery reads a query as it was typed, and refuses one that is too long.
func ParseQuery(words string) (text.Query, error) {
	if prose.Truncate(words, maxQueryLength) != words {
		return text.Query{}, skill.Usagef("a query may have at most %d characters", maxQueryLength)
	}
	return text.ParseQuery(prose.Clean(words)), nil
}

// PageSize is how many results a page may have.
func (r Request) PageSize() int {
	return cmp.Or(r.Limit, DefaultResults)
}

// resultsNeeded includes one past the page, which tells whether there are more.
func (r Request) resultsNeeded() int {
	const most = math.MaxInt32 / 2 // so that the sum cannot overflow
	return min(max(r.From, 0), most) + min(r.PageSize(), most) + 1
}

// narrow returns the items that a request is limited to, and the request as it may be printed.
func narrow(w *skill.Workspace, request Request) (state.Among, Request, error) {
	if request.Limit < 0 {
		return state.Among{}, request, skill.BadOptionf("limit", "must be 1 or more")
	}
	window, err := skill.TypedWindow{Since: request.Since}.At(w.Now())
	if err != nil {
		return state.Among{}, request, err
	}
	selection, err := w.Feeds.Select(request.Feeds)
	request.Feeds = selection.Names
	return state.Among{Feeds: selection.IDs, Since: window.Start}, request, err
}

// searchArchive returns the items whose address was typed, if there are any, and otherwise those that hold the words.
func searchArchive(
	ctx context.Context, w *skill.Workspace, request Request, query text.Query, among state.Among,
) (state.Found, error) {
	limit := request.resultsNeeded()
	linking, err := w.DB.Items.LinkingTo(discover.WithScheme(request.Words), among, limit)
	if err != nil {
		return state.Found{}, err
	}
	if len(linking) > 0 {
		return state.Found{Numbers: linking, Matching: len(linking)}, nil
	}

	if err := CatchUpIndex(ctx, w, among); err != nil {
		return state.Found{}, err
	}
	return w.DB.Index.Search(query, among, limit)
}

// CatchUpIndex comes before a search.
// It takes most of the time that is left, if it must, and warns if that is too little.
func CatchUpIndex(ctx context.Context, w *skill.Workspace, among state.Among) error {
	indexing, stop := skill.ShareOfTime(ctx, 0.8)
	defer stop()
	unreached, err := w.DB.Index.CatchUp(indexing, among)
	if unreached > 0 {
		w.Warn.Printf("the search index is still catching up, and the deadline came before %s could be searched; "+
			"each search indexes more, and one with no deadline indexes all",
			prose.Count(unreached, "older item"))
	}
	return err
}

// readResults reads the items of the page that was asked for.
func readResults(w *skill.Workspace, results state.Found, query text.Query, request Request) (Results, error) {
	found := Results{Matching: results.Matching, Request: request}
	for i, number := range results.Numbers {
		if i < request.From || i-request.From >= request.PageSize() {
			found.Items = append(found.Items, Result{})
			continue
		}
		items, err := w.DB.Items.ByNumber([]int64{number})
		if err != nil {
			return Results{}, err
		}
		if len(items) == 0 {
			continue // another run has just deleted it
		}
		body, err := w.DB.Texts.Searched(items[0])
		if err != nil {
			return Results{}, err
		}
		item := Result{ShownItem: w.Feeds.NewItem(items[0]), Closest: i >= results.Matching}
		item.Opening = prose.Truncate(body, skill.ExcerptLength/2)
		item.Snippet = query.Snippet(body, snippetLength)
		found.Items = append(found.Items, item)
	}
	return found, nil
}

// addRecordedIn names the pages that cite each item.
func addRecordedIn(w *skill.Workspace, items []Result) {
	if len(items) == 0 {
		return
	}
	catalog, err := w.Vault.Catalog()
	if err != nil {
		w.Warn.Printf("the pages that cite these items are not named, because the vault cannot be read: %v", err)
		return
	}
	for i := range items {
		items[i].RecordedIn = append([]string{}, catalog.Citing(items[i].CitedAs)...)
	}
}

// Pages returns the pages that answer a query, best first, or with no query all pages.
func Pages(s *skill.Skill, words string) ([]vault.Hit, error) {
	if _, err := ParseQuery(words); err != nil {
		return nil, err
	}
	return s.Vault().Search(words)
}
