package vault

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rss-ingest/rss-ingest/vault/page"
)

func search(t *testing.T, v Vault, words string) []string {
	t.Helper()
	hits, err := v.Search(words)
	must(t, err)
	names := []string{}
	for _, hit := range hits {
		names = append(names, hit.Page)
	}
	return names
}

func TestSearch(t *testing.T) {
	v := newVault(t, fileSet{
		"SQLite.md":      "---\nsummary: >\n  An embedded\n  database\nbroken: a: b\n---\n",
		"a/Once.md":      "# Title\n\n![[picture.png]]\nSQLite in a cafe\u0301.\n",
		"a/Often.md":     "sqlite, SQLITE and SQLite — 数据库",
		"Lite.md":        "---\naliases: [The sqlite engine]\n---\n",
		"Wide.md":        "\xff\xfew\x00o\x00r\x00d\x00",
		".obsidian/x.md": "SQLite",
	})
	for words, want := range map[string][]string{
		"sqlite": {"SQLite", "Lite", "Often", "Once"}, "CAFÉ sqlite": {"Once"}, "数据": {"Often"}, "word": {"Wide"},
		"sql": {}, "?": {}, "": {"Lite", "SQLite", "Wide", "Often", "Once"},
	} {
		equal(t, search(t, v, words), want)
	}
	hits, err := v.Search("")
	must(t, err)
	equal(t, hits[1], Hit{Page: "SQLite", Path: "SQLite.md", Summary: "An embedded database"})
	equal(t, hits[4], Hit{Page: "Once", Path: "a/Once.md", Summary: "SQLite in a cafe\u0301."})
}

func TestMissingVault(t *testing.T) {
	v := Vault{Dir: filepath.Join(t.TempDir(), "none")}
	equal(t, search(t, v, ""), []string{})
	_, err := v.Read("Go")
	wantError(t, err, `no page is named "Go"`)
	_, err = v.Check(false, nil)
	wantError(t, err, "does not exist")
}

func TestReadWithBacklinks(t *testing.T) {
	const text = "---\naliases: [Golang]\n---\nSee [[Go]].\n"
	v := newVault(t, fileSet{
		"lang/Go.md": text, "games/Go.md": "",
		"Alias.md": "[[golang]]", "Path.md": "| [[lang/Go\\|it]] |", "lang/Embed.md": "![[Go#History]]",
		"Front.md": "---\nuses: \"[[lang/go]]\"\n---\n", "games/Relative.md": "[it](../lang/Go.md#top)",
		"Code.md": "`[[Golang]]`\n```\n[[Golang]]\n```\n\\[\\[Golang]]", "games/Neighbour.md": "[[Go]]",
	})
	page, err := v.Read("golang")
	must(t, err)
	equal(t, page, Page{"lang/Go", "lang/Go.md", text, []string{"Alias", "Embed", "Front", "Path", "Relative"}})
	page, err = v.Read("Code")
	must(t, err)
	equal(t, page.Backlinks, []string{})
	_, err = v.Read("Go")
	wantError(t, err, "games/Go.md, lang/Go.md")
}

func TestCheck(t *testing.T) {
	v := newVault(t, fileSet{
		"Invalid.md": "---\na: b: c\n---\n", "Huge.md": strings.Repeat("x", page.MaxSize+1), "img/a.png": "",
		"Mine.md": "---\naliases: [Nick]\ncreated: {{date}}\n---\n## Sources\n- https://mine.example/\n",
		"Links.md": "[[mine#x]] [[Nick]] ![[a.png]] [[#Top]] `[[Code]]` [[{{date}}]] [[1]](https://a.example/)\n" +
			"[[Gone|label]]\n[x](Lost%20page.md)\n",

		"agent/Plan.md":              "[[Later]]",
		"agent/Fine.md":              postFront + postBlock,
		"agent/Halves.md":            postFront + "## Sources\n\n- a book\n- [b](https://b.example/)\n",
		"agent/pages/rss/sub/One.md": "", "agent/pages/rss/sub/Two.md": "",
	})
	findings, err := v.Check(true, nil)
	must(t, err)
	var got []string
	for _, f := range findings {
		problem, _, _ := strings.Cut(f.Problem, ";")
		got = append(got, fmt.Sprintf("%s:%d %s", f.Path, f.Line, problem))
	}
	equal(t, got, []string{
		"agent/Halves.md:3 https://example.com/post is in sources: but not under ## Sources",
		"agent/Halves.md:10 https://b.example/ is under ## Sources but not in sources:",
		"agent/pages/rss/sub:0 a subfolder of agent/pages/rss/, where pages lie flat",
		"Huge.md:0 larger than the limit of 4 MiB for a page",
		"Invalid.md:2 invalid YAML in the frontmatter (mapping values are not allowed in this context)",
		"agent/Plan.md:1 dangling link [[Later]]",
		"Links.md:2 dangling link [[Gone]]",
		"Links.md:3 dangling link [[Lost page.md]]",
	})
}
