package rank

import (
	"slices"
	"testing"
)

func TestOnlyAStoryWhoseSubjectIsUnwantedSinks(t *testing.T) {
	sport := StatedInterest{Text: "sport", Words: []string{"hockey", "football", "Olympics", "足球"}, Not: true}
	for _, c := range []struct {
		title, lead, category string
		sunkBy                string
	}{
		{"Canada wins the hockey final", "", "", "hockey"},
		{"A late goal wins the cup", "", "Sport", "sport"},
		{"United sack their manager", "The football club is last. Football has seen nothing like it.", "", "football"},
		{"足球决赛今晚举行", "", "", "足球"},
		{"Police name suspect in ice rink shooting", "Two people were killed at a high school hockey game.", "", ""},
		{"Two shot dead at a school hockey game", "", "", ""},
		{"Train derails during the Olympics", "", "", ""},
		{"Measles outbreak closes schools", "Football and hockey matches are off.", "Health", ""},
	} {
		report := item("a", c.title, c.lead+". "+c.category)
		report.Category = c.category
		placed := Stories([]Candidate{report}, Owner{Interests: []StatedInterest{sport}})[0]
		sunkBy := ""
		if placed.Sunk {
			sunkBy = placed.Matches[0].Word
		}
		if sunkBy != c.sunkBy {
			t.Errorf("%q was sunk by %q, want %q", c.title, sunkBy, c.sunkBy)
		}
	}
}

var (
	aground = item("a", "Ferry runs aground off Skye", "All 140 passengers were taken off the ferry by lifeboat.")
	rescue  = item("b", "Lifeboats rescue passengers from grounded Skye ferry", "The ferry ran aground in fog.")
	roundup = item("c", "Skye ferry aground; Tarn loses rows; otters return to harbour", "Passengers were rescued.")
)

func TestARoundupLendsItsStoryNoPage(t *testing.T) {
	pages := []PageNames{{Names: []string{"Tarn"}}, {Names: []string{"Skye"}}}
	stories := Stories([]Candidate{aground, rescue, roundup}, Owner{Pages: pages})
	if len(stories) != 1 || !slices.Equal(stories[0].Pages, []int{1}) {
		t.Errorf("got %+v", stories)
	}
}

func TestARoundupThatMatchesAnInterestStandsAlone(t *testing.T) {
	stories := Stories([]Candidate{aground, rescue, roundup}, Owner{Interests: []StatedInterest{{Text: "Tarn"}}})
	if len(stories) != 2 || !slices.Equal(stories[0].Members, []int{2}) || len(stories[1].Matches) > 0 {
		t.Errorf("got %+v", stories)
	}
}

func TestAnInterestInOneReportsAsideStillRaisesTheStory(t *testing.T) {
	withAside := rescue
	withAside.Lead += " Also today: Tarn loses rows."
	stories := Stories([]Candidate{aground, withAside}, Owner{Interests: []StatedInterest{{Text: "Tarn"}}})
	if !slices.Equal(leads(stories), []int{1}) || !stories[0].Matches[0].IsAside {
		t.Errorf("got %+v", stories)
	}
}

func TestARecordedRoundupIsNotContinued(t *testing.T) {
	for earlier, want := range map[*Candidate]bool{&aground: true, &roundup: false} {
		owner := Owner{Choices: []Choice{{Candidate: *earlier, Outcome: Kept}}}
		if Stories([]Candidate{rescue}, owner)[0].Follows != want {
			t.Errorf("following %q is not %v", earlier.Title, want)
		}
	}
}

func TestAlertedAndSavedItemsComeFirstAndAreNeverFoldedOrSunk(t *testing.T) {
	items := []Candidate{item("d", "A database loses rows", ""), aground, rescue, item("e", "Ferry fares rise", "")}
	items[1].Wanted = true
	items[2].Wanted = true
	items[3].Alerted = true
	stories := Stories(items, Owner{Interests: []StatedInterest{{Text: "databases"}, {Text: "ferry", Not: true}}})
	got := leads(stories)
	if len(got) != 4 || got[0] != 3 || got[3] != 0 {
		t.Errorf("got %v", got)
	}
	if slices.ContainsFunc(stories, func(s Placing) bool { return s.Sunk }) {
		t.Errorf("got %+v", stories)
	}
}
