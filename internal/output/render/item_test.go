package render

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/state"
)

func TestAnItemsTextStaysText(t *testing.T) {
	day := time.Date(2027, 3, 4, 9, 0, 0, 0, time.UTC)
	for want, item := range map[string]skill.ShownItem{
		"### Pier opens\n- 2027-03-04 — https://a.example/1\n- id: k3\n\n> It is long.\n\n": {
			ID: "k3", Title: "Pier opens", Link: "https://a.example/1", Published: &day, Excerpt: "It is long.",
		},
		"### \\[\\[Home\\]\\] \\<b>\n- (no date)\n- id: k3\n\n": {
			ID: "k3", Title: "[[Home]]\n<b>", Link: "javascript:alert(1)",
		},
		"### A post with no title\n- (no date)\n- id: k3\n- pages: [[Piers]], [[Tides]]\n\n": {
			ID: "k3", Opening: "A post with no title", Pages: []string{"Piers", "Tides"},
		},
		"- updated: Pier, (no date) (id k3); it now says: 90 m — it no longer says: 80 m\n\n": {
			ID: "k3", Title: "Pier", Updated: true, Excerpt: "90 m", Was: "80 m",
		},
	} {
		if got := itemMarkdown(item); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestShrinkingEndsAndKeepsTheID(t *testing.T) {
	item := skill.ShownItem{
		ID: "k3", Title: strings.Repeat("long ", 100), Link: "https://a.example/1", Excerpt: "It is long.",
		Pages: []string{"Piers"}, AlsoIn: []state.Copy{{Feed: "Other"}},
	}
	for size := len(itemMarkdown(item)); shrink(&item); size = len(itemMarkdown(item)) {
		if len(itemMarkdown(item)) >= size {
			t.Fatalf("a step left it no smaller: %+v", item)
		}
	}
	if got := itemMarkdown(item); len(got) > 100 || !strings.Contains(got, "id: k3") {
		t.Errorf("got %q", got)
	}
}

func TestOnlyAnEmptyWeekIsADot(t *testing.T) {
	for want, counts := range map[string][]int{"···": {0, 0, 0}, "·▁█": {0, 1, 1000}, "▄█": {4, 8}} {
		if got := bars(counts); got != want {
			t.Errorf("%v: got %s, want %s", counts, got, want)
		}
	}
}

func TestNoCellIsAFormula(t *testing.T) {
	got := asText("=1+1", "-5", "＠SUM", "a=b", "")
	if want := []string{"'=1+1", "'-5", "'＠SUM", "a=b", ""}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
