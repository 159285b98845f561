package summary

import "testing"

func TestAbridgeKeepsTheOpeningAndTheEnding(t *testing.T) {
	for _, c := range []struct {
		text, opening, ending string
		limit                 int
	}{
		{"A short text.", "A short text.", "", 40},
		{"A ferry is aground. Nobody was hurt, the crew of it said. It is an ad.", "A ferry is aground.", "It is an ad.", 60},
		{"one two three four five six seven eight nine ten", "one two three four five six…", "…ten", 32},
		{"渡轮在斯凯岛附近搁浅了。船员说没有人受伤，乘客都已上岸。广告。", "渡轮在斯凯岛附近搁浅了。", "广告。", 20},
	} {
		opening, ending, omitted := Abridge(c.text, c.limit)
		if opening != c.opening || ending != c.ending || (omitted > 0) != (c.ending != "") {
			t.Errorf("%q: got %q, %q, %d", c.text, opening, ending, omitted)
		}
	}
}
