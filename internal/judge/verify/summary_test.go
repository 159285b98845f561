package verify

import "testing"

func TestASummaryMayMoveOnFromThePage(t *testing.T) {
	sources := []CitedText{
		{ID: "release", Text: "Tern 18.09 released."},
		{ID: "jobs", Text: "Openings reached 9.21 million in May."},
		{ID: "the page", Text: "The latest stable Tern is 18.03, and there are a record 9.3 million openings."},
	}
	for now, want := range map[string]int{
		"The latest stable Tern is 18.09, and there are a record 9.2 million openings.": 0,
		"Tern 18.09 follows 18.03.": 0,
		"The latest stable Tern is 18.10, and there are a record 9.7 million openings.": 2,
	} {
		if misses := CheckSummary(now, sources); len(misses) != want {
			t.Errorf("%q: %v", now, misses)
		}
	}
}
