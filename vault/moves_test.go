package vault

import (
	"os"
	"path/filepath"
	"testing"
)

func TestARenameTakesThePlaceOfAStubInAnotherFolder(t *testing.T) {
	v := newVault(t, fileSet{"Mine.md": "[[Old]]\n", "agent/Old.md": "Text.\n"})
	record(t, v, cited(1, "Noted."))
	mergeInto(t, v, "Old", "P")
	_, err := v.Rename(t.Context(), "P", "Old", false)
	must(t, err)
	equal(t, record(t, v, Entry{Page: "Old", Note: "More."})[0].Path, "agent/Old.md")
	equal(t, len(contents(t, v)), 2)
}

func TestNotesComeBackToARenamedPageThatHasTheirTrueName(t *testing.T) {
	v := newVault(t, nil)
	file := record(t, v, on("C#", cited(1, "Noted.")))[0].Path
	withMine := contents(t, v)[file] + "\nMine.\n"
	put(t, v, file, withMine)
	retraction := retractAll(t, v, Retraction{Items: []string{"item1"}})
	moveFile(t, v, file, "agent/Renamed.md", contents(t, v)[file])

	undo(t, v, retraction)
	equal(t, len(contents(t, v)), 1)
	wantHolds(t, contents(t, v)["agent/Renamed.md"], "Mine.", "Noted.")
}

func TestAStubWhosePageWasDeletedBecomesAPageAgain(t *testing.T) {
	v := newVault(t, fileSet{"Mine.md": "[[P]]\n", pathOfP: "Text.\n"})
	_, err := v.Rename(t.Context(), "P", "Q", false)
	must(t, err)
	must(t, os.Remove(filepath.Join(v.Dir, "agent/pages/rss/Q.md")))

	record(t, v, Entry{Page: "P", Note: "Afresh."})
	equal(t, textOfP(t, v), "Afresh.\n")
	equal(t, search(t, v, "afresh"), []string{"P"})
}

func TestAPersonsTagStaysUntilTheLastMergeThatBroughtItIsUndone(t *testing.T) {
	start := fileSet{
		"agent/A.md": "---\ntags: [own]\n---\n\nOf A.\n", "agent/B.md": "---\ntags: [own]\n---\n\nOf B.\n",
		"agent/Into.md": "Here.\n",
	}
	v := newVault(t, start)
	first, second := mergeInto(t, v, "A", "Into"), mergeInto(t, v, "B", "Into")
	undo(t, v, first)
	wantHolds(t, contents(t, v)["agent/Into.md"], "tags: [own]")
	undo(t, v, second)
	equal(t, contents(t, v), start)
}

func TestAMergeIntoAnotherFolderLeavesRelativeLinksWhereTheyWork(t *testing.T) {
	const tied = "See [this](../Own.md) and ![](img/x.png).\n"
	v := newVault(t, fileSet{"agent/Old.md": tied})
	record(t, v, cited(1, "Here."), on("Old", cited(2, "There.")))
	mergeInto(t, v, "Old", "P")
	wantHolds(t, contents(t, v)["agent/Old.md"], "Moved to [[P]]", tied)
	wantHolds(t, textOfP(t, v), "There.", "Here.")
}

func TestUndoingAMergeGivesAnEntryItsFootnoteBack(t *testing.T) {
	v := newVault(t, fileSet{"agent/Into.md": "Here.[^1]\n\n[^1]: Its own.\n"})
	record(t, v, cited(1, "Noted."))
	ownerReplaces(t, v, "Noted.", "Noted.[^1]")
	ownerReplaces(t, v, "## Timeline", "[^1]: Mine.\n\n## Timeline")
	before := contents(t, v)
	undo(t, v, mergeInto(t, v, "P", "Into"))
	equal(t, contents(t, v), before)
}
