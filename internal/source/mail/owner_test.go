package mail

import "testing"

func TestTheOwnersAddressIsHiddenInEverySpelling(t *testing.T) {
	reader := owner{"kim@example.org"}
	for text, want := range map[string]string{
		"Sent to Kim+news@example.org.":          "Sent to (your address).",
		"news.example/leave?u=kim%40example.org": "news.example/leave?u=(your address)",
		"bounce-kim=example.org@news.example":    "bounce-(your address)@news.example",
		"Write to editor@example.org.":           "Write to editor@example.org.",
	} {
		if got := reader.hideIn(text); got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}
