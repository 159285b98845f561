package skill

import (
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/judge/dedupe"
	"github.com/rss-ingest/rss-ingest/internal/judge/rank"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/state/lists"
)

// LeadLength is how many characters of an item's text are compared with others.
const LeadLength = 320

// Describe prepares items for ranking. It also returns up to length characters of each one's text.
func (f *Feeds) Describe(items []*state.Item, length int) (described []rank.Candidate, openings []string, err error) {
	openings, err = f.db.ConvertHTML(items, func(html string) string { return prose.Excerpt(html, length) })
	described = make([]rank.Candidate, len(openings))
	for i, opening := range openings {
		described[i] = f.forRanking(items[i], opening)
	}
	return described, openings, err
}

// forRanking describes an item by its headline, its opening and the categories that its feed gave it.
func (f *Feeds) forRanking(item *state.Item, opening string) rank.Candidate {
	const maxCategories = 5
	var described rank.Candidate
	described.Title = item.Title
	described.Lead = link.Remove(prose.Truncate(opening, LeadLength))
	if item.Title == "" {
		described.Title = prose.Truncate(described.Lead, 100)
	} else if NeedsFeedName(item.Title) {
		described.Title = f.NameOf(item) + ": " + item.Title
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
	words := strings.Fields(title)
	if len(title) > 40 || !slices.ContainsFunc(words, text.HasDigit) {
		return false
	}
	return len(strings.Join(slices.DeleteFunc(words, text.HasDigit), " ")) <= longestLabel
}

// InterestsForRanking describes each interest, in the same order.
func InterestsForRanking(interests []lists.Interest) []rank.StatedInterest {
	described := make([]rank.StatedInterest, len(interests))
	for i, interest := range interests {
		described[i] = rank.StatedInterest{Text: interest.Text, Words: interest.Words, Not: interest.Not}
	}
	return described
}
