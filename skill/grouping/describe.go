package grouping

import (
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/judge/dedupe"
	"github.com/rss-ingest/rss-ingest/internal/judge/rank"
	"github.com/rss-ingest/rss-ingest/internal/parallel"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/state/lists"
)

// LeadLength is how many characters of an item's text are compared with others.
const LeadLength = 320

// Describe prepares items for ranking. It also returns up to length characters of each one's text.
func (g Grouper) Describe(items []*state.Item, length int) (described []rank.Candidate, openings []string, err error) {
	openings, err = g.DB.Texts.Convert(items, func(html string) string { return prose.Excerpt(html, length) })
	if err != nil {
		return nil, nil, err
	}
	opened := make([]openedItem, len(items))
	for i, item := range items {
		opened[i] = openedItem{item: item, headline: item.Title, opening: openings[i]}
		if NeedsFeedName(item.Title) {
			opened[i].headline = g.NameOf(item) + ": " + item.Title
		}
	}
	return parallel.Map(opened, forRanking), openings, nil
}

// openedItem is an item with what had to be looked up for it.
type openedItem struct {
	item              *state.Item
	headline, opening string
}

// forRanking describes an item by its headline, its opening and the categories that its feed gave it.
func forRanking(opened openedItem) rank.Candidate {
	const maxCategories = 5
	item := opened.item
	var described rank.Candidate
	described.Title = opened.headline
	described.Lead = link.Remove(strings.TrimSuffix(prose.Truncate(opened.opening, LeadLength), "…"))
	if item.Title == "" {
		described.Title = prose.Truncate(described.Lead, 100)
	}
	for _, category := range item.Categories[:min(len(item.Categories), maxCategories)] {
		described.Lead += ". " + category
	}
	if len(item.Categories) > 0 {
		described.Category = item.Categories[0]
	}

	described.Wanted = item.Wanted
	described.Feed = item.Outlet()
	described.Time = item.When()
	if described.Time.After(item.Arrived) {
		described.Time = item.Arrived
	}
	address, err := link.Parse(item.Link)
	if err == nil {
		described.Site = address.Hostname()
	}
	// Google News links only to itself, and ends each headline with the outlet's name.
	dash := strings.LastIndex(described.Title, " - ")
	if described.Site == "news.google.com" && dash > 0 {
		described.Site = described.Title[dash:]
		described.Title = described.Title[:dash]
	}
	described.Notice = dedupe.IsNotice(item.Title, item.Link)
	described.Original = item.ID
	if item.First != nil {
		described.Original = item.First.ID
	}
	return described
}

// NeedsFeedName reports whether a title is little but a number, as "v2.3.1" is, and says nothing without its feed.
func NeedsFeedName(title string) bool {
	const longestLabel = len("Release ")
	if len(title) > 40 || !text.HasDigit(title) {
		return false
	}
	words := strings.Fields(title)
	return len(strings.Join(slices.DeleteFunc(words, text.HasDigit), " ")) <= longestLabel
}

// DescribeInterests describes each interest, in the same order.
func DescribeInterests(interests []lists.Interest) []rank.StatedInterest {
	described := make([]rank.StatedInterest, len(interests))
	for i, interest := range interests {
		described[i] = rank.StatedInterest{Text: interest.Text, Words: interest.Words, Not: interest.Not}
	}
	return described
}
