package skill

import (
	"cmp"
	"context"
	"math"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/state"
)

const (
	// DefaultResults is how many results a page has.
	DefaultResults = 20

	// These are in characters.
	maxQueryLength = 1000
	snippetLength  = 160
)

// SearchRequest asks for archived items: those that match a query or, from Recent, the latest.
type SearchRequest struct {
	Words string // the query
	Feeds []string
	Since string
	Limit int // 0 for the default
	From  int
}

// Found is the result of a search.
type Found struct {
	// Items go from the first result up to one past the page that was asked for. Only the page's are filled in.
	Items []FoundItem
	// Matching counts the Items that match the whole query. The rest are the closest.
	Matching int
	// Request asks for the same again, and holds no secret.
	Request SearchRequest
}

// FoundItem is one result.
type FoundItem struct {
	Item
	Snippet string `json:"snippet,omitempty"` // the passage of its text that matched
	Closest bool   `json:"closest,omitempty"` // it holds only some of the query's words
}

// Search returns the archived items that match a query, best first.
func (s *Skill) Search(ctx context.Context, request SearchRequest) (Found, error) {
	query, err := ParseQuery(request.Words)
	if err != nil {
		return Found{}, err
	}
	if query.Empty() {
		return Found{}, Usagef("give a word to search for")
	}
	ctx, cancel := WithDeadline(ctx, s.Settings.Deadline)
	defer cancel()

	return InWorkspace(ctx, s, func(w *Workspace) (Found, error) {
		among, again, err := w.narrow(request)
		if err != nil {
			return Found{}, err
		}
		results, err := w.searchArchive(ctx, request, query, among)
		if err != nil {
			return Found{}, err
		}
		found, err := w.readResults(results, query, again)
		if err != nil {
			return Found{}, err
		}
		w.addRecordedIn(found.Items)
		return found, nil
	})
}

// Recent returns the latest archived items.
func (s *Skill) Recent(ctx context.Context, request SearchRequest) (Found, error) {
	return InWorkspace(ctx, s, func(w *Workspace) (Found, error) {
		among, again, err := w.narrow(request)
		if err != nil {
			return Found{}, err
		}
		numbers, err := w.DB.Latest(among, request.resultsNeeded())
		if err != nil {
			return Found{}, err
		}
		return w.readResults(state.Found{Numbers: numbers, Matching: len(numbers)}, text.Query{}, again)
	})
}

// ParseQuery reads a query as it was typed, and refuses one that is too long.
func ParseQuery(words string) (text.Query, error) {
	if prose.Truncate(words, maxQueryLength) != words {
		return text.Query{}, Usagef("a query may have at most %d characters", maxQueryLength)
	}
	return text.ParseQuery(prose.Clean(words)), nil
}

// PageSize is how many results a page may have.
func (r SearchRequest) PageSize() int {
	return cmp.Or(r.Limit, DefaultResults)
}

// resultsNeeded includes one past the page, which tells whether there are more.
func (r SearchRequest) resultsNeeded() int {
	const most = math.MaxInt32 / 2 // so that the sum cannot overflow
	return min(max(r.From, 0), most) + min(r.PageSize(), most) + 1
}

// narrow returns the items that a request is limited to, and the request as it may be printed.
func (w *Workspace) narrow(request SearchRequest) (state.Among, SearchRequest, error) {
	if request.Limit < 0 {
		return state.Among{}, request, BadOptionf("limit", "must be 1 or more")
	}
	window, err := Window{Since: request.Since}.At(w.Now())
	if err != nil {
		return state.Among{}, request, err
	}
	selection, err := w.Feeds.Select(request.Feeds)
	request.Feeds = selection.names
	return state.Among{Feeds: selection.IDs, Since: window.Start}, request, err
}

// searchArchive returns the items whose address was typed, if there are any, and otherwise those that hold the words.
func (w *Workspace) searchArchive(
	ctx context.Context, request SearchRequest, query text.Query, among state.Among,
) (state.Found, error) {
	limit := request.resultsNeeded()
	address := strings.Trim(prose.Clean(request.Words), `<>"'`)
	if !link.IsHTTP(address) {
		address = "https://" + address
	}
	linking, err := w.DB.LinkingTo(address, among, limit)
	if err != nil {
		return state.Found{}, err
	}
	if len(linking) > 0 {
		return state.Found{Numbers: linking, Matching: len(linking)}, nil
	}

	if err := w.CatchUpIndex(ctx, among); err != nil {
		return state.Found{}, err
	}
	return w.DB.Search(query, among, limit)
}

// CatchUpIndex comes before a search. It takes most of the time that is left, if it must, and warns if that is too little.
func (w *Workspace) CatchUpIndex(ctx context.Context, among state.Among) error {
	indexing, stop := shareOfTime(ctx, 0.8)
	defer stop()
	unreached, err := w.DB.CatchUpIndex(indexing, among)
	if unreached > 0 {
		w.Warn.Printf("the search index is still catching up, and the deadline came before %s could be searched; "+
			"each search indexes more, and one with no deadline indexes all",
			prose.Count(unreached, "older item"))
	}
	return err
}

// readResults reads the items of the page that was asked for.
func (w *Workspace) readResults(results state.Found, query text.Query, request SearchRequest) (Found, error) {
	found := Found{Matching: results.Matching, Request: request}
	for i, number := range results.Numbers {
		if i < request.From || i-request.From >= request.PageSize() {
			found.Items = append(found.Items, FoundItem{})
			continue
		}
		archived, err := w.DB.ItemByNumber(number)
		if err != nil {
			return Found{}, err
		}
		if archived == nil {
			continue // another run has just deleted it
		}
		body, err := w.DB.SearchedText(archived)
		if err != nil {
			return Found{}, err
		}
		item := FoundItem{Item: w.Feeds.NewItem(archived), Closest: i >= results.Matching}
		item.Opening = prose.Truncate(body, ExcerptLength/2)
		item.Snippet = query.Snippet(body, snippetLength)
		found.Items = append(found.Items, item)
	}
	return found, nil
}

// addRecordedIn names the pages that cite each item.
func (w *Workspace) addRecordedIn(items []FoundItem) {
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
