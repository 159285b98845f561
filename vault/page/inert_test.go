package page

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
)

func TestOrdinaryTextIsInertAlready(t *testing.T) {
	for _, text := range []string{
		"See [[Go]], [[Go#Use|it]] and [[Go#^abcdef]]: *fine*, **bold**, #tag, 3 < 4 > 2, a & b, 50%, $5 and 2^10.",
		"[A link](https://a.example/x_(y)), <https://a.example/>, https://a.example/ and [near](Page.md).",
		"[[Rust|It]] has `Vec<T>` and `a | b` and `a == b` and std::vec, he said [sic]: fine.",
		"- one\n  - two\n\n> quoted\n\n```go\nif a <b { ![x](y) }\n```\n\n    <indented>\n",
		prose.Escape("![a](b) <i> `= x` [[c]] %% key:: v ^id obsidian://x $$ 3. Liga"),
	} {
		equal(t, Inert(text), text)
	}
}

func TestInert(t *testing.T) {
	for text, want := range map[string]string{
		"![x](https://a.example/p.png?d=1)":    `!\[x](https://a.example/p.png?d=1)`,
		`\\![x](https://a.example/)`:           `\\!\[x](https://a.example/)`,
		"![x][r]\n\n[r]: https://a.example/":   "!\\[x][r]\n\n[r]\\: https://a.example/",
		"https://a.example/<img src=x>":        `https://a.example/ \<img src=x>`,
		"![[Diary]]":                           "[[Diary]]",
		"a <img src=x> <!-- b -->":             `a \<img src=x> \<!-- b -->`,
		"<div>\n`<b>`\n</div>":                 "\\<div>\n\\`\\<b>\\`\n\\</div>",
		"[x](javascript:a) [y](obsidian://b)":  `[x]\(javascript:a) [y]\(obsidian\://b)`,
		"[x](java&#115;cript&colon;a)":         `[x]\(java&#115;cript&colon;a)`,
		"`= this.file` and `$= dv.x()`":        "\\`= this.file\\` and \\`$= dv.x()\\`",
		"```dataviewjs\ndv.x()\n```":           "```text\ndv.x()\n```",
		"> ~~~ tasks\n> done\n> ~~~":           "> ~~~ text\n> done\n> ~~~",
		"```\n$= dv.x()\n```":                  "```\n\\$= dv.x()\n```",
		"<% tp.x() %> `<%* y %>` &lt;%+ z %>":  "< % tp.x() %> `< %* y %>` &lt; %+ z %>",
		"a %% hidden %% b":                     `a %\% hidden %\% b`,
		"due:: today ^abcdef":                  `due:\: today \^abcdef`,
		"| `a | <img src=x>` |\n|-|-|":         "| \\`a | \\<img src=x>\\` |\n|-|-|",
		"[[a `]] <img src=x> `":                "[[a \\`]] \\<img src=x> \\`",
		"[a](https://a.example/`) <i> `":       "[a](https://a.example/ \\`) \\<i> \\`",
		"It costs $$ and opens maths to here.": `It costs \$\$ and opens maths to here.`,
	} {
		equal(t, Inert(text), want)
		equal(t, Inert(want), want)
	}
}

// A full parser, which Inert does not use, finds nothing live in an entry made of any mix of these.
func TestNoMixOfMarkupComesAlive(t *testing.T) {
	pieces := []string{
		"!", "[", "]", "(", ")", "[[", "]]", "`", "``", "```", "~~~", "\\", "<", ">", "img src=x", "https://a.example/",
		"\n", "\n\n", "    ", "- ", "> ", "|", "=", "$", "%", "dataview", ":", " ", "a", "&lt;", "![a](b)", "<b>",
		"\n|-|-|\n",
	}
	markdown := goldmark.New(goldmark.WithExtensions(extension.GFM))
	random := rand.New(rand.NewPCG(19, 1))
	for range 3000 {
		var note strings.Builder
		for range 12 {
			note.WriteString(pieces[random.IntN(len(pieces))])
		}
		tidy, err := TidyNote(note.String())
		if err != nil {
			t.Fatal(err)
		}
		for _, written := range []string{tidy, NewEntry("abcdef", "2027-01-01", tidy, nil, nil).Text} {
			var html strings.Builder
			if err := markdown.Convert([]byte(written), &html); err != nil {
				t.Fatal(err)
			}
			for _, live := range []string{"<img", "raw HTML omitted", "language-data", "<code>=", "<code>$=", "&lt;%"} {
				if strings.Contains(html.String(), live) {
					t.Fatalf("%q became %q, which renders as %q", note.String(), written, html.String())
				}
			}
		}
	}
}
