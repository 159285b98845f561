package vault

import (
	"strings"
	"testing"
)

func TestLineEndsTheRealSourcesSection(t *testing.T) {
	for name, page := range map[string]string{ // what is between « and » is the insertion
		"no section":        "Text\n«" + postBlock + "»",
		"no final newline":  "Text«\n" + postBlock + "»",
		"only in code":      "```\n## Sources\n```\n«" + postBlock + "»",
		"only in a quote":   "> ## Sources\n«" + postBlock + "»",
		"only in a comment": "%%\n## Sources\n%%\n«" + postBlock + "»",
		"code, then real":   "```\n## Sources\n```\n## Sources\n- a\n«" + postLine + "»\n## Later\n- b\n",
		"empty section":     "## sources\n«\n" + postLine + "\n»# Later\n",
		"underlined":        "Sources\n---\n\n- a\n«" + postLine + "»\nLater\n---\n",
		"star bullets":      "## Sources\n* a«\n*" + postLine[1:] + "»",
		"numbered":          "## Sources\n1. a\n«\n" + postLine + "»",
		"subsection":        "## Sources\n«\n" + postLine + "\n»### Old\n- a\n",
		"further reading":   "## Sources\n- a\n  - b\n«" + postLine + "»\n### Further reading\n- c\n",
		"mid-line comment":  "Some text %% todo\nthis later\n%%\n\nVisible end.\n«" + postBlock + "»",
		"hidden mid-line":   "- Text %% todo\n## Sources\n- a %% b\n«" + postBlock + "»",
		"comment in list":   "## Sources\n- a %% b\n\n## c\n%%\n«" + postLine + "»",
		"marks in code": "`%%` and\n```\na %% $$\n```\n## Sources\n- a\n«" + postLine +
			"»## Later\n%% b %% $$c$$\n",
		"only in maths":   "$$\n## Sources\n$$\n«" + postBlock + "»",
		"prices":          "Cost: $$\n\n## Sources\n- a\n«" + postLine + "»## Later\nCost: $$\n",
		"closing rule":    "## Sources\n- a\n«" + postLine + "»\n---\n\n## Later\n",
		"open fence":      "````go\ncode«\n````\n" + postBlock + "»",
		"open comment":    "<!-- draft\n«-->\n" + postBlock + "»",
		"open %% comment": "%% draft\n«%%\n" + postBlock + "»",
		"open in section": "## Sources\n~~~\nx\n«~~~\n\n" + postLine + "»",
		"URL in code":     "## Sources\n\n    https://example.com/post\n«\n" + postLine + "»",
		"URL in a title":  "## Sources\n- [On https://example.com/post](https://b.example/)\n«" + postLine + "»",
	} {
		t.Run(name, func(t *testing.T) {
			before, after := unmark(postFront + page)
			equal(t, wantEdit(t, before, Entry{Sources: post}, after).Added, 1)
		})
	}
}

func unmark(page string) (before, after string) {
	head, rest, _ := strings.Cut(page, "«")
	inserted, tail, _ := strings.Cut(rest, "»")
	return head + tail, head + inserted + tail
}

func TestOnlyTheMissingHalfIsAdded(t *testing.T) {
	for _, line := range []string{postLine, "- https://example.com/post.\n", "<http://www.example.com/post/>\n"} {
		wantEdit(t, "---\n---\n## Sources\n"+line, Entry{Sources: post}, postFront+"## Sources\n"+line)
	}
}

func TestSameURLChangesNothing(t *testing.T) {
	again := []Source{post[0], {URL: "https://example.com/post?utm_source=rss", Title: "Other", Date: "2027-02-02"}}
	equal(t, wantEdit(t, postFront+postBlock, Entry{Sources: again}, postFront+postBlock).Action, Unchanged)
	equal(t, wantEdit(t, "", Entry{Sources: again}, postFront+postBlock).Added, 1)
}

func TestSecondTitleForOneURLIsRemarkedOn(t *testing.T) {
	other := Source{URL: post[0].URL, Title: "Other", Date: "2027-02-02"}
	const remark = `"Other" is not listed, as the page has its URL under another title`
	equal(t, wantEdit(t, "", Entry{Sources: []Source{post[0], other}}, postFront+postBlock).Remark, remark)
	equal(t, wantEdit(t, postFront+postBlock, Entry{Sources: []Source{other}}, postFront+postBlock).Remark, remark)
	other.Title = ""
	equal(t, wantEdit(t, postFront+postBlock, Entry{Sources: []Source{post[0], other}}, postFront+postBlock).Remark, "")
}

func TestFeedTextStaysText(t *testing.T) {
	wantEdit(t, "", Entry{Sources: []Source{
		{URL: "https://a.example/x_(y) [[z]]", Title: "[[A]] #b\n<i> ![c](d) {{e}}", Date: "2027-01-01"},
		{URL: "javascript:alert(1)", Title: "[[Script]]", Date: "2027-01-02"},
	}}, `---
sources:
  - url: https://a.example/x_(y)%20%5B%5Bz%5D%5D
    date: 2027-01-01
    added_by: rss-ingest
  - title: "\\[\\[Script\\]\\]"
    date: 2027-01-02
    added_by: rss-ingest
---

## Sources

- 2027-01-01 — [\[\[A\]\] \#b \<i> !\[c\](d) {\{e}}](https://a.example/x_%28y%29%20%5B%5Bz%5D%5D)
- 2027-01-02 — \[\[Script\]\]
`)
}

func TestNoteGoesAboveSources(t *testing.T) {
	for name, c := range map[string]struct{ note, page string }{
		"plain":             {"New.", "Old.\n\n«New.\n\n»## Sources\n"},
		"tight heading":     {"\nNew.\r\nMore. \n", "Old.\n«\nNew.\nMore.\n\n»## Sources\n"},
		"no section":        {"New.", "Old.«\n\nNew.\n»"},
		"part of a line":    {"Go 1.2", "Go 1.26\n«\nGo 1.2\n»"},
		"part of a passage": {"released.", "Not yet\nreleased.\n«\nreleased.\n»"},
		"already there":     {"New.", "# Title\nNew.  \n## Sources\n«»"},
		"own Sources":       {"New.\n\n## Sources\n- a", "«New.\n\n### Sources\n- a\n\n»## Sources\n"},
		"own rule":          {"A\n\n---\n\nB", "«A\n\n---\n\nB\n\n»## Sources\n"},
		"opens with a rule": {"---\nA", "«---\n---\n\n---\nA\n»"},
		"open fence":        {"```\ncode", "«```\ncode\n```\n\n»## Sources\n"},
		"after open HTML":   {"New.", "<PRE>\nx\n«</pre>\n\nNew.\n»"},
	} {
		t.Run(name, func(t *testing.T) {
			before, after := unmark(c.page)
			wantEdit(t, before, Entry{Note: c.note}, after)
		})
	}
}
