package state

import "testing"

func TestChangedMaterially(t *testing.T) {
	for _, test := range []struct {
		before, after string
		want          bool
	}{
		{"We recevie teh mail", "We receive the mail", false},
		{"It is definotely wel made", "It is definitely well made.", false},
		{"Our web site", "our website!", false},
		{"It rose rose in in May", "It rose in May", false},
		{"Better then ever", "Better than ever", false},
		{"A apple fell", "An apple fell", false},
		{"Fine post. 3 comments", "Fine post. 14 comments", false},
		{"See https://a.example/p?token=1", "See https://a.example/p?token=2", false},
		{"All is well", "The east region is down", true},
		{"It is safe", "It is not safe", true},
		{"It is now safe", "It is not safe", true},
		{"It is safe", "It is unsafe", true},
		{"We can go", "We can't go", true},
		{"It costs 40", "It costs 25", true},
		{"It costs 1.5", "It costs 15", true},
		{"Five million", "Five billion", true},
		{"Talks with Iran", "Talks with Iraq", true},
		{"Leeds beat York", "York beat Leeds", true},
		{"Due in June", "Due in July", true},
		{longText, longText + " Update: it is called off.", true},
		{"股价上涨", "股价下跌", true},
		{"", "Now with text", true},
	} {
		if got := ChangedMaterially(test.before, test.after); got != test.want {
			t.Errorf("%q to %q: got %v", test.before, test.after, got)
		}
		if got := ChangedMaterially(test.after, test.before); got != test.want {
			t.Errorf("%q to %q: got %v", test.after, test.before, got)
		}
	}
}
