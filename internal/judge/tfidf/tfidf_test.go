package tfidf

import (
	"maps"
	"slices"
	"testing"
)

func weightOf(t *testing.T, c *Corpus, vector Vector, word string) float64 {
	t.Helper()
	weight, has := vector.Find(c.Term(word))
	if !has {
		t.Fatalf("no weight for %q", word)
	}
	return float64(weight.Value)
}

func TestFormsOfAWordShareATermAndStopWordsHaveNone(t *testing.T) {
	c := New([]Text{{Title: "The ferries and the ferry"}})
	if c.Size() != 1 || c.Term("ferries") != c.Term("ferry") || c.Term("the") != Unknown || c.Term("owl") != Unknown {
		t.Errorf("got %d terms: %v", c.Size(), c.Vectors)
	}
}

func TestWhatMakesATermWeighMore(t *testing.T) {
	c := New([]Text{{Title: "otter harbour", Lead: "tide quay gull gull"}, {Title: "harbour"}, {Title: "harbour"}})
	for reason, words := range map[string][2]string{
		"in the title": {"otter", "tide"},
		"earlier":      {"tide", "quay"},
		"repeated":     {"gull", "quay"},
		"rarer":        {"otter", "harbour"},
	} {
		if weightOf(t, c, c.Vectors[0], words[0]) <= weightOf(t, c, c.Vectors[0], words[1]) {
			t.Errorf("%s: %q does not outweigh %q", reason, words[0], words[1])
		}
	}
}

func TestAFeedsBoilerplateCountsForLittle(t *testing.T) {
	var texts []Text
	for _, title := range []string{"owls", "oaks", "tides", "gulls", "seals", "crabs"} {
		texts = append(texts, Text{Title: title, Lead: "subscribe", Outlet: Outlet{Feed: "a"}})
	}
	texts = append(texts, Text{Title: "otters", Lead: "subscribe", Outlet: Outlet{Feed: "b"}})
	c := New(texts)
	usual, rare := c.Distinctive(0), c.Distinctive(6)
	if 4*weightOf(t, c, usual, "subscribe") > weightOf(t, c, rare, "subscribe") {
		t.Errorf("got %v and %v", usual, rare)
	}
}

func TestSimilarityNeedsATitleAndMoreThanOneWord(t *testing.T) {
	c := New([]Text{
		{Title: "Ferry aground off Skye", Lead: "Read our newsletter."},
		{Title: "Skye ferry aground"},
		{Title: "Ferry fares rise"},
		{Title: "Otters return", Lead: "Read our newsletter."},
	})
	similarity := maps.Collect(c.NewScanner().Later(0))
	if similarity[1] < 4*similarity[2] || similarity[2] <= 0 || similarity[3] != 0 {
		t.Errorf("got %v, %v and %v", similarity[1], similarity[2], similarity[3])
	}
}

func TestCosinesCompareAnOutsideText(t *testing.T) {
	c := New([]Text{{Title: "Otters return"}, {Title: "Ferry fares rise"}, {Title: "Skye ferry aground"}})
	cosines := c.Cosines("ferries of Skye and Mull")
	if cosines[0] != 0 || cosines[1] == 0 || !slices.IsSorted(cosines) || cosines[2] > 1 {
		t.Errorf("got %v", cosines)
	}
}

func TestAScannerForgetsTheLastText(t *testing.T) {
	c := New([]Text{{Title: "Ferry aground off Skye"}, {Title: "Skye ferry aground"}, {Title: "Skye ferry fares"}})
	scanner := c.NewScanner()
	want := maps.Collect(scanner.Later(1))
	if first := maps.Collect(scanner.Later(0)); len(first) != 2 {
		t.Errorf("the first text is like %v", first)
	}
	if got := maps.Collect(scanner.Later(1)); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
