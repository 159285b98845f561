package digest

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestALongNoteKeepsTheRemarkAtItsEnd(t *testing.T) {
	long := strings.Repeat("The ferry sails. ", 50)
	for note, wantEnd := range map[string]string{
		"It **sails**.":                  "It sails.",
		long + "(unverified: 40)":        "… (unverified: 40)",
		"It sails (at noon) and " + long: "…",
	} {
		got := shortened(note)
		if !strings.HasSuffix(got, wantEnd) || utf8.RuneCountInString(got) > maxNoteChars+len(wantEnd) {
			t.Errorf("got %q, want it short and ending in %q", got, wantEnd)
		}
	}
}
