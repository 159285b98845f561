package facts

import "testing"

func TestEditionsAndDatesThatDiffer(t *testing.T) {
	for _, test := range []struct {
		a, b string
		want bool
	}{
		{"Tarn 3.5.0 released", "Tarn v3.5 is out", false},
		{"Tarn 3.5.1 and 3.4.7 released", "Tarn 3.5.1 released", false},
		{"Tarn raises $2.5 million", "Tarn raises $2.4 million", false},
		{"Notes, March 2nd", "Notes 2026-03-02", false},
		{"Notes for 3/4/2026", "Notes for March 4", false},
		{"Tarn 3.5 RC1", "Tarn 3.5 RC2", true},
		{"Inside Tarn, Part II", "Inside Tarn, part three", true},
		{"DSA-5801-1 tarn", "DSA-5802-1 tarn", true},
		{"Menu for 2 March", "Menu for Mar. 3", true},
		{"Monday menu", "Tuesday menu", true},
		{"Week 3 Day 2", "Week 4 Day 2", true},
		{"tarn-db 3.5 is out", "tarn-db 3.6 released", true},
	} {
		got := ReadEdition(test.a, "").Differs(ReadEdition(test.b, "")) || DatesDiffer(test.a, test.b)
		if got != test.want {
			t.Errorf("%q and %q: got %v", test.a, test.b, got)
		}
	}
}

func FuzzNoTextDiffersFromItself(f *testing.F) {
	f.Add("Tarn v3.5.0-rc.1 #12 第3期 CVE-2026-1234 isn't due on 3 May", "U.S. pays $2.5m, twenty-five kg. Views: 3")
	f.Fuzz(func(t *testing.T, title, lead string) {
		edition := ReadEdition(title, lead)
		if edition.Differs(edition) || Clash(title, title+" ") || DatesDiffer(title, title) {
			t.Errorf("%q differs from itself", title)
		}
		if change := Compare(title, lead); change.Material && !change.Any {
			t.Errorf("%q to %q is material, and yet no change", title, lead)
		}
		if dissenters := Dissenters([]string{title, title, lead}); len(dissenters) > 1 {
			t.Errorf("%v of %q, %q and %q dissent", dissenters, title, title, lead)
		}
	})
}
