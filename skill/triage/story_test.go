package triage

import (
	"slices"
	"testing"

	"github.com/rss-ingest/rss-ingest/state"
)

func TestTheSideThatTheLeadHidesIsShown(t *testing.T) {
	const approves, rejects = "Council approves new harbour pier", "Council rejects new harbour pier"
	for name, c := range map[string]struct{ headlines, want []string }{
		"all agree":         {[]string{approves, approves, approves}, nil},
		"one differs":       {[]string{approves, approves, rejects}, []string{rejects}},
		"its copies do too": {[]string{approves, approves, approves, rejects, rejects}, []string{rejects}},
		"the lead differs":  {[]string{rejects, approves, approves, approves}, []string{approves}},
	} {
		var reports []*state.Item
		for _, headline := range c.headlines {
			reports = append(reports, &state.Item{Title: headline})
		}
		var got []string
		for _, item := range dissenters(reports) {
			got = append(got, item.Title)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestEachFeedKeepsItsBestStories(t *testing.T) {
	var stories []*RankedStory
	for _, id := range []string{"a1", "a2", "b1", "a3", "b2"} {
		stories = append(stories, &RankedStory{Items: []*state.Item{{ID: id, Feed: id[:1]}}})
	}
	for limit, want := range []string{"a1a2b1a3b2", "a1b1", "a1a2b1b2"} {
		got := ""
		for _, story := range atMostPerFeed(stories, limit) {
			got += story.Items[0].ID
		}
		if got != want {
			t.Errorf("limit %d: got %s, want %s", limit, got, want)
		}
	}
}
