package vault

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rss-ingest/rss-ingest/vault/page"
)

func TestAnEditedNowIsFoundOnARenamedPageByTheNoteThatCameWithIt(t *testing.T) {
	v := newVault(t, nil)
	first := record(t, v, Entry{Page: "Ferry", Note: "A second boat was ordered.", Now: "Two boats will sail."})[0]
	edited := strings.Replace(contents(t, v)[first.Path], "Two boats", "Two small boats", 1)
	put(t, v, "agent/pages/rss/Boats.md", edited)
	put(t, v, first.Path, "Another page has taken the name.\n")

	report := undo(t, v, first.Change)
	if !slices.Contains(report.Unresolved(), "Boats") {
		t.Errorf("the page that keeps the Now is not named: %+v", report.Pages)
	}
}

func TestWordsThatCannotBeFoundAreNeverCalledUndone(t *testing.T) {
	const renamed = "agent/pages/rss/Boats.md"
	edit := func(t *testing.T, v Vault) { ownerReplaces(t, v, "Two boats", "A few boats") }
	rename := func(t *testing.T, v Vault) { moveFile(t, v, pathOfP, renamed, textOfP(t, v)) }
	makeAnew := func(t *testing.T, v Vault) { record(t, v, cited(2, "Afresh.")) }
	merge := func(from string) func(*testing.T, Vault) {
		return func(t *testing.T, v Vault) { mergeInto(t, v, from, "Q") }
	}
	now, prose := Entry{Page: "P", Now: "Two boats will sail."}, Entry{Page: "P", Note: "Two boats will sail."}
	for name, c := range map[string]struct {
		entry Entry
		steps []func(*testing.T, Vault)
	}{
		"a Now, edited and merged":              {now, []func(*testing.T, Vault){edit, merge("P")}},
		"a Now, renamed and merged":             {now, []func(*testing.T, Vault){rename, merge("Boats")}},
		"a Now, edited and renamed":             {now, []func(*testing.T, Vault){edit, rename}},
		"prose, edited, renamed and made again": {prose, []func(*testing.T, Vault){edit, rename, makeAnew}},
	} {
		t.Run(name, func(t *testing.T) {
			v := newVault(t, nil)
			record(t, v, Entry{Page: "Q", Now: "Calm."})
			change := record(t, v, c.entry)[0].Change
			for _, step := range c.steps {
				step(t, v)
			}
			before := contents(t, v)
			equal(t, len(undo(t, v, change).Unresolved()), 1)
			equal(t, contents(t, v), before)
		})
	}
}

func TestProseIsFoundOnARenamedPageWhoseEntryWentElsewhere(t *testing.T) {
	v := newVault(t, nil)
	change := record(t, v, Entry{Page: "P", Note: "Some prose."}, cited(1, "Noted."))[0].Change
	entry := page.Read(textOfP(t, v)).Entries()[0]
	put(t, v, "agent/Other.md", "## Timeline\n\n"+entry)
	moveFile(t, v, pathOfP, "agent/Renamed.md", strings.Replace(textOfP(t, v), entry, "", 1))

	equal(t, undo(t, v, change).Unresolved(), nil)
	equal(t, contents(t, v), fileSet{"agent/Other.md": "## Timeline\n"})
}

func TestWhatAPersonHasPlainlyDeletedLeavesNothingUnresolved(t *testing.T) {
	for name, deleteIt := range map[string]func(*testing.T, Vault){
		"the Now": func(t *testing.T, v Vault) { ownerReplaces(t, v, "Calm. (as of 2026-01-01)\n", "") },
		"the page, which was then made anew": func(t *testing.T, v Vault) {
			must(t, os.Remove(filepath.Join(v.Dir, pathOfP)))
			record(t, v, cited(2, "Afresh."))
		},
		"the page": func(t *testing.T, v Vault) { must(t, os.Remove(filepath.Join(v.Dir, pathOfP))) },
	} {
		t.Run(name, func(t *testing.T) {
			v := newVault(t, nil)
			entry := cited(1, "Noted.")
			entry.Now = "Calm."
			entry.Summary = "In short"
			record(t, v, entry)
			deleteIt(t, v)
			equal(t, retract(t, v, Retraction{Items: []string{"item1"}}).Unresolved(), nil)
			wantLacks(t, textOfP(t, v), "Noted.", "In short", "a.example/1")
		})
	}
}

func TestAnEditedEntryIsTakenForTheVersionThatItIsMostLike(t *testing.T) {
	v := newVault(t, nil)
	id := record(t, v, cited(1, "The ferry sank."))[0].Notes[0]
	first := textOfP(t, v)
	better := cited(2, "A tram is late.")
	better.Replaces = id
	record(t, v, better)
	put(t, v, pathOfP, strings.Replace(first, "sank", "sank at noon", 1))

	retract(t, v, Retraction{Items: []string{"item1"}})
	wantHolds(t, textOfP(t, v), "(retracted) The ferry sank at noon.")
}
