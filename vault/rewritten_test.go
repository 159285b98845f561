package vault

import (
	"strings"
	"testing"

	"github.com/rss-ingest/rss-ingest/vault/page"
)

// Other programs write a page anew without changing what it says. Our lines stay ours.
func TestAPageThatAProgramHasRewrittenCanStillBeCorrected(t *testing.T) {
	const front = "---\ntags: [a]\nsummary: One two three\nsources:\n" + postEntry + "---\n"
	withFront := func(yaml string) func(string) string {
		return strings.NewReplacer(front, "---\n"+yaml+"---\n").Replace
	}
	const sorted = "sources:\n- added_by: rss-ingest\n  date: '2027-01-01'\n  url: https://example.com/post\n"
	for name, rewrite := range map[string]func(string) string{
		"sorted keys":     withFront(sorted + "summary: One two three\ntags:\n- a\n"),
		"folded summary":  withFront(sorted + "summary: One two\n  three\ntags:\n- a\n"),
		"escaped summary": withFront(sorted + "summary: \"One two\\\n  \\ three\"\ntags:\n- a\n"),
		"block summary":   withFront("tags:\n  - a\nsummary: >-\n  One two\n  three\nsources:\n" + postEntry),
		"other bullets":   strings.NewReplacer("\n- ", "\n* ").Replace,
		"Windows":         func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") },
	} {
		t.Run(name, func(t *testing.T) {
			const page = "agent/pages/rss/P.md"
			v := newVault(t, nil)
			first := Entry{Page: "P", Note: "First.", Summary: "One two three", Tags: []string{"a"}, Sources: post}
			id := record(t, v, first)[0].Notes[0]
			rewritten := rewrite(contents(t, v)[page])
			if rewritten == contents(t, v)[page] {
				t.Fatal("the page was not rewritten")
			}
			put(t, v, page, rewritten)

			better := Entry{Page: "P", Note: "Better.", Replaces: id, Summary: "Short", Sources: post}
			equal(t, record(t, v, better)[0].Remark, "")
			brief, err := v.Brief("P")
			must(t, err)
			equal(t, brief.Markdown(), "summary: Short\n- 2027-01-01 — Better. ^"+id+"\n")
			undo(t, v, "")
			undo(t, v, "")
			equal(t, contents(t, v), fileSet{})
		})
	}
}

func TestANewEntryTakesTheBulletOfItsList(t *testing.T) {
	v := newVault(t, fileSet{"agent/P.md": "## Timeline\n\n* 2020-01-01 Born.\n"})
	record(t, v, Entry{Page: "P", Note: "News.", Sources: post})
	equal(t, strings.Count(contents(t, v)["agent/P.md"], "\n* 20"), 2)
}

func TestANoteInTheFormOfAnEntryIsNotDatedTwice(t *testing.T) {
	for note, want := range map[string]string{
		"2027-01-01 — News.":   "News.",
		"- 2027-01-01: News.":  "News.",
		"- News.":              "News.",
		"2026-05-05 — Before.": "2026-05-05 — Before.",
	} {
		v := newVault(t, nil)
		record(t, v, Entry{Page: "P", Note: note, Sources: post})
		brief, err := v.Brief("P")
		must(t, err)
		equal(t, brief.Entries[0].Text, want)
	}
}

func TestAnEntryInAGroupIsRetractedByItself(t *testing.T) {
	for _, indent := range []string{"  ", "\t"} {
		v := newVault(t, nil)
		ids := record(t, v, cited(1, "First."), cited(2, "Second."), cited(3, "Third."))[0].Notes
		above, below, _ := strings.Cut(textOfP(t, v), "## Timeline\n\n")
		grouped := strings.Replace(strings.Replace(below, "- 2026", indent+"- 2026", 3), "Second.", "Mine.", 1)
		put(t, v, pathOfP, above+"## Timeline\n\n- January\n"+grouped)

		retract(t, v, Retraction{Note: ids[0]})
		retract(t, v, Retraction{Note: ids[1]})
		wantHolds(t, textOfP(t, v), "\n- January\n"+indent+"- 2026-01-03 — Third.",
			"\n"+indent+"- 2026-01-02 — (retracted) Mine.")
		wantLacks(t, textOfP(t, v), "First.")
	}
}

func TestATimelineThatWasRewrittenKeepsItsHeading(t *testing.T) {
	v := newVault(t, nil)
	entry := cited(1, "Noted.")
	entry.Now = "Calm."
	record(t, v, entry)
	ownerReplaces(t, v, page.Read(textOfP(t, v)).Entries()[0], "In other words.\n")
	equal(t, retract(t, v, Retraction{Items: []string{"item1"}}).Unresolved(), []string{"P"})
	wantHolds(t, textOfP(t, v), "## Timeline\n\nIn other words.\n\n## Sources")
}
