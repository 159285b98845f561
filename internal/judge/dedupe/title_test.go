package dedupe

import "testing"

func TestHowMuchATitleSays(t *testing.T) {
	for title, want := range map[string]titleKind{
		"":                                    {blank: true, generic: true},
		"Release 3":                           {blank: true, generic: true},
		"Weekly links":                        {generic: true},
		"Ferry":                               {},
		"Senior Full-Stack Engineer - Remote": {distinctive: true},
		"Go 1.26 is released today":           {distinctive: true, long: true},
		"港口委员会批准建设新的渡轮码头": {distinctive: true, long: true},
	} {
		if got := readTitleKind(title); got != want {
			t.Errorf("%q: got %+v, want %+v", title, got, want)
		}
	}
}
