package vault

import (
	"strings"
	"testing"
)

func fromItem(id string) []Source {
	return []Source{{URL: "https://example.com/" + id, Title: id, Date: "2027-01-01", Item: id, Feed: "feed"}}
}

func retractAll(t *testing.T, v Vault, what Retraction) (change string) {
	t.Helper()
	report, err := v.Retract(t.Context(), what, false)
	must(t, err)
	return report.Change
}

func TestSectionsThatCameBackLeaveNoBlankLine(t *testing.T) {
	start := fileSet{"agent/P.md": "The owner's end.\n"}
	v := newVault(t, start)
	id := record(t, v, Entry{Page: "P", Note: "One.", Sources: fromItem("a")})[0].Notes[0]
	both := append(fromItem("b"), fromItem("a")...)
	both[0].Date = "2026-12-01"
	record(t, v, Entry{Page: "P", Note: "Two.", Replaces: id, Now: "So it stands.", Sources: both})
	retractAll(t, v, Retraction{Feeds: []string{"feed"}})
	for range 3 {
		undo(t, v, "")
	}
	equal(t, contents(t, v), start)
}

func TestASourceThatStayedForAnEditedEntryIsStillOurs(t *testing.T) {
	const page = "agent/pages/rss/P.md"
	v := newVault(t, nil)
	record(t, v, Entry{Page: "P", Note: "One.", Sources: fromItem("a")})
	put(t, v, page, strings.Replace(contents(t, v)[page], "One.", "Mine.", 1))
	undo(t, v, retractAll(t, v, Retraction{Items: []string{"a"}}))

	text := contents(t, v)[page]
	at := strings.Index(text, "- 2027-01-01 — Mine.")
	put(t, v, page, text[:at]+text[at+strings.Index(text[at:], "\n")+1:])
	undo(t, v, "")
	equal(t, strings.Contains(contents(t, v)[page], "example.com"), false)
}

func mergeInto(t *testing.T, v Vault, from, into string) (change string) {
	t.Helper()
	report, err := v.Merge(t.Context(), from, into, false)
	must(t, err)
	return report.Change
}

func TestUndoingARenameKeepsALinkThatHadTheNewNameBefore(t *testing.T) {
	v := newVault(t, nil)
	record(t, v, Entry{Page: "First", Note: "See [[Second]]."})
	before := contents(t, v)
	_, err := v.Rename(t.Context(), "First", "Second", false)
	must(t, err)
	undo(t, v, "")
	equal(t, contents(t, v), before)
}

func TestUndoingAMergeTakesAlongTheSourceOfAnEditedEntry(t *testing.T) {
	const page = "agent/pages/rss/P.md"
	v := newVault(t, fileSet{"agent/Other.md": "The owner's.\n"})
	first := record(t, v, Entry{Page: "P", Note: "One.", Sources: fromItem("a")})[0].Change
	edited := strings.Replace(contents(t, v)[page], "One.", "Mine.", 1)
	put(t, v, page, edited)
	merge := mergeInto(t, v, "P", "Other")
	undo(t, v, first)
	undo(t, v, merge)
	marked := strings.Replace(edited, "Mine.", "(retracted) Mine.", 1)
	equal(t, contents(t, v), fileSet{"agent/Other.md": "The owner's.\n", page: marked})
}

func TestAPageKeepsItsTrueNameWhileItHoldsAMergedPage(t *testing.T) {
	v := newVault(t, fileSet{"agent/Other.md": "The owner's.\n"})
	first := record(t, v, Entry{Page: "C#", Note: "One."})[0].Change
	mergeInto(t, v, "Other", "C#")
	undo(t, v, first)
	equal(t, record(t, v, Entry{Page: "C#", Note: "Two."})[0].Path, "agent/pages/rss/C sharp.md")
}

func TestUndoingARenameOntoAStubBringsBackTheStubAndItsLinks(t *testing.T) {
	v := newVault(t, fileSet{"Mine.md": "See [[First]].\n", "agent/First.md": "Text.\n"})
	_, err := v.Rename(t.Context(), "First", "Second", false)
	must(t, err)
	record(t, v, Entry{Page: "Other", Note: "See [[First]]."})
	before := contents(t, v)
	_, err = v.Rename(t.Context(), "Second", "First", false)
	must(t, err)
	undo(t, v, "")
	equal(t, contents(t, v), before)
}

func TestRetractingAnItemSparesTheEditedTextThatAMergeBrought(t *testing.T) {
	const page = "agent/pages/rss/P.md"
	v := newVault(t, nil)
	record(t, v, Entry{Page: "P", Note: "One.", Now: "Ours.", Sources: fromItem("a")})
	record(t, v, Entry{Page: "Other", Note: "Two.", Now: "Other.", Sources: fromItem("a")})
	put(t, v, page, strings.NewReplacer("Ours.", "My view.", "— [a]", "— [My title]").Replace(contents(t, v)[page]))
	mergeInto(t, v, "P", "Other")
	retractAll(t, v, Retraction{Items: []string{"a"}})
	wantHolds(t, contents(t, v)["agent/pages/rss/Other.md"], "My view.")
	wantHolds(t, textOfP(t, v), "My title")
}

func TestUndoingAMergeTakesAlongASourceThatStayedForItsEntry(t *testing.T) {
	const page = "agent/pages/rss/P.md"
	v := newVault(t, fileSet{"agent/Other.md": "The owner's.\n"})
	record(t, v, Entry{Page: "P", Note: "One.", Sources: fromItem("a")})
	unlisted, _, _ := strings.Cut(contents(t, v)[page], "- 2027-01-01 — [a]")
	put(t, v, page, unlisted)
	merge := mergeInto(t, v, "P", "Other")
	undo(t, v, record(t, v, Entry{Page: "Other", Note: "Two.", Sources: fromItem("a")})[0].Change)
	undo(t, v, merge)
	equal(t, contents(t, v)["agent/Other.md"], "The owner's.\n")
}

func TestUndoingAMergeTakesAlongAnOlderSourceThatStayedForItsEntry(t *testing.T) {
	const page = "agent/pages/rss/P.md"
	v := newVault(t, fileSet{"agent/Other.md": "The owner's.\n"})
	record(t, v, Entry{Page: "P", Note: "One.", Sources: fromItem("a")})
	put(t, v, page, strings.Replace(contents(t, v)[page], "— [a]", "— [My title]", 1))
	older := record(t, v, Entry{Page: "Other", Note: "Two.", Sources: fromItem("a")})[0].Change
	merge := mergeInto(t, v, "P", "Other")
	undo(t, v, older)
	undo(t, v, merge)
	equal(t, strings.Contains(contents(t, v)["agent/Other.md"], "example.com"), false)
}

func TestRetractedNotesComeBackToThePageThatHasTheirNameByNow(t *testing.T) {
	v := newVault(t, fileSet{"agent/Other.md": "Text.\n"})
	record(t, v, Entry{Page: "P", Note: "One.", Sources: fromItem("a")})
	retraction := retractAll(t, v, Retraction{Items: []string{"a"}})
	_, err := v.Rename(t.Context(), "Other", "P", false)
	must(t, err)
	undo(t, v, retraction)
	equal(t, len(contents(t, v)), 1)
	wantHolds(t, contents(t, v)["agent/P.md"], "Text.", "One.", "[a](https://example.com/a)")
}

func TestRetractingWhatGitBroughtBackCanBeUndone(t *testing.T) {
	v := newVault(t, nil)
	entry := cited(1, "Noted.")
	entry.Now = "Calm."
	record(t, v, entry)
	noted := textOfP(t, v)
	retractAll(t, v, Retraction{Items: []string{"item1"}})
	put(t, v, pathOfP, noted)

	again := retractAll(t, v, Retraction{Items: []string{"item1"}})
	equal(t, contents(t, v), fileSet{})
	undo(t, v, again)
	equal(t, textOfP(t, v), noted)
}
