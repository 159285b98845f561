package vault

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func moveFile(t *testing.T, v Vault, from, to, text string) {
	must(t, os.Remove(filepath.Join(v.Dir, from)))
	put(t, v, to, text)
}

func retract(t *testing.T, v Vault, what Retraction) Report {
	t.Helper()
	report, err := v.Retract(t.Context(), what, false)
	must(t, err)
	return report
}

func on(page string, entry Entry) Entry {
	entry.Page = page
	return entry
}

func TestOneUndoTakesBackARunAndKeepsLaterEdits(t *testing.T) {
	v := newVault(t, nil)
	run := v
	run.Run = NewRun("ingest")
	record(t, run, cited(1, "First."))
	record(t, v, cited(1, "By hand."))
	record(t, run, on("Q", cited(2, "Second.")))
	ownerReplaces(t, v, "## Timeline", "Mine.\n\n## Timeline")

	changes, err := v.Log(time.Time{})
	must(t, err)
	equal(t, []any{len(changes), changes[0].Command, changes[0].Pages}, []any{2, "ingest", []string{"P", "Q"}})
	report := undo(t, v, "")
	equal(t, []any{report.Change, report.Cited}, []any{run.Run.ID, map[string]bool{"item1": true, "item2": false}})
	equal(t, len(contents(t, v)), 1)
	wantHolds(t, textOfP(t, v), "url: https://a.example/1", "Mine.", "By hand.", "[Title](https://a.example/1)")
	wantLacks(t, textOfP(t, v), "First.")

	undo(t, v, "")
	equal(t, textOfP(t, v), "Mine.\n")
	_, err = v.Undo(t.Context(), run.Run.ID, false)
	wantError(t, err, "undone already")
}

func TestUndoDoesNotBringBackWhatTheOwnerDeleted(t *testing.T) {
	v := newVault(t, nil)
	record(t, v, cited(1, "Noted."))
	put(t, v, pathOfP, "Mine.\n")
	record(t, v, cited(1, "Noted."))
	undo(t, v, "")
	equal(t, textOfP(t, v), "Mine.\n")
}

func TestRetraction(t *testing.T) {
	v := newVault(t, nil)
	good, bad := cited(1, "Good."), cited(2, "Bad.")
	good.Now = "Calm."
	bad.Now = "Panic."
	bad.Tags = []string{"panic"}
	record(t, v, good)
	ids := record(t, v, bad, cited(2, "Also bad."))[0].Notes
	before := textOfP(t, v)

	retract(t, v, Retraction{Note: ids[1]})
	wantHolds(t, textOfP(t, v), "Panic.", "Bad.", "[Title](https://a.example/2)")
	equal(t, retract(t, v, Retraction{Items: []string{"item2"}}).Cited, map[string]bool{"item2": false})
	wantHolds(t, textOfP(t, v), "Calm.", "Good.")
	wantLacks(t, strings.ToLower(textOfP(t, v)), "panic", "bad.", "a.example/2")
	_, err := v.Retract(t.Context(), Retraction{Items: []string{"item2"}}, false)
	equal(t, errors.Is(err, ErrNothingToRetract), true)
	undo(t, v, "")
	undo(t, v, "")
	equal(t, textOfP(t, v), before)

	ownerReplaces(t, v, "Good.", "Very good.")
	wantHolds(t, retract(t, v, Retraction{Feeds: []string{"feed"}}).Pages[0].Remark, "marked as retracted")
	wantHolds(t, textOfP(t, v), "url: https://a.example/1", "(retracted) Very good.", "[Title](https://a.example/1)")
}

func TestMergeKeepsEverythingAndMendsLinks(t *testing.T) {
	const old = "---\ntags: [db]\nsummary: By hand\nsources:\n" + postEntry + "---\n\nAn old note.\n" + postBlock +
		"- a book\n"
	v := newVault(t, fileSet{"agent/Postgres.md": old})
	record(t, v, Entry{Page: "Older", Note: "See [[postgres#Now|it]], not `[[Postgres]]`."})
	from, into := on("Postgres", cited(2, "From.")), on("PostgreSQL", cited(1, "Into, or [[Postgres]]."))
	from.Now = "From's now."
	into.Now = "Into's now."
	into.Summary = "Ours"
	id := record(t, v, from, into)[0].Notes[0]
	before := contents(t, v)

	dry, err := v.Merge(t.Context(), "Postgres", "PostgreSQL", true)
	must(t, err)
	equal(t, []any{dry.Pages[1].Action, contents(t, v)}, []any{Removed, before})
	for range 2 {
		_, err = v.Merge(t.Context(), "Postgres", "PostgreSQL", false)
		must(t, err)
	}
	after := contents(t, v)
	equal(t, []any{len(after), after["agent/pages/rss/Older.md"]},
		[]any{2, "See [[PostgreSQL#Now|it]], not `[[Postgres]]`.\n"})
	wantHolds(t, after["agent/pages/rss/PostgreSQL.md"], postEntry, "aliases: [Postgres]", "tags: [db]",
		"An old note.\n\nBy hand",
		"Into's now.", "From. (", "As Postgres had it: From's now.", "Into, or [[PostgreSQL]].", postLine, "- a book\n")
	findings, err := v.Check(true, nil)
	must(t, err)
	equal(t, findings, []Finding{})

	equal(t, retract(t, v, Retraction{Note: id}).Pages[0].Page, "PostgreSQL")
	undo(t, v, "")
	undo(t, v, "")
	equal(t, contents(t, v), before)
}

func TestAStubStaysForTheOwnersLinksAndFrontmatter(t *testing.T) {
	v := newVault(t, fileSet{"Mine.md": "[[P]]\n", "agent/Rated.md": "---\nrating: 5\n---\nText\n"})
	record(t, v, cited(1, "Noted."))
	_, err := v.Rename(t.Context(), "P", "C#", false)
	must(t, err)
	_, err = v.Merge(t.Context(), "Rated", "C#", false)
	must(t, err)
	after := contents(t, v)
	equal(t, after["Mine.md"], "[[P]]\n")
	equal(t, after[pathOfP], "---\nmoved_to: \"[[C sharp]]\"\n---\n\nMoved to [[C sharp]].\n")
	wantHolds(t, after["agent/Rated.md"], "rating: 5\n", "Moved to [[C sharp]].")

	equal(t, record(t, v, cited(2, "By the old name."))[0].Page, "C sharp")
	equal(t, search(t, v, ""), []string{"Mine", "C sharp"})
	_, err = v.Rename(t.Context(), "C#", "mine", false)
	wantError(t, err, `"mine" is the name of Mine.md`)
	_, err = v.Merge(t.Context(), "Mine", "C#", false)
	wantError(t, err, "Mine.md is outside agent/")
}

func TestUndoingARenameKeepsLaterNotes(t *testing.T) {
	v := newVault(t, nil)
	record(t, v, cited(1, "Early."))
	renamed, err := v.Rename(t.Context(), "P", "Q", false)
	must(t, err)
	record(t, v, on("Q", cited(2, "Late.")), Entry{Page: "R", Note: "See [[Q]]."})
	undo(t, v, renamed.Change)
	wantHolds(t, textOfP(t, v), "Late.", "Early.")
	equal(t, contents(t, v)["agent/pages/rss/R.md"], "See [[P]].\n")
	equal(t, len(contents(t, v)), 2)
}

// killedMerge leaves the vault as a merge does that is killed after so many of its pages are in place.
func killedMerge(t *testing.T, v Vault, published int) {
	root, err := os.OpenRoot(v.Dir)
	must(t, err)
	defer func() { _ = root.Close() }()
	must(t, v.inspect(NewRun("merge"), func(op *operation) error {
		must(t, op.run(func(op *operation) error { return op.merge("P", "Q") }))
		must(t, op.stage(root))
		for _, file := range op.update.Files[:published] {
			if file.Remove {
				must(t, root.Remove(file.Page))
			} else {
				must(t, root.Rename(file.Temp, file.Page))
			}
		}
		return op.log.Begin(op.update)
	}))
}

func TestTheNextWriterFinishesAKilledMerge(t *testing.T) {
	for published := range 4 {
		for _, isEdited := range []bool{false, published < 3} {
			v := newVault(t, nil)
			record(t, v, cited(1, "From."), on("Q", cited(2, "Into.")), Entry{Page: "R", Note: "[[P]]"})
			before := contents(t, v)
			killedMerge(t, v, published)
			if !isEdited {
				undo(t, v, "")
				equal(t, contents(t, v), before)
				continue
			}
			ownerReplaces(t, v, "## Timeline", "Mine.\n\n## Timeline")
			_, err := v.Merge(t.Context(), "P", "Q", false)
			must(t, err)
			after := contents(t, v)
			wantHolds(t, after["agent/pages/rss/Q.md"], "Mine.", "Into.", "From.")
			equal(t, []int{len(after), strings.Count(after["agent/pages/rss/Q.md"], "From.")}, []int{2, 1})
		}
	}
}

func TestChangedSinceHasOnlyWhatStillStands(t *testing.T) {
	v := newVault(t, fileSet{"agent/Q.md": ""})
	ids := record(t, v, cited(1, "On *[[X|the x]]*."), cited(2, "Gone."), Entry{Page: "Q", Now: "Fine."})[0].Notes
	retract(t, v, Retraction{Note: ids[1]})
	changed, err := v.ChangedSince(time.Now().Add(-time.Hour))
	must(t, err)
	citations := []Citation{{Label: "A", URL: "https://a.example/1"}}
	note := Note{ID: ids[0], Date: "2026-01-01", Text: "On the x.", Citations: citations}
	equal(t, changed, []PageChange{
		{Page: "P", Path: pathOfP, Created: true, Notes: []Note{note}},
		{Page: "Q", Path: "agent/Q.md", Now: "Fine."},
	})
	changed, err = v.ChangedSince(time.Now().Add(time.Hour))
	must(t, err)
	equal(t, len(changed), 0)
}

func TestUndoLeavesAPageThatTheOwnerHasTakenOver(t *testing.T) {
	v := newVault(t, nil)
	record(t, v, cited(1, "Noted."), on("Q", cited(2, "Other.")))
	text := textOfP(t, v)
	moveFile(t, v, pathOfP, "Notes/P.md", text)
	equal(t, undo(t, v, "").Unresolved(), []string{"P"})
	equal(t, contents(t, v), fileSet{"Notes/P.md": text})
}

func TestUndoingARenameOntoAStubLeavesTheStubAgain(t *testing.T) {
	v := newVault(t, fileSet{"Mine.md": "[[P]]\n", pathOfP: "Text\n"})
	_, err := v.Rename(t.Context(), "P", "Q", false)
	must(t, err)
	before := contents(t, v)
	_, err = v.Rename(t.Context(), "Q", "P", false)
	must(t, err)
	undo(t, v, "")
	equal(t, contents(t, v), before)
}

func TestAMergeComesUndoneAfterItsNameWasReused(t *testing.T) {
	v := newVault(t, nil)
	record(t, v, cited(1, "From."), on("Q", cited(2, "Into.")))
	before := contents(t, v)
	_, err := v.Merge(t.Context(), "P", "Q", false)
	must(t, err)
	_, err = v.Rename(t.Context(), "Q", "P", false)
	must(t, err)
	undo(t, v, "")
	undo(t, v, "")
	equal(t, contents(t, v), before)
}

func TestMergeKeepsASourceLineThatTheOwnerEdited(t *testing.T) {
	v := newVault(t, nil)
	record(t, v, cited(1, "From."), on("Q", cited(1, "Into.")))
	ownerReplaces(t, v, "[Title]", "[My title]")
	_, err := v.Merge(t.Context(), "P", "Q", false)
	must(t, err)
	wantHolds(t, contents(t, v)["agent/pages/rss/Q.md"], "[Title]")
	wantHolds(t, textOfP(t, v), "Moved to [[Q]].", "[My title]")
}
