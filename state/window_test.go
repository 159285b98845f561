package state

import (
	"testing"
	"time"
)

func TestWhichDatesAWindowHolds(t *testing.T) {
	var undated time.Time
	later := newYear.Add(day)
	for name, test := range map[string]struct {
		window    Window
		published time.Time
		want      bool
	}{
		"its first moment":         {Window{Start: newYear, End: later}, newYear, true},
		"its last moment":          {Window{Start: newYear, End: later}, later, true},
		"before it":                {Window{Start: later}, newYear, false},
		"after it":                 {Window{End: newYear}, later, false},
		"no date, and no bounds":   {Window{}, undated, true},
		"no date, and only an end": {Window{End: later}, undated, false},
	} {
		if got := test.window.Holds(test.published); got != test.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
