package vault

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestOtherSpellingsFindThePageAndSimilarNamesAreNamed(t *testing.T) {
	const same, twin, other = "same", "twin", "other"
	for _, c := range [][3]string{
		{"Heat pump", "heat-pumps", same}, {"Open AI", "OpenAI", same}, {"Batteries", "battery", same},
		{"LLM", "LLMs", same}, {"Virus", "Viruses", same}, {"GPT-5", "gpt 5", same}, {"Caches", "Cache", same},
		{"PostgreSQL", "Postgres", twin}, {"Kubernetes", "Kubernets", twin}, {"Rust", "Rust news", twin},
		{"Iran nuclear talks", "Nuclear talks with Iran", twin}, {"Iran nuclear talks", "US-Iran nuclear talks", twin},
		{"US-Iran nuclear talks", "Iran nuclear talks", twin}, {"Large language models", "LLM", twin},
		{"HTTP", "HTTPS", other}, {"Java", "JavaScript", other}, {"Austria", "Australia", other},
		{"Plan", "Planet", other},
		{"Python 3.1", "Python 31", other}, {"GPT-4", "GPT-5", other}, {"Transfer", "Transformer", other},
		{"C", "C++", other}, {"Go", "Goes", other}, {"New", "News", other},
	} {
		v := newVault(t, fileSet{"agent/" + c[0] + ".md": ""})
		results, err := v.Record(t.Context(), []Entry{{Page: c[1], Note: "A note."}}, true)
		must(t, err)
		got := other
		if results[0].Page == c[0] {
			got = same
		} else if results[0].Twin == c[0] {
			got = twin
		}
		if got != c[2] {
			t.Errorf("%q beside %q: got %s, want %s", c[1], c[0], got, c[2])
		}
	}
}

func TestALongerNameIsATwinIfItsSourcesDoNotUseIt(t *testing.T) {
	v := newVault(t, fileSet{"agent/Ardour.md": "", "agent/Apple.md": ""})
	for _, c := range [][3]string{{"Ardour DAW", "Ardour 8.12 released", "Ardour"},
		{"Apple Watch", "Apple's new watch", ""}} {
		source := Source{URL: "https://a.example/daw", Title: c[1], Date: "2026-01-01"}
		equal(t, record(t, v, Entry{Page: c[0], Sources: []Source{source}})[0].Twin, c[2])
	}
	findings, err := v.Check(false, nil)
	must(t, err)
	equal(t, []any{len(findings), findings[0].Twin}, []any{1, "Ardour"})
}

func TestCheckKeepsToOurPagesAndNamesTwins(t *testing.T) {
	v := newVault(t, fileSet{
		"Mine.md": "[[Later]]", "Stamped.md": postFront, "agent/Postgres.md": "", "agent/PostgreSQL.md": "",
		"agent/Open AI.md": "", "agent/OpenAI.md": "",
	})
	findings, err := v.Check(false, nil)
	must(t, err)
	var got []string
	for _, f := range findings {
		got = append(got, f.Path+" "+f.Twin)
	}
	equal(t, got, []string{"agent/Open AI.md OpenAI", "agent/PostgreSQL.md Postgres", "Stamped.md "})
}

func TestLinksAreSpeltForObsidian(t *testing.T) {
	v := newVault(t, fileSet{"Go.md": "---\naliases: [Golang]\n---\n", "agent/Heat pump.md": ""})
	record(t, v, Entry{Page: "TCP/IP", Note: "A."}, Entry{
		Page: "P", Note: "[[go]] [[Golang]] [[Golang#Use|it]] [[heat-pumps]] [[TCP/IP]] [[F#]] [[Later]] `[[Golang]]`",
	})
	equal(t, textOfP(t, v), "[[go]] [[Go|Golang]] [[Go#Use|it]] [[Heat pump|heat-pumps]] [[TCP-IP|TCP/IP]] "+
		"[[F sharp|F#]] [[Later]] `[[Golang]]`\n")
}

func TestTheAgentsFolderCanBeAnother(t *testing.T) {
	v := newVault(t, fileSet{"agent/Mine.md": ""})
	v.AgentFolder = "ai/bot"
	equal(t, record(t, v, Entry{Page: "P", Note: "A."})[0].Path, "ai/bot/pages/rss/P.md")
	wantRefusal(t, v, []Entry{{Page: "Mine", Note: "A."}}, "agent/Mine.md is outside ai/bot/")
}

func TestAFiledDigestIsNoCitationAndReplacesOnlyItself(t *testing.T) {
	v := newVault(t, nil)
	file := func(text string) string {
		page, err := v.WriteDigest(t.Context(), "../2027-01-02", text)
		must(t, err)
		return page
	}
	file("First")
	equal(t, file(postLine), "agent/digests/2027-01-02.md")
	put(t, v, "agent/digests/2027-01-02.md", postLine+"Mine")
	equal(t, file("Third"), "agent/digests/2027-01-02 (2).md")
	catalog, err := v.Catalog()
	must(t, err)
	equal(t, []int{len(catalog.Pages), len(catalog.Citing(post[0].URL))}, []int{0, 0})
	_, err = v.Undo(t.Context(), "", false)
	wantError(t, err, "no change to undo")
}

func TestTheCacheIsNeverStale(t *testing.T) {
	pages := fileSet{}
	for i := range 150 {
		pages[fmt.Sprintf("agent/Page %03d.md", i)] = "Old text"
	}
	v := newVault(t, pages)
	firstSummary := func() string {
		catalog, err := v.Catalog()
		must(t, err)
		return catalog.Pages[0].Summary
	}
	time.Sleep(60 * time.Millisecond) // a page that has only just changed is not cached
	equal(t, firstSummary(), "Old text")
	cache := filepath.Join(v.StateDir, "vault.cache")
	saved, err := os.ReadFile(cache)
	must(t, err)

	// A sync program keeps the size and puts the old modification time back.
	file := filepath.Join(v.Dir, "agent/Page 000.md")
	info, err := os.Stat(file)
	must(t, err)
	put(t, v, "agent/Page 000.md", "New text")
	must(t, os.Chtimes(file, info.ModTime(), info.ModTime()))
	time.Sleep(60 * time.Millisecond)
	equal(t, firstSummary(), "New text")

	must(t, os.WriteFile(cache, saved[:len(saved)/2], 0o600))
	equal(t, firstSummary(), "New text")
}

func TestTheOwnersPageHasItsCompanionNamed(t *testing.T) {
	v := newVault(t, fileSet{"PostgreSQL.md": "", "agent/PostgreSQL news.md": ""})
	wantRefusal(t, v, []Entry{{Page: "PostgreSQL", Note: "A."}}, `its companion "PostgreSQL news"`)
}
