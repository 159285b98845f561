package grouping

import (
	"testing"
	"time"

	"github.com/rss-ingest/rss-ingest/state"
)

func TestABareVersionNeedsItsFeedsName(t *testing.T) {
	for title, want := range map[string]bool{
		"v2.3.1": true, "Release 17.2": true, "PostgreSQL 17.2 is out": false, "Welcome": false, "": false,
	} {
		if NeedsFeedName(title) != want {
			t.Errorf("%q: want %v", title, want)
		}
	}
}

func TestHowAnItemIsDescribedForRanking(t *testing.T) {
	arrived := time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC)
	for name, test := range map[string]struct {
		item              state.Item
		opening           string
		title, lead, site string
	}{
		"a plain one": {
			state.Item{Title: "Pier opens", Link: "https://a.example/1"}, "See https://a.example/x now",
			"Pier opens", "See now", "a.example",
		},
		"it has no title": {state.Item{}, "The ferry is late…", "The ferry is late", "The ferry is late", ""},
		"it comes through Google News": {
			state.Item{Title: "Pier opens - Isle Post", Link: "https://news.google.com/1"}, "",
			"Pier opens", "", " - Isle Post",
		},
		"it is dated next year": {state.Item{Title: "Pier", Published: arrived.AddDate(1, 0, 0)}, "", "Pier", "", ""},
	} {
		test.item.Arrived = arrived
		got := forRanking(openedItem{item: &test.item, headline: test.item.Title, opening: test.opening})
		if got.Title != test.title || got.Lead != test.lead || got.Site != test.site {
			t.Errorf("%s: got %q, %q and %q", name, got.Title, got.Lead, got.Site)
		}
		if !got.Time.Equal(arrived) {
			t.Errorf("%s: it is dated %v", name, got.Time)
		}
	}
}

func TestAStoryAlwaysHasAnAgreeingSide(t *testing.T) {
	const approves, rejects = "Council approves new harbour pier", "Council rejects new harbour pier"
	for name, test := range map[string]struct {
		headlines  []string
		dissenting int
	}{
		"one report":      {[]string{approves}, 0},
		"all agree":       {[]string{approves, approves}, 0},
		"one differs":     {[]string{approves, rejects, approves}, 1},
		"one against one": {[]string{approves, rejects}, 1},
	} {
		var items []*state.Item
		for _, headline := range test.headlines {
			items = append(items, &state.Item{Title: headline})
		}
		agreeing, dissenting := SplitSides(items)
		if len(dissenting) != test.dissenting || len(agreeing) != len(items)-test.dissenting {
			t.Errorf("%s: %d agree and %d dissent", name, len(agreeing), len(dissenting))
		}
	}
}
