package vault

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/rss-ingest/rss-ingest/vault/page"
)

// cited returns a note on page P that cites one item of a day in January 2026.
func cited(day int, note string) Entry {
	return Entry{Page: "P", Note: note, Sources: []Source{{
		URL: fmt.Sprintf("https://a.example/%d", day), Title: "Title", Date: fmt.Sprintf("2026-01-%02d", day),
		Outlet: "A", Item: fmt.Sprint("item", day), Feed: "feed", Text: "3.3.7 is out",
	}}}
}

const pathOfP = "agent/pages/rss/P.md"

func textOfP(t *testing.T, v Vault) string { return contents(t, v)[pathOfP] }

// ownerReplaces edits page P as a person would.
func ownerReplaces(t *testing.T, v Vault, old, text string) {
	t.Helper()
	before := textOfP(t, v)
	wantHolds(t, before, old)
	put(t, v, pathOfP, strings.Replace(before, old, text, 1))
}

// wantHolds expects the parts in this order.
func wantHolds(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		_, after, found := strings.Cut(rest, part)
		if !found {
			t.Fatalf("no %q, or not in its place, in:\n%s", part, text)
		}
		rest = after
	}
}

func wantLacks(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Fatalf("%q is in:\n%s", part, text)
		}
	}
}

func TestSectionsAndEntriesKeepTheirOrder(t *testing.T) {
	v := newVault(t, nil)
	for _, entry := range []Entry{cited(5, "Middle."), cited(9, "Newest."), cited(1, "Oldest."),
		cited(5, "Later that day.")} {
		record(t, v, entry)
	}
	record(t, v, Entry{Page: "P", Note: "Prose.", Now: "Fine."})
	wantHolds(t, textOfP(t, v), "---\n\nProse.\n\n## Now\n\nFine.\n\n## Timeline\n\n"+
		"- 2026-01-09 — Newest. ([A](https://a.example/9)) ^",
		"\n- 2026-01-05 — Later that day.", "\n- 2026-01-05 — Middle.", "\n- 2026-01-01 — Oldest.",
		"\n\n## Sources\n\n")
}

func TestAnyNoteMakesOneEntry(t *testing.T) {
	for note, want := range map[string]string{
		"One\nline.\n\nTwo.":    "One line. Two. ([A](https://a.example/1)) ^abcdef\n",
		"Steps:\n- a\n\n- b":    "Steps: ([A](https://a.example/1)) ^abcdef\n  - a\n\n  - b\n",
		"```\ncode":             "Title ([A](https://a.example/1)) ^abcdef\n  ```\n  code\n  ```\n",
		"Up 5%% or `so <!-- it": "Up 5%\\% or \\`so \\<!-- it ([A](https://a.example/1)) ^abcdef\n",
	} {
		a := newAddition(cited(1, note))
		equal(t, page.NewEntry("abcdef", "2026-01-01", a.note, a.sources, nil).Text, "- 2026-01-01 — "+want)
	}
}

func TestAnEntryIsNeverDatedInTheFuture(t *testing.T) {
	v := newVault(t, nil)
	record(t, v, Entry{Page: "P", Note: "Soon.", Sources: []Source{{URL: "https://a.example/", Date: "2999-01-01"}}})
	wantHolds(t, textOfP(t, v), time.Now().Format(time.DateOnly)+" — Soon.")
}

func TestANoteFromBeforeTimelinesIsNotRepeated(t *testing.T) {
	const page = postFront + "\nAn old note.\n" + postBlock
	wantEdit(t, page, Entry{Note: "An old note.", Sources: post}, page)
}

func TestNowAndSummaryAreReplacedOnlyWhileTheyAreOurs(t *testing.T) {
	v := newVault(t, nil)
	record(t, v, Entry{Page: "P", Now: "First.", Summary: "One"})
	record(t, v, Entry{Page: "P", Now: "Second.", Summary: "Two: more"})
	equal(t, textOfP(t, v), "---\nsummary: \"Two: more\"\n---\n\n## Now\n\nSecond.\n")

	const edited = "---\nsummary: Mine\n---\n\n## Now\n\nSecond, I think.\n"
	put(t, v, pathOfP, edited)
	result := record(t, v, Entry{Page: "P", Now: "Third.", Summary: "Three"})[0]
	wantHolds(t, result.Remark, "kept the summary", "kept the Now")
	wantHolds(t, undo(t, v, "").Pages[0].Remark, "Now was edited since")
	equal(t, textOfP(t, v), edited)
}

func TestOurPiecesAreKnownAfterAnEditorHasBeenThere(t *testing.T) {
	v := newVault(t, nil)
	entry := cited(1, "Noted.")
	entry.Now = "First."
	entry.Summary = "One"
	entry.Tags = []string{"go"}
	first := record(t, v, entry)[0]
	// Obsidian renames the page and writes its properties anew, and git gives it other line endings.
	text := strings.NewReplacer("[go]", "\n  - go", "One", `"One"`, "\n", "\r\n").Replace(textOfP(t, v))
	moveFile(t, v, pathOfP, "agent/Q.md", text)

	equal(t, record(t, v, Entry{Page: "Q", Now: "Second.", Summary: "Two"})[0].Remark, "")
	undo(t, v, "")
	undo(t, v, first.Change)
	equal(t, contents(t, v), fileSet{})
}

func TestReplacingANote(t *testing.T) {
	v := newVault(t, nil)
	id := record(t, v, cited(1, "Wrong."))[0].Notes[0]
	record(t, v, cited(2, "Other."))
	before := textOfP(t, v)

	better := cited(3, "Right.")
	better.Replaces = "^" + id
	record(t, v, better)
	wantHolds(t, textOfP(t, v), "Right. ([A](https://a.example/3)) ^"+id, "Other.")
	wantLacks(t, textOfP(t, v), "Wrong.", "a.example/1")
	equal(t, record(t, v, better)[0].Action, Unchanged)
	undo(t, v, "")
	equal(t, textOfP(t, v), before)

	ownerReplaces(t, v, "Wrong.", "Wrong, says I.")
	wantHolds(t, record(t, v, better)[0].Remark, "note "+id+" stays")
	wantHolds(t, textOfP(t, v), "Right.", "Wrong, says I.")
	better.Replaces = "zzzzzz"
	wantRefusal(t, v, []Entry{better}, "no note has the id zzzzzz")
}

func TestUnverifiedFiguresAreMarkedAndReported(t *testing.T) {
	v := newVault(t, nil)
	entry := cited(1, "3.4.7 is out.")
	entry.Now = "3.3.7 is stable, and 4.1 is next."
	result := record(t, v, entry)[0]
	equal(t, result.Unverified[0], Unverified{result.Notes[0], "3.4.7 is not in item1, which has 3.3.7"})
	wantHolds(t, result.Unverified[1].Problem, "4.1 is not in")
	wantHolds(t, textOfP(t, v), "3.4.7 is out. (unverified: 3.4.7) ([A]")
	findings, err := v.Check(false, nil)
	must(t, err)
	equal(t, findings[0].Problem, "note "+result.Notes[0]+" is unverified (3.4.7); replace or retract it")
}

func TestBriefDoesNotGrowWithThePage(t *testing.T) {
	v := newVault(t, fileSet{"Mine.md": strings.Repeat("An early paragraph.\n\n", 500) + "The last.\n"})
	entries := []Entry{{Page: "P", Now: "Fine.", Summary: "About P"}}
	for day := 1; day <= 30; day++ {
		entries = append(entries, cited(day, "Noted."))
	}
	ids := record(t, v, entries...)[0].Notes
	brief, err := v.Brief("p")
	must(t, err)
	wantHolds(t, brief.Markdown(), "summary: About P\nnow: Fine.\n- 2026-01-30 — Noted. ^"+ids[29], "01-26",
		"(25 older notes)\n")
	wantLacks(t, brief.Markdown(), "https")

	brief, err = v.Brief("Mine")
	must(t, err)
	wantHolds(t, brief.Prose, "… An early paragraph.", "The last.")
	equal(t, len(brief.Prose) < 500, true)
}

func TestOlderNewsLeavesANewerNowOnlyIfAsked(t *testing.T) {
	v := newVault(t, nil)
	deal, dead := cited(20, "A deal."), cited(6, "Talks end.")
	deal.Now = "There is a deal."
	dead.Now = "Talks are dead."
	dead.KeepNewerNow = true
	record(t, v, deal)
	wantHolds(t, record(t, v, dead)[0].Remark, "kept the Now of 2026-01-20")
	wantHolds(t, textOfP(t, v), "There is a deal. (as of 2026-01-20)", "Talks end.")

	dead.NowSources = cited(21, "").Sources
	record(t, v, dead)
	wantHolds(t, textOfP(t, v), "Talks are dead. (as of 2026-01-21)")
}

func TestAMarkGoesWithTheNoteThatMadeIt(t *testing.T) {
	v := newVault(t, nil)
	old := record(t, v, cited(1, "Planned."))[0].Notes[0]
	before := textOfP(t, v)
	later := cited(2, "Done.")
	later.Overtakes = old
	result := record(t, v, later)[0]
	found, err := v.FindNote(old)
	must(t, err)
	equal(t, []any{result.Marked, found.Status, found.By, found.Text, found.Items},
		[]any{[]string{old}, Overtaken, result.Notes[0], "Planned.", []string{"item1"}})
	retract(t, v, Retraction{Note: result.Notes[0]})
	equal(t, textOfP(t, v), before)
}

func TestAnAbsentVaultIsNotAnEmptyOne(t *testing.T) {
	v := newVault(t, nil)
	for _, isAbsent := range []bool{false, true} {
		c, err := v.Catalog()
		must(t, err)
		equal(t, c.Absent, isAbsent)
		v.Dir += "/unmounted"
	}
}
