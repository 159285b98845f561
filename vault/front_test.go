package vault

import (
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/rss-ingest/rss-ingest/vault/page"
)

func TestSourceJoinsTheListInItsOwnStyle(t *testing.T) {
	const flow = `{url: "https://example.com/post", date: 2027-01-01, added_by: rss-ingest}`
	const unindented = "- url: https://example.com/post\n  date: 2027-01-01\n  added_by: rss-ingest\n"
	const oddities = "# why\nz: 1 # last first\naliases: [One]\nsee:\n  - [[Unquoted]]\nday: 2020-01-02\nicon: 🌳\n" +
		"about: |\n  one\n  ---\n  two\n"
	for name, c := range map[string]struct{ before, after string }{
		"indented":          {"sources:\n  - url: a\nz: 1\n", "sources:\n  - url: a\n" + postEntry + "z: 1\n"},
		"unindented":        {"sources:\n- url: a\nz: 1\n", "sources:\n- url: a\n" + unindented + "z: 1\n"},
		"wide bullet":       {"sources:\n-   a\n", "sources:\n-   a\n-   https://example.com/post\n"},
		"empty flow":        {"sources: []\n", "sources: [" + flow + "]\n"},
		"flow":              {"sources: [{url: a}] # [x]\n", "sources: [{url: a}, " + flow + "] # [x]\n"},
		"flow over lines":   {"sources: [\n  {url: a},\n]\n", "sources: [\n  {url: a}, " + flow + ",\n]\n"},
		"flow with comment": {"sources: [{url: a} # c\n  ]\n", "sources: [{url: a} # c\n  , " + flow + "]\n"},
		"no value":          {"sources:\nz: 1\n", "sources:\n" + postEntry + "z: 1\n"},
		"no value, comment": {"sources: # soon\n", "sources: # soon\n" + postEntry},
		"null":              {"sources: null\nz: 1\n", "sources:\n" + postEntry + "z: 1\n"},
		"tilde":             {"sources: ~ # none\n", "sources: # none\n" + postEntry},
		"absent":            {"z: 1\n", "z: 1\nsources:\n" + postEntry},
		"empty block":       {"", "sources:\n" + postEntry},
		"empty mapping":     {"{}\n", "{sources: [" + flow + "]}\n"},
		"indented mapping": {" z: 1\n",
			" z: 1\n sources:\n   - url: https://example.com/post\n     date: 2027-01-01\n     added_by: rss-ingest\n"},
		"quoted key":         {"\"sources\":\n  - url: a\n", "\"sources\":\n  - url: a\n" + postEntry},
		"nested namesake":    {"x:\n  sources: [a]\n", "x:\n  sources: [a]\nsources:\n" + postEntry},
		"strings":            {"sources:\n  - a book\n", "sources:\n  - a book\n  - https://example.com/post\n"},
		"quoted wiki-links":  {`sources: ["[[É]]"]` + "\n", `sources: ["[[É]]", "https://example.com/post"]` + "\n"},
		"unquoted wiki-link": {"sources:\n  - [[A]]\n", "sources:\n  - [[A]]\n  - https://example.com/post\n"},
		"comment below": {"sources:\n  - url: a\n\n# next\nz: 1\n",
			"sources:\n  - url: a\n" + postEntry + "\n# next\nz: 1\n"},
		"block scalar last": {"sources:\n  - why: |\n      a\n      # b\nz: 1\n",
			"sources:\n  - why: |\n      a\n      # b\n" + postEntry + "z: 1\n"},
		"line separator": {"a: \"x\u2028 y\"\nsources:\nz: 1\n",
			"a: \"x\u2028 y\"\nsources:\n" + postEntry + "z: 1\n"},
		"template": {"created: {{date}}\n", "created: {{date}}\nsources:\n" + postEntry},
		"oddities": {oddities, oddities + "sources:\n" + postEntry},
	} {
		t.Run(name, func(t *testing.T) {
			before, after := "---\n"+c.before+"---\nText\n", "---\n"+c.after+"---\nText\n"+postBlock
			equal(t, wantEdit(t, before, Entry{Sources: post}, after).Added, 1)
			wantEdit(t, "\uFEFF"+withCRLF(before), Entry{Sources: post}, "\uFEFF"+withCRLF(after))
		})
	}
}

func withCRLF(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }

func TestClosingFenceAtTheVeryEnd(t *testing.T) {
	wantEdit(t, "---\n---", Entry{Sources: post}, postFront+postBlock)
}

func TestPageWithoutFrontmatterGetsOnlyTheNewSource(t *testing.T) {
	const body = "See [old](https://old.example/).\n"
	wantEdit(t, body, Entry{Sources: post}, postFront+"\n"+body+postBlock)
	wantEdit(t, "\uFEFF"+body, Entry{Sources: post}, "\uFEFF"+postFront+"\n"+body+postBlock)
}

func TestDoubtfulPagesAreRefusedWithLineAndCause(t *testing.T) {
	for page, problem := range map[string]string{
		"---\na: 1\nsummary: Go 1.26: news\n---\n":    "line 3: invalid YAML",
		"---\na: 1\nb: 2\na: 3\n---\n":                `line 4: duplicate key "a", first on line 2`,
		"---\na: 1\n\nText\n":                         "line 1: the frontmatter is not closed",
		"+++\na = 1\n+++\n":                           "line 1: the frontmatter is TOML",
		";;;\n{}\n;;;\n":                              "line 1: the frontmatter has an unusual fence",
		"---\na: 1\nsources: [[Page]]\n---\n":         "line 3: sources is an unquoted wiki-link",
		"---\nsources: a book\n---\n":                 "line 2: sources is not a list",
		"---\nJust text\n---\n":                       `line 2: the frontmatter is not "key: value" lines`,
		"---\na: 1\n--- b\n---\n":                     "line 3: the frontmatter holds a second YAML document",
		"---\nsources: &s [a]\nsame: *s\n---\n":       "line 2: cannot edit sources",
		"\n---\na: 1\n---\n":                          "line 1: white space comes before the frontmatter",
		"a\n" + strings.Repeat("> ", 201):             "line 2: over 200 levels of nesting",
		strings.Repeat("[a](", 2001):                  "line 1: over 200 levels of nesting or 2000 links",
		"fine\ncaf\xe9\n":                             "line 2: not UTF-8",
		"\xff\xfeH\x00i\x00":                          "line 1: UTF-16",
		"---\ra: 1\r---\r":                            "line 1: lines end in a bare CR",
		strings.Repeat("x", page.MaxSize+1):           "larger than the limit of 4 MiB",
		strings.Repeat("x", page.MaxSize-len("full")): "would become larger than the limit",
	} {
		t.Run(problem, func(t *testing.T) {
			wantRefusal(t, newVault(t, fileSet{"agent/P.md": page}), []Entry{{Page: "P", Sources: post}},
				"agent/P.md: "+problem)
		})
	}
}

func TestSummaryReadsBackAsTheSameText(t *testing.T) {
	for _, text := range []string{"Go 1.26: news", "a #b", "C#", "no", "On", "1.10", "12:30", "~", "a, b", "[x]",
		`"hi" \`, "ends:", "- a", "👩‍💻"} {
		v := newVault(t, nil)
		path := record(t, v, Entry{Page: "P", Summary: text})[0].Path
		content := page.Read(contents(t, v)[path])
		var got map[string]any
		must(t, yaml.Unmarshal([]byte(content.Front()), &got))
		equal(t, got, map[string]any{"summary": text})
	}
}

func TestTagsAndSummaryOnAnExistingPage(t *testing.T) {
	entry := Entry{Tags: []string{"go", "db", "DB"}, Summary: "New"}
	for _, c := range []struct{ before, after, remark string }{
		{"tags: [Go]\n", "tags: [Go, db]\nsummary: New\n", ""},
		{"summary:\ntags:\n- \"#go\"\n", "summary: New\ntags:\n- \"#go\"\n- db\n", ""},
		{"tags: \nsummary: ''\n", "tags: [go, db] \nsummary: New\n", ""},
		{"summary: Old\n", "summary: Old\ntags: [go, db]\n",
			"kept the summary that the page has; edit the page to change it"},
		{"tags: go\n", "tags: go\nsummary: New\n",
			`tags not added: line 2: tags is not a list; write one "- item" a line below it`},
	} {
		equal(t, wantEdit(t, "---\n"+c.before+"---\n", entry, "---\n"+c.after+"---\n").Remark, c.remark)
	}
}
