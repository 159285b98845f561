package ingest

import (
	"slices"
	"testing"

	"github.com/rss-ingest/rss-ingest/vault"
)

func TestLinkingPages(t *testing.T) {
	pages := []vault.PageInfo{
		{Name: "York"}, {Name: "Tidal power"}, {Name: "Tidal power news"}, {Name: "Apple"}, {Name: "2027"},
		{Name: "PostgreSQL", Aliases: []string{"Postgres"}}, {Name: "比亚迪"}, {Name: "Diary"}, {Name: "Orkney"},
	}
	sources := []vault.Source{{Text: "York, tidal power, Apple, apple, Postgres, 2027, 比亚迪, Orkney"}}
	for note, want := range map[string]string{
		"York voted, and York won.":            "[[York]] voted, and York won.",
		"In York, tidal power runs Postgres.":  "In [[York]], [[Tidal power|tidal power]] runs [[PostgreSQL|Postgres]].",
		"比亚迪发布了新车。":                            "[[比亚迪]]发布了新车。",
		"Apple's case.":                        "[[Apple]]'s case.",
		"New York and York Minster, Yorkshire": "",
		"A call to Mayor York.":                "A call to Mayor [[York]].",
		"An apple fell in 2027.":               "",
		"Wow!York, see x.example/York":         "",
		"Diary is not in the source.":          "",
		"Orkney is the note's own page.":       "",
	} {
		if want == "" {
			want = note
		}
		if got := linkPages(note, sources, pages, "Orkney"); got != want {
			t.Errorf("%q: got %q", note, got)
		}
	}
}

func TestRetelling(t *testing.T) {
	const headline, text = "Council approves the harbour plan", "The mayor rejects all criticism of it."
	for later, want := range map[string]bool{
		"Harbour plan approved":            true,
		"Harbour plan fails":               false,
		"Council rejects the harbour plan": false,
		"":                                 false,
	} {
		if retells(later, headline, text) != want {
			t.Errorf("%q: want %v", later, want)
		}
	}
}

func TestAPageIsSplitOnlyIfItFillsARequest(t *testing.T) {
	for _, test := range []struct{ sizes, want []int }{
		{[]int{3, 4, 3, 1}, []int{3, 4, 3}},
		{[]int{3, 8}, []int{3}},
		{[]int{12, 1}, []int{10}},
		{[]int{1}, []int{1}},
	} {
		var groups [][]*candidate
		for _, size := range test.sizes {
			groups = append(groups, make([]*candidate, size))
		}
		var got []int
		for _, picks := range nextRequest(groups, 10) {
			got = append(got, len(picks))
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%v: got %v", test.sizes, got)
		}
	}
}
