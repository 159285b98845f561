package skill

import (
	"cmp"
	"context"
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/prose"
	"github.com/rss-ingest/rss-ingest/internal/text"
	"github.com/rss-ingest/rss-ingest/state"
)

// SearchRequest asks for archived items: those that hold all the words or, from Recent, the latest.
type SearchRequest struct {
	Words string
	Feeds []string
	Since string
	Limit int // 0 for the default
	From  int
}

// DefaultResults is how many results a page has.
const DefaultResults = 20

// Found is archived items, from the first up to one past the page that was asked for.
type Found struct {
	Items []Item
	// Request asks for the same again, and holds no secret.
	Request SearchRequest
}

// Search returns the archived items that hold all the words, best first.
func (s *Skill) Search(ctx context.Context, request SearchRequest) (Found, error) {
	if text.ParseQuery(request.Words).Empty() {
		return Found{}, Usagef("give a word to search for")
	}
	return s.Recent(ctx, request)
}

// Recent returns the latest archived items.
func (s *Skill) Recent(ctx context.Context, request SearchRequest) (Found, error) {
	if request.Limit < 0 {
		return Found{}, BadOptionf("limit", "must be 1 or more")
	}
	window, err := Window{Since: request.Since}.at(s.Now())
	if err != nil {
		return Found{}, err
	}
	return inWorkspace(ctx, s, func(w *workspace) (Found, error) { return w.scan(request, window) })
}

func (w *workspace) scan(request SearchRequest, window state.Window) (Found, error) {
	selection, err := w.selectFeeds(request.Feeds)
	if err != nil {
		return Found{}, err
	}
	request.Feeds = selection.names
	all, err := w.db.ItemsIn(state.Window{Feeds: selection.ids, LastNumber: 1 << 62}, state.Place{}, -1)
	if err != nil {
		return Found{}, err
	}
	// An undated item counts from when it arrived as news.
	all = slices.DeleteFunc(all, func(item *state.Item) bool {
		return !window.Holds(item.Published) && (item.Status != state.StatusQueued || !window.Holds(item.When()))
	})
	slices.Reverse(all)
	slices.SortStableFunc(all, newestFirst)

	query := text.ParseQuery(request.Words)
	var items []Item
	var counts []text.Counts
	for _, archived := range all {
		html, err := w.db.HTML(archived)
		if err != nil {
			return Found{}, err
		}
		body := prose.Text(html)
		count := query.Count(archived.Title, body)
		if query.Empty() || query.Matches(count) {
			item := w.newItem(archived)
			item.Opening = prose.Truncate(body, excerptLength/2)
			items = append(items, item)
			counts = append(counts, count)
		}
	}
	if !query.Empty() {
		scores, _ := query.Rank(counts)
		byID := map[string]float64{}
		for i, item := range items {
			byID[item.ID] = scores[i]
		}
		slices.SortStableFunc(items, func(a, b Item) int { return cmp.Compare(byID[b.ID], byID[a.ID]) })
	}
	return Found{Items: items, Request: request}, nil
}

// newestFirst does not let a post dated next year stay on top.
func newestFirst(a, b *state.Item) int {
	return cmp.Compare(min(b.When().Unix(), b.Arrived.Unix()), min(a.When().Unix(), a.Arrived.Unix()))
}
