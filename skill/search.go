package skill

import (
	"bytes"
	"cmp"
	"html"
	"runtime"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"github.com/rss-ingest/rss-ingest/internal/prose"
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

const defaultResults = 20

func (s *Skill) candidates(archive *state.Archive, request *SearchRequest) (scope, []*state.Item, error) {
	if request.Limit = cmp.Or(request.Limit, defaultResults); request.Limit < 0 {
		return scope{}, nil, Usagef("--limit must be 1 or more")
	}
	window, err := Window{Since: request.Since}.at(s.Now())
	if err != nil {
		return scope{}, nil, err
	}
	in, err := s.scope(s.store().Load, request.Feeds)
	if err != nil {
		return in, nil, err
	}
	items, err := archive.All(func(item *state.Item) bool { return in.includes(item.Feed) && window.holdsItem(item) })
	return in, items, err
}

// printFound prints a page of items. It reads on only until it has one more than the page, which says that there are more.
func (s *Skill) printFound(archive *state.Archive, in scope, items []*state.Item, query prose.Query, request SearchRequest, again Call, out Output) error {
	var cards []*card
	for _, item := range items {
		if len(cards) > max(request.From, 0)+request.Limit {
			break
		}
		content, err := archive.Content(item)
		if err != nil {
			return err
		}
		text := prose.Text(content)
		if len(query) == 0 || query.Score(prose.Fold(item.Title), prose.Fold(text)) > 0 {
			c := newCard(in, item)
			if c.text = prose.Truncate(text, excerptLength); out.JSON {
				c.Excerpt = prose.Truncate(text, excerptLength/2)
			}
			cards = append(cards, c)
		}
	}
	if again = again.With("feed", in.chosen).With("since", request.Since); request.Limit != defaultResults {
		again = again.With("limit", request.Limit)
	}
	return listing[*card]{
		key: "items", rows: cards, text: (*card).line, empty: "(no items found)",
		again: &again, from: request.From, limit: request.Limit, uncounted: true,
	}.print(s, out)
}

// Recent prints the latest archived items.
func (s *Skill) Recent(request SearchRequest, out Output) error {
	archive := s.store().Archive()
	defer archive.Close()
	in, items, err := s.candidates(archive, &request)
	if err != nil {
		return err
	}
	slices.Reverse(items)
	slices.SortStableFunc(items, newestFirst)
	return s.printFound(archive, in, items, nil, request, Call{Name: "list"}.With("items", true), out)
}

// newestFirst does not let a post dated next year stay on top.
func newestFirst(a, b *state.Item) int {
	return cmp.Compare(min(b.When().Unix(), b.Arrived.Unix()), min(a.When().Unix(), a.Arrived.Unix()))
}

// Search prints the archived items that hold all the words, best first. It ranks
// on the stored HTML, which is many times cheaper than converting it; only the
// results are converted, to drop those that matched in markup.
func (s *Skill) Search(request SearchRequest, out Output) error {
	query := prose.ParseQuery(request.Words)
	if len(query) == 0 {
		return Usagef("give a word to search for")
	}
	archive := s.store().Archive()
	defer archive.Close()
	in, items, err := s.candidates(archive, &request)
	if err == nil {
		items, err = rank(archive, items, query)
	}
	if err != nil {
		return err
	}
	return s.printFound(archive, in, items, query, request, Call{Name: "search"}.On("query", strings.Join(query, " ")), out)
}

func rank(archive *state.Archive, items []*state.Item, query prose.Query) ([]*state.Item, error) {
	scores, fold := make([]float64, len(items)), markupFolder(query)
	var workers errgroup.Group
	for worker, count := 0, runtime.GOMAXPROCS(0); worker < count; worker++ {
		workers.Go(func() (err error) {
			var content []byte
			for i := worker; i < len(items) && err == nil; i += count {
				content, err = archive.AppendContent(content[:0], items[i])
				scores[i] = query.Score(prose.Fold(items[i].Title), fold(content))
			}
			return err
		})
	}
	err := workers.Wait()
	var found []int
	for i, score := range scores {
		if score > 0 {
			found = append(found, i)
		}
	}
	slices.SortFunc(found, func(a, b int) int {
		return cmp.Or(cmp.Compare(scores[b], scores[a]), newestFirst(items[a], items[b]), b-a)
	})
	ranked := make([]*state.Item, len(found))
	for i, at := range found {
		ranked[i] = items[at]
	}
	return ranked, err
}

// markupFolder returns the cheapest folding of HTML that can reveal these words.
func markupFolder(query prose.Query) func(content []byte) string {
	words := strings.Join(query, "")
	mayBeEntity := strings.ContainsFunc(words, func(r rune) bool { return r >= utf8.RuneSelf || strings.ContainsRune(`&'"<>`, r) })
	hasOtherForms := strings.ContainsFunc(words, func(r rune) bool { return r >= utf8.RuneSelf && !prose.IsCJK(r) || r == '\'' })
	return func(content []byte) string {
		if mayBeEntity && bytes.IndexByte(content, '&') >= 0 {
			content = append(content[:0], html.UnescapeString(string(content))...)
		}
		if hasOtherForms {
			return prose.Fold(string(content))
		}
		prose.LowerASCII(content)
		return string(content)
	}
}
