package vault

import (
	"slices"
	"strings"
	"testing"
)

func TestAnEditedNowIsFoundOnARenamedPageByTheNoteThatCameWithIt(t *testing.T) {
	v := newVault(t, nil)
	first := record(t, v, Entry{Page: "Ferry", Note: "A second boat was ordered.", Now: "Two boats will sail."})[0]
	edited := strings.Replace(contents(t, v)[first.Path], "Two boats", "Two small boats", 1)
	put(t, v, "agent/pages/rss/Boats.md", edited)
	put(t, v, first.Path, "Another page has taken the name.\n")

	report := undo(t, v, first.Change)
	if !slices.Contains(report.Unresolved(), "Boats") {
		t.Errorf("the page that keeps the Now is not named: %+v", report.Pages)
	}
}
