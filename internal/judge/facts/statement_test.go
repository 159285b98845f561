package facts

import "testing"

func TestClash(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"Council approves the pier", "Council backs the pier - Gazette"}: false,
		{"Prices rise as wages fall", "Prices rise, as wages fall"}:       false,
		{"Council approves the pier", "Council rejects the pier"}:         true,
		{"The pier is safe", "The pier isn't safe"}:                       true,
		{"Two million see the pier", "Two billion see the pier"}:          true,
		{"It is 5 outside", "It is -5 outside"}:                           true,
		{"股价大涨", "股价大跌"}:                                                  true,
	} {
		if got := Clash(pair[0], pair[1]); got != want {
			t.Errorf("%q: got %v", pair, got)
		}
	}
}
