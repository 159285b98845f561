package summary

import "testing"

func TestGoodRepliesAreKept(t *testing.T) {
	for _, text := range []string{
		"The <select> element and <dialog> gain features, as does <script> loading. More follows.",
		"Use __init__ and compute 2*3*4; if a<b and c>d it fails.",
		"1984. That is the year it began.",
		"Pass *args and **kwargs to handlers[0](event), or 2**3**4.",
		"#1 on the chart at -5 degrees, with &amp; and C:\\*.txt.",
		"Models reason between <think> and </think> tags.",
	} {
		if got := PlainReply(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestRepliesLoseLinksAndDressing(t *testing.T) {
	for reply, want := range map[string]string{
		"## Gist\n\n- **One** thing\n- `Vec<T>` and Box<T>":          "Gist. One thing. Vec<T> and Box<T>",
		"See [it](https://a.test)![x](https://a.test/i) [[P|page]].": "See it page.",
		"Go (https://a.test/x?y=1) or www.a.test. Then\u202e stop.":  "Go or. Then stop.",
		"详见https://a.test/x了解。":                                      "详见了解。",
		"```text\r\nIt sails\r\nagain.\r\n```":                       "It sails again.",
		"* **One** **two**\n\n---\n\n这是**重点**。":                      "One two. 这是重点。",
		"[A](javascript:x(1)) [![b](/i)](/c \"d\") end":              "A end",
		"Mark it `[[nodiscard]]`.":                                   "Mark it [[nodiscard]].",
		"See _www.a.test_ ht\u200btps://a.test now.":                 "See now.",
	} {
		if got := PlainReply(reply); got != want {
			t.Errorf("%q: got %q, want %q", reply, got, want)
		}
	}
}
