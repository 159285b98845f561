package sets

import (
	"slices"
	"strings"
	"testing"
)

func TestResultsKeepTheirOrderAndLeaveTheInputAlone(t *testing.T) {
	words := strings.Fields("pier quay Pier dock quay")
	for want, got := range map[string][]string{
		"pier quay dock":                 DistinctBy(words, strings.ToLower),
		"pier Pier dock":                 Without(words, []string{"quay", "mole"}),
		"pier quay Pier dock quay":       AppendNew(words, "dock"),
		"pier quay Pier dock quay jetty": AppendNew(slices.Clip(words), "jetty"),
	} {
		if strings.Join(got, " ") != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if got := strings.Join(words, " "); got != "pier quay Pier dock quay" {
		t.Errorf("the input became %q", got)
	}
}
