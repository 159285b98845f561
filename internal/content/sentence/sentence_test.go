package sentence

import (
	"slices"
	"strings"
	"testing"
)

func TestSentenceEnds(t *testing.T) {
	for _, want := range [][]string{
		{"Dr. Ames met Mrs. Bell. ", "They talked."},
		{"The U.S. Senate sat. ", "It rose at 5 p.m. ", "Then it left the U.S. ", "The end."},
		{"Get v1.2 now. ", "Version 2.0.1 follows."},
		{"See https://a.test/x.HTML?q=1!B for more. ", "Done."},
		{"He said “Stop.” ", "“Why?” she asked. ", "Nobody knew."},
		{"J. R. Hartley wrote No. 5 on Jan. 3. ", "I said no. ", "Fine."},
		{"1. Install it, e.g. Debian's build. ", "Run it."},
		{"Das ist z. B. am 3. Oktober so. ", "Bis 4. Mai gilt der 2. Plan. ", "Es steht 2 zu 1. ", "Gut."},
		{"Biuro jest przy ul. Długiej 5. ", "Zapraszamy."},
		{"今天发布了新版本。", "太好了！", "你用过吗？", "他说：“好。”", "完。"},
		{"「行こう。」と彼は言った。", "雨だった。"},
		{"यह पहला है। ", "यह दूसरा है।"},
	} {
		if got := slices.Collect(Split(strings.Join(want, ""))); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestCutAtSentence(t *testing.T) {
	const text = "Dr. Ames sailed home. 船到了。It rained."
	for limit, want := range map[int]string{
		0: "", 12: "Dr. Ames…", 21: "Dr. Ames sailed home.", 35: "Dr. Ames sailed home. 船到了。", 36: text,
	} {
		if got := Cut(text, limit); got != want {
			t.Errorf("%d: got %q, want %q", limit, got, want)
		}
	}
}

func TestJoinClosesEachSentence(t *testing.T) {
	for want, parts := range map[string][]string{
		"Pier opens. It is long.": {"Pier opens", "", "It is long"},
		"Really? Yes.":            {"Really?", "Yes."},
		"码头开放。很长。":                {"码头开放", "很长"},
	} {
		if got := Join(parts...); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
