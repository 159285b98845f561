package facts

import (
	"strings"
	"testing"
)

func TestNames(t *testing.T) {
	for plain, want := range map[string]string{
		"A call from President Joe Biden to the U.S. Senate.": "Joe Biden|US Senate",
		"It has 5 GB, says Calder's chief, Dr. Rowe.":         "Calder|Rowe",
		"the iPad and the M3":                                 "iPad",
		"市长王明":                                                "",
	} {
		var got []string
		for _, name := range Names(plain) {
			got = append(got, name.Written())
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%q: got %q, want %q", plain, got, want)
		}
	}
}

func TestNamesByThemselves(t *testing.T) {
	for plain, want := range map[string]string{
		"a parser in Go":               "Go",
		"Go 1.26 is out":               "Go",
		"Go home. We play Pokemon Go.": "Pokemon",
		"Where To Go From Here":        "Where From Here",
		"talks with the U.S. and WHO":  "US WHO",
		"用AI写代码":                       "AI",
	} {
		if got := strings.Join(NamesByThemselves(plain), " "); got != want {
			t.Errorf("%q: got %q, want %q", plain, got, want)
		}
	}
}
