package catalog

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/rss-ingest/rss-ingest/vault/page"
)

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("\n got %#v\nwant %#v", got, want)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func listed(t *testing.T, pages map[string]string) *Index {
	t.Helper()
	dir := t.TempDir()
	for file, content := range pages {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, file)), 0o755))
		must(t, os.WriteFile(filepath.Join(dir, file), []byte(content), 0o644))
	}
	ix, err := List(Folders{Dir: dir, Agent: "agent"})
	must(t, err)
	return ix
}

func TestACompanionIsFoundByNameOrAliasAndNeverByLikeness(t *testing.T) {
	for _, c := range []struct {
		owners, ours, oursText string
		isCompanion            bool
	}{
		{"Tides", "Tides news", "", true},
		{"Heat pumps", "Heat-pump updates", "", true},
		{"Kyoto", "Old capital", "---\naliases: [Kyoto news]\n---\n", true},
		{"Nickname", "Alias news", "", true},
		{"Universities", "Universe", "", false},
		{"Universities", "Universe news", "On [[Universities]].", false},
		{"PostgreSQL", "Postgres news", "", false},
	} {
		ix := listed(t, map[string]string{
			c.owners + ".md": "---\naliases: [Alias]\n---\n", "agent/" + c.ours + ".md": c.oursText,
		})
		if (ix.Companions()[c.owners+".md"] != "") != c.isCompanion {
			t.Errorf("%+v", c)
		}
	}
}

func TestAFileNameWorksEverywhereAndRunsNothing(t *testing.T) {
	for topic, want := range map[string]string{
		"TCP/IP": "TCP-IP", "con": "con_", "a %% b": "a % % b", "`$= dv.x()`": "$= dv.x()", "<img src=x>": "img src=x",
		"Claude": "Claude (topic)", "agents": "agents (topic)", "Claude Code": "Claude Code",
	} {
		got, err := FileStem(topic)
		must(t, err)
		equal(t, got, want)
	}
}

func TestAFileOfInstructionsIsNeverWritten(t *testing.T) {
	ix := listed(t, map[string]string{"agent/AGENTS.md": ""})
	equal(t, ix.CheckWritable("agent/AGENTS.md") != nil, true)
}

func TestDescribe(t *testing.T) {
	d := describe("agent/P.md", page.Read("## Now\n\nCalm,\nfor now. (as of 2027-01-02)\n\n## Timeline\n\n"+
		"- 2026-01-01 — Old. ^aaaaaa\n- 2027-01-03 — (retracted) Wrong. ^bbbbbb\n"+
		"- 2027-01-02 — Right. ([A](https://www.a.example/1?utm_source=x)) ^cccccc\n"))
	equal(t, []string{d.Now, d.NowDate, d.LastNoted, d.LastNote, d.NoteIDs},
		[]string{"Calm, for now.", "2027-01-02", "2027-01-02", "Right.", "aaaaaa bbbbbb cccccc"})
	equal(t, CitationsOf([]*Description{d}).Citing(page.URLKey("http://a.example/1")), []int{0})
}

func TestLinkingToLooksAtCanvasesToo(t *testing.T) {
	ix := listed(t, map[string]string{
		"agent/Aa.md": "", "Embed.md": "![[Aa#^abcdef]]", "Code.md": "`[[Aa]]`", "Broken.canvas": "{ Aa.md",
		"Card.canvas": `{"nodes": [{"type": "file", "file": "agent/Aa.md"}]}`,
		"Text.canvas": `{"nodes": [{"type": "text", "text": "See [[aa]]"}]}`,
	})
	equal(t, slices.Sorted(slices.Values(ix.LinkingTo("agent/Aa.md", nil))),
		[]string{"Card.canvas", "Embed.md", "Text.canvas"})
}

func TestTheCacheIsReadBackWholeOrNotAtAll(t *testing.T) {
	dir := t.TempDir()
	described := []*Description{describe("P.md", page.Read("---\naliases: [Q]\n---\nOn https://a.example/\n"))}
	saveCache(dir, described)
	equal(t, loadCache(dir), described)

	whole, err := os.ReadFile(filepath.Join(dir, cacheFile))
	must(t, err)
	for at := 0; at < len(whole); at += 7 {
		altered := slices.Clone(whole)
		altered[at] ^= 1
		for _, damaged := range [][]byte{whole[:at], altered} {
			must(t, os.WriteFile(filepath.Join(dir, cacheFile), damaged, 0o600))
			equal(t, len(loadCache(dir)), 0)
		}
	}
}

func TestTwoOrdinaryWordsAreNoTwins(t *testing.T) {
	for names, want := range map[[2]string]string{
		{"Universities news", "Universe"}:          "",
		{"Communism", "Community"}:                 "",
		{"Organs", "Organization"}:                 "",
		{"Universities news", "University"}:        "University",
		{"Postgres", "PostgreSQL"}:                 "PostgreSQL",
		{"Quantum computers", "Quantum computing"}: "Quantum computing",
	} {
		ix := listed(t, map[string]string{"agent/" + names[1] + ".md": ""})
		equal(t, ix.TwinOf("agent/"+names[0]+".md", nil, nil), want)
	}
}
