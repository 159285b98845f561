package vault

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rss-ingest/rss-ingest/vault/page"
)

func TestNewPage(t *testing.T) {
	v := Vault{Dir: filepath.Join(t.TempDir(), "not", "yet")}
	results := record(t, v, Entry{
		Page: "SQLite", Note: "The note, with [[wiki-links]].", Summary: "One line about the page",
		Tags: []string{"go", "databases"}, Sources: post,
	})
	equal(t, results, []Result{
		{Page: "SQLite", Path: "agent/pages/rss/SQLite.md", Action: Created, Added: 1, Notes: []string{"etbh5y"}},
	})
	const entry = "- 2027-01-01 — The note, with [[wiki-links]]. ([example.com](https://example.com/post)) ^etbh5y\n"
	equal(t, contents(t, v)[results[0].Path],
		"---\ntags: [go, databases]\nsummary: One line about the page\nsources:\n"+
			postEntry+"---\n\n## Timeline\n\n"+entry+postBlock)
}

func TestNamesResolve(t *testing.T) {
	v := newVault(t, fileSet{
		"agent/Cafe\u0301.md": "", "agent/a/Twin.md": "", "agent/b/Twin.md": "", "agent/README.md.md": "",
		"agent/Zelda.md": "---\nabout: |\n  ---\n" + strings.Repeat("  long\n", 900) +
			"aliases:\n- BOTW\n- \"\\u30BC\"\n---\n",
		"agent/Postgres.md": "\uFEFF---\r\nalias: Postgre SQL\r\n---\r\n",
		"agent/Other.md":    "---\naliases: [Zelda]\n---\n",
		".trash/Binned.md":  "",
	})
	for name, want := range map[string][2]string{
		"CAFÉ":                     {"Cafe\u0301", "agent/Cafe\u0301.md"},
		"[[zelda|the game]]":       {"Zelda", "agent/Zelda.md"},
		"./Agent/zelda.md":         {"Zelda", "agent/Zelda.md"},
		"[[Zelda#Sources|it]]":     {"Zelda", "agent/Zelda.md"},
		"botw":                     {"Zelda", "agent/Zelda.md"},
		"ゼ":                        {"Zelda", "agent/Zelda.md"},
		"postgre sql":              {"Postgres", "agent/Postgres.md"},
		"b/twin":                   {"agent/b/Twin", "agent/b/Twin.md"},
		"README.md":                {"README.md", "agent/README.md.md"},
		"Binned":                   {"Binned", "agent/pages/rss/Binned.md"},
		"agent/pages/rss/Fresh.md": {"Fresh", "agent/pages/rss/Fresh.md"},
		"agent/pages/rss/Twin":     {"agent/pages/rss/Twin", "agent/pages/rss/Twin.md"},
	} {
		results, err := v.Record(t.Context(), []Entry{{Page: name, Sources: post}}, true)
		must(t, err)
		equal(t, [2]string{results[0].Page, results[0].Path}, want)
	}
	wantRefusal(t, v, []Entry{{Page: "twin", Sources: post}}, "agent/a/Twin.md, agent/b/Twin.md")
}

func TestUnsafeNamesBecomeFlatFilesOrAreRefused(t *testing.T) {
	for name, want := range map[string]string{
		"TCP/IP": "TCP-IP", "Go: why? #1 ^[x]": "Go why 1 x", "C#": "C sharp", ".NET": "dot NET", `a\b|c`: "a-b c",
		"con":     "con_",
		"C#/.NET": "C sharp-dot NET", "[[F# tips]]": "F sharp tips", "A*.md": "A star", "rss/*nix": "star nix",
	} {
		v := newVault(t, nil)
		equal(t, record(t, v, Entry{Page: name, Sources: post})[0].Path, "agent/pages/rss/"+want+".md")
		equal(t, record(t, v, Entry{Page: name, Sources: post})[0].Action, Unchanged)
		page, err := v.Read(name)
		must(t, err)
		equal(t, page.Page, want)
	}
	for name, problem := range map[string]string{
		"../out": `holds ".."`, `a\..\b`: `holds ".."`, "/tmp/x": "without a folder",
		"agent/pages/rss/sub/x": "without a folder",
		" ":                     "no page is named", "?!": "no letter or digit",
		strings.Repeat("é", 101): "longer than 200 bytes",
	} {
		wantRefusal(t, newVault(t, nil), []Entry{{Page: name, Sources: post}}, problem)
	}
}

func TestTopicsThatDifferBySignsKeepTheirOwnPages(t *testing.T) {
	for _, names := range [][]string{
		{"A", "A*"}, {"Q*", "Q"}, {".NET", "Net"}, {"Net", ".NET"}, {"*nix", "nix"}, {"C--", "C", "C#"},
		{"int", "int[]", "int?"},
	} {
		var entries []Entry
		oneByOne, atOnce := newVault(t, nil), newVault(t, nil)
		for _, name := range names {
			entries = append(entries, Entry{Page: name, Note: "On " + name}, Entry{Page: name, Sources: post})
			equal(t, record(t, oneByOne, entries[len(entries)-2:]...)[0].Action, Created)
		}
		for _, v := range []Vault{atOnce, atOnce, oneByOne} {
			equal(t, len(record(t, v, entries...)), len(names))
			equal(t, contents(t, v), contents(t, atOnce))
		}
		for _, name := range names {
			page, err := atOnce.Read(name)
			must(t, err)
			equal(t, strings.Contains(page.Text, "On "+name+"\n"), true)
		}
	}
}

func TestNamesakesAreRemarkedOn(t *testing.T) {
	v := newVault(t, fileSet{"Music/Jazz.md": "---\naliases: [Bebop]\n---\n"})
	for _, c := range [][3]string{
		{"Jazz?", "Jazz (2)", `"Jazz" is another page's name`},
		{"agent/pages/rss/Jazz", "agent/pages/rss/Jazz", "also the name of Music/Jazz.md"},
		{"rss/Bebop", "Bebop", "also the name of Music/Jazz.md"},
	} {
		got := record(t, v, Entry{Page: c[0], Sources: post})[0]
		if got.Page != c[1] || !strings.Contains(got.Remark, c[2]) {
			t.Errorf("%s: got %+v", c[0], got)
		}
	}
}

func TestWritableFolders(t *testing.T) {
	v := newVault(t, fileSet{"Notes/Go.md": "", "agents/Near.md": "", "Top.md": ""})
	v.Writable = []string{"", "/", ".."}
	wantRefusal(t, v, []Entry{{Page: "go", Sources: post}}, "Notes/Go.md is outside agent/", `"Go news" with [[Go]]`,
		`"Notes" to vault_writable`)
	for _, folder := range []string{"Notes", "./Notes/", filepath.Join(v.Dir, "Notes")} {
		v.Writable = []string{folder}
		equal(t, record(t, v, Entry{Page: "go", Note: folder})[0].Action, Updated)
		wantRefusal(t, v, []Entry{{Page: "Near", Sources: post}, {Page: "Top", Sources: post}}, "Near.md is outside",
			"Top.md is outside")
	}
	v.Writable = []string{"."}
	equal(t, record(t, v, Entry{Page: "Top", Sources: post})[0].Action, Updated)
}

func TestAllProblemsAreReportedBeforeAnyWrite(t *testing.T) {
	entries := []Entry{
		{Page: "Fine", Sources: post},
		{Page: "Broken", Sources: post},
		{Page: "A", Sources: []Source{{URL: "https://a.example/", Date: "yesterday"}, {Date: "2027-01-01"}}},
		{Page: "B"},
		{Page: "C", Note: "---\ntags: [a]\n---\nText"},
		{Page: "D", Note: "caf\xe9"},
		{Page: "E", Note: strings.Repeat("x", page.MaxSize+1)},
	}
	wantRefusal(t, newVault(t, fileSet{"agent/Broken.md": "---\n"}), entries, "agent/Broken.md: line 1",
		`entry 3: the date "yesterday"`,
		"entry 3: a source has neither", "entry 4: nothing to record", "entry 5: the note starts with frontmatter",
		"entry 6: the note is not UTF-8", "entry 7: the note is larger than")
}

func TestEntriesForOnePageGiveOneResult(t *testing.T) {
	v := newVault(t, nil)
	results := record(t, v, Entry{Page: "Go", Note: "One."}, Entry{Page: "Zig", Note: "Z."},
		Entry{Page: "go", Note: "Two."}, Entry{Page: "GO", Sources: post})
	equal(t, len(results), 2)
	equal(t, contents(t, v)[results[0].Path], postFront+"\nOne.\n\nTwo.\n"+postBlock)
}

func TestDryRunAndRefusalCreateNothing(t *testing.T) {
	v := Vault{Dir: filepath.Join(t.TempDir(), "vault")}
	results, err := v.Record(t.Context(), []Entry{{Page: "Go", Note: "Hello."}}, true)
	must(t, err)
	equal(t, results[0].Diff, "--- a/agent/pages/rss/Go.md\n+++ b/agent/pages/rss/Go.md\n@@ -0,0 +1 @@\n+Hello.\n")
	_, err = v.Record(t.Context(), []Entry{{Page: "Go"}}, false)
	wantError(t, err, "nothing to record")
	_, err = os.Stat(v.Dir)
	equal(t, os.IsNotExist(err), true)
}

func TestSymlinkInsideTheVaultIsWrittenThrough(t *testing.T) {
	v := newVault(t, fileSet{"agent/Real.md": "", "Notes/Mine.md": "", ".git/x.md": ""})
	symlink(t, v, "agent/Link.md", "Real.md")
	symlink(t, v, "agent/sub/Real.md", filepath.Join(v.Dir, "agent/Real.md"))
	symlink(t, v, "agent/Sneak.md", "../Notes/Mine.md")
	symlink(t, v, "agent/Hidden.md", "../.git/x.md")
	equal(t, len(record(t, v, Entry{Page: "Link", Sources: post}, Entry{Page: "Real", Sources: post})), 1)
	equal(t, contents(t, v), fileSet{"agent/Real.md": postFront + postBlock, "Notes/Mine.md": "", ".git/x.md": ""})
	wantRefusal(t, v, []Entry{{Page: "Sneak", Sources: post}, {Page: "Hidden", Sources: post}},
		"Notes/Mine.md is outside", "not a page")
}

func TestSymlinkOutOfTheVaultIsRefused(t *testing.T) {
	v, outside := newVault(t, nil), newVault(t, fileSet{"Secret.md": "secret"})
	symlink(t, v, "agent/Out.md", filepath.Join(outside.Dir, "Secret.md"))
	symlink(t, v, "agent/Gone.md", filepath.Join(outside.Dir, "Gone.md"))
	symlink(t, v, "agent/pages", outside.Dir)
	wantRefusal(t, v, []Entry{{Page: "Out", Sources: post}, {Page: "Gone", Sources: post},
		{Page: "New", Sources: post}},
		"agent/Out.md is a symlink that leaves", "agent/Gone.md cannot be followed",
		"agent/pages is a symlink that leaves")
	_, err := v.Read("Out")
	wantError(t, err, "leaves the vault")
	equal(t, search(t, v, "secret"), []string{})
	equal(t, contents(t, outside), fileSet{"Secret.md": "secret"})
}

func TestVaultMayItselfBeASymlink(t *testing.T) {
	home, target := newVault(t, nil), newVault(t, nil)
	symlink(t, home, "vault", target.Dir)
	record(t, Vault{Dir: filepath.Join(home.Dir, "vault")}, Entry{Page: "Go", Note: "Hi."})
	equal(t, contents(t, target), fileSet{"agent/pages/rss/Go.md": "Hi.\n"})
}
