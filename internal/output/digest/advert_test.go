package digest

import "testing"

func TestIsAdvert(t *testing.T) {
	for title, want := range map[string]bool{
		"[Sponsor] A timer for your desk":    true,
		"Sponsored: A timer":                 true,
		"A timer (sponsored)":                true,
		"Save on this lens - Deal Alert":     true,
		"【推广】计时器":                            true,
		"Sponsor leaves the club":            false,
		"Ferry: sponsored swim raises funds": false,
		"Sponsored":                          false,
		"":                                   false,
	} {
		if IsAdvert(title, []string{"Advertising"}) != want {
			t.Errorf("%q: want %v", title, want)
		}
	}
	if !IsAdvert("A timer", []string{"Tools", "Sponsored"}) {
		t.Error("a category is a label too")
	}
}
