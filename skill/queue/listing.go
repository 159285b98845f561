package queue

import (
	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/judge/rank"
	"github.com/rss-ingest/rss-ingest/internal/judge/tfidf"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/state"
)

// Listing is the items of a fetch or a backfill, of which any beginning may be printed.
type Listing struct {
	// Items are in the order in which they are to get room. There may be fewer than Total.
	Items []ListedItem
	// Total counts all that there is to print, copies included.
	Total    int
	Problems []skill.Problem
	// Unreachable says that there are no items, and no feed could be reached.
	Unreachable bool
}

// ListedItem is an item with its place in the output, which is grouped by feed.
type ListedItem struct {
	skill.ShownItem
	FeedPlace int `json:"-"`
}

// listItems reads the entries of a plan until they surely fill room bytes, or all of them if room is 0.
func listItems(w *skill.Workspace, plan []*entry, brief bool, room int) ([]ListedItem, error) {
	var listed []ListedItem
	used := 0
	for _, next := range plan {
		if room > 0 && used > room {
			break
		}
		item, err := readEntry(w, next, brief)
		if err != nil {
			return nil, err
		}
		listed = append(listed, ListedItem{ShownItem: item, FeedPlace: next.feed})
		used += len(item.ID) + len(item.Title) + len(item.Link)
		if item.DuplicateOf == nil {
			used += len(item.Excerpt)
		}
	}
	if len(listed) == 0 {
		return nil, nil
	}
	addHints(w.Pages(), listed)
	for i, next := range plan[:len(listed)] {
		if !next.updated {
			continue
		}
		item := &listed[i].ShownItem
		if err := DescribeChange(w, item, next.item); err != nil {
			return nil, err
		}
		if brief {
			item.Excerpt = ""
			item.Was = ""
		}
	}
	return listed, nil
}

// readEntry returns an entry as the agent gets it. The pages that concern it are left to addHints.
func readEntry(w *skill.Workspace, next *entry, brief bool) (skill.ShownItem, error) {
	item := w.Feeds.NewItem(next.item)
	item.AlsoIn = []state.Copy{}
	item.Pages = []string{}
	item.RecordedIn = []string{}
	item.DuplicateOf = next.repeatOf
	for _, other := range next.copies {
		item.AlsoIn = append(item.AlsoIn, state.Copy{ID: other.ID, Feed: w.Feeds.NameOf(other), Link: other.Link})
	}

	html, err := w.DB.Texts.HTML(next.item)
	if err != nil {
		return item, err
	}
	item.Opening = prose.Excerpt(html, skill.ExcerptLength)
	if !brief && !next.updated {
		item.Excerpt = item.Opening
	}
	return item, nil
}

// Describe returns one item as a fetch would list it.
func Describe(w *skill.Workspace, item *state.Item) (skill.ShownItem, error) {
	listed, err := listItems(w, []*entry{{item: item}}, false, 0)
	if err != nil {
		return skill.ShownItem{}, err
	}
	return listed[0].ShownItem, nil
}

// addHints names the pages that each item mentions, and those that cite it or a copy of it.
func addHints(p skill.KnownPages, items []ListedItem) {
	if len(p.All) == 0 {
		return
	}
	texts := make([]tfidf.Text, len(items))
	for i, item := range items {
		texts[i] = tfidf.Text{Title: item.Title, Lead: link.Remove(item.Opening)}
	}
	for i, mentioned := range rank.Hints(texts, p.ForRanking()) {
		links := []string{items[i].CitedAs}
		for _, other := range items[i].AlsoIn {
			links = append(links, other.Link)
		}
		items[i].Pages = p.NamesOf(mentioned)
		items[i].RecordedIn = p.Citing(links...)
	}
}
