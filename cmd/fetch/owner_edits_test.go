package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// notedTopic is a workspace whose page Topic has a note on each of two items.
type notedTopic struct {
	*workspace
	site        *site
	item, other string
	note        string // of the first item
}

func newNotedTopic(t *testing.T) notedTopic {
	w, s := oneFeed(t, saying("Ferry", "It sails to Skye."), fresh("Tram"))
	ids := idsByTitle(w)
	w.ok("vault", "add", "Topic", ids["Tram"], "--note", "The tram stops.")
	note := noteIDIn(w.ok("vault", "add", "Topic", ids["Ferry"], "--note", "Skye gets a ferry."))
	return notedTopic{w, s, ids["Ferry"], ids["Tram"], note}
}

// editTopic changes the page as a person would.
func (w *workspace) editTopic(old, text string) {
	w.Helper()
	holds(w, w.read(topicPage), old)
	w.write(topicPage, strings.Replace(w.read(topicPage), old, text, 1))
}

func (n notedTopic) entry() string {
	return regexp.MustCompile(`(?m)^- .*\^` + n.note + "\n").FindString(n.read(topicPage))
}

const ferryListed = "[Ferry](https://blog.example/ferry)"

func TestRetractingSparesTheOwnersCopyOfAnEntry(t *testing.T) {
	n := newNotedTopic(t)
	picks := "## My picks\n\n" + n.entry() + "\n## Timeline\n\n"
	n.editTopic("## Timeline\n\n", picks)
	n.ok("vault", "retract", n.note)
	holds(t, n.read(topicPage), picks, ferryListed)
	equal(t, strings.Count(n.read(topicPage), "Skye"), 1)
}

func TestARetractionShowsOnAnEditedEntry(t *testing.T) {
	for name, edit := range map[string][2]string{
		"a word":    {"a ferry", "a fast ferry"},
		"a comment": {"^NOTE\n", "^NOTE\n\n  I doubt it.\n\n"},
	} {
		for _, command := range []string{"retract", "undo"} {
			t.Run(name+" "+command, func(t *testing.T) {
				n := newNotedTopic(t)
				n.editTopic(strings.Replace(edit[0], "NOTE", n.note, 1),
					strings.Replace(edit[1], "NOTE", n.note, 1))
				edited := n.read(topicPage)
				args := map[string][]string{"retract": {"vault", "retract", n.item}, "undo": {"vault", "undo"}}[command]
				holds(t, n.ok(args...), "marked as retracted")
				equal(t, n.read(topicPage), strings.Replace(edited, "Skye", "(retracted) Skye", 1))
				holds(t, n.ok("vault", "read", "Topic", "--brief"), "(retracted) Skye")
			})
		}
	}
}

func TestAnEntryThatOnlyGainedALinkStillGoes(t *testing.T) {
	n := newNotedTopic(t)
	n.editTopic("Skye", "[[Skye]]")
	n.ok("vault", "retract", n.item)
	lacks(t, n.read(topicPage), "Skye", "blog.example/ferry")
}

func TestAClaimInOtherWordsKeepsItsSourceAndFailsTheRetraction(t *testing.T) {
	n := newNotedTopic(t)
	n.editTopic(n.entry(), "\nThe island is to have a ferry.\n\n")
	rewritten := n.read(topicPage)
	holds(t, n.connect().call("vault_retract", `{"id": "`+n.item+`", "dryRun": true}`, true), "[[Topic]]", "by hand")
	got := n.exits(1, "vault", "retract", n.item)
	holds(t, got.stdout, "[[Topic]]", "other words")
	holds(t, got.stderr, "Topic")
	equal(t, n.read(topicPage), rewritten)
}

func TestADeletedEntryTakesItsSourceAlongWhenRetracted(t *testing.T) {
	n := newNotedTopic(t)
	n.editTopic(n.entry(), "")
	holds(t, n.ok("vault", "retract", n.item), "had been deleted")
	lacks(t, n.read(topicPage), "blog.example/ferry")
}

func TestNotesAreFoundOnAPageThatWasRenamedAndMadeAgain(t *testing.T) {
	n := newNotedTopic(t)
	const renamed = "vault/agent/Transport.md"
	n.ok("vault", "add", "Topic", n.item, "--note", "It is new.", "--now", "A ferry is coming.", "--tags", "ferries")
	n.must(os.Rename(filepath.Join(n.dir, topicPage), filepath.Join(n.dir, renamed)))
	n.ok("vault", "add", "Topic", "--note", "Afresh.", "--now", "Quiet.")

	holds(t, n.ok("vault", "retract", "--feed", "Blog"), "removed: [[Transport]]")
	equal(t, n.readAll("vault"), "Afresh.\n\n## Now\n\nQuiet.\n")
}

func TestTextThatGitPutsBackIsStillOurs(t *testing.T) {
	n := newNotedTopic(t)
	n.ok("vault", "add", "Topic", "--now", "First.", "--summary", "One")
	earlier := n.read(topicPage)
	n.ok("vault", "add", "Topic", "--now", "Second.", "--summary", "Two")
	n.ok("vault", "retract", n.note)
	n.write(topicPage, earlier)

	lacks(t, n.ok("vault", "add", "Topic", "--now", "Third.", "--summary", "Three"), "kept")
	n.ok("vault", "retract", n.note)
	holds(t, n.read(topicPage), "Third.", "summary: Three")
	lacks(t, n.read(topicPage), "First.", "Skye")
}

func TestASecondWorkspaceMarksWhatItCannotKnowAndRewritesNoLine(t *testing.T) {
	n := newNotedTopic(t)
	n.ok("vault", "add", "Links", "--note", "Ours.")
	const links = "vault/agent/pages/rss/Links.md"
	n.write(links, "Ours.\n\nMy line on [[Topic]].\n")
	second := []string{"--workspace", "second", "--vault", "vault", "vault"}

	holds(t, n.ok(append(second, "rename", "Topic", "Transport")...), "a stub stays")
	equal(t, n.read(links), "Ours.\n\nMy line on [[Topic]].\n")
	n.ok(append(second, "retract", n.note)...)
	holds(t, n.read(ownPage("Transport")), "(retracted) Skye")
	n.ok("vault", "retract", n.other)
	lacks(t, n.read(ownPage("Transport")), "tram")
}

func TestAMergeLeavesInPlaceWhatItCannotMoveWhole(t *testing.T) {
	t.Parallel()
	for _, front := range []string{
		"summary: Tracks issue #12\n", "tags:\n  - a\n  # why b\n  - b\n", "tags: [a] # mine\n", "aliases: [[X]]\n",
		"aliases:\n  - [[X]]\n", "sources:\n  - url: https://a.example/\n    why: [a, b]\n",
	} {
		w := newWorkspace(t)
		w.write("vault/agent/Aa.md", "---\n"+front+"---\nFrom.\n")
		w.write("vault/agent/Bb.md", "Into.\n")
		before := w.readAll("vault")
		holds(t, w.ok("vault", "merge", "Aa", "Bb"), "could not be moved whole")
		holds(t, w.read("vault/agent/Aa.md"), front)
		holds(t, w.ok("vault", "read", "Aa"), "Into.\n\nFrom.\n")
		w.ok("vault", "undo")
		equal(t, w.readAll("vault"), before)
	}
}

func TestMergedPagesKeepTheirOwnFootnotesAndLinkDefinitions(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	w.write("vault/agent/Aa.md",
		"From.[^1]\n\n[^1]: Its note.\n\n## Sources\n\nSee [this][r].\n\n[r]: https://a.example/\n")
	w.write("vault/agent/Bb.md", "Into.[^1] [That][r].\n\n[^1]: My note.\n\n[r]: https://b.example/\n")
	w.ok("vault", "merge", "Aa", "Bb")
	holds(t, w.read("vault/agent/Bb.md"), "Into.[^1]", "[^1]: My note.", "From.[^1-2]", "[^1-2]: Its note.")
	holds(t, w.read("vault/agent/Aa.md"), "See [this][r].\n\n[r]: https://a.example/\n")
}

func TestEmbedsAndCanvasesStillLeadSomewhereAfterAMove(t *testing.T) {
	for _, move := range []string{"merge", "rename"} {
		t.Run(move, func(t *testing.T) {
			n := newNotedTopic(t)
			if move == "merge" {
				n.ok("vault", "add", "Transport", "--note", "Here.")
			}
			n.write("vault/Board.canvas", `{"nodes": [{"type": "file", "file": "agent/pages/rss/Topic.md"}]}`)
			n.ok("vault", move, "Topic", "Transport")
			holds(t, n.read(topicPage), "Moved to [[Transport]]")
			n.ok("vault", "undo")

			n.write("vault/Mine.md", "![[Topic#^"+n.note+"]] and [[Topic#Timeline]]\n")
			n.ok("vault", move, "Topic", "Transport")
			holds(t, n.read(topicPage), "![[Transport#^"+n.note+"]] ^"+n.note+"\n",
				"# Timeline\n\n![[Transport#Timeline]]")
			n.ok("vault", "check", "--all")

			n.must(os.Remove(filepath.Join(n.dir, topicPage)))
			n.write("vault/Mine.md", "![[Transport#^zzzzzz]]\n")
			holds(t, n.exits(1, "vault", "check", "--all").stdout, "Board.canvas: dangling", "[[Transport#^zzzzzz]]")
		})
	}
}

func TestASecondVaultOfTheSecondReleaseKeepsItsOwnLog(t *testing.T) {
	w, _ := oneFeed(t)
	w.runSecondRelease("vault", "add", "Topic", "--note", "Shared.", "--now", "First.")
	w.must(os.CopyFS(filepath.Join(w.dir, "copy"), os.DirFS(filepath.Join(w.dir, "vault"))))
	w.runSecondRelease("--vault", "copy", "vault", "add", "Topic", "--now", "Tried.")
	w.runSecondRelease("vault", "add", "Topic", "--now", "Second.")

	for _, folder := range []string{"copy", "vault"} {
		w.ok("--vault", folder, "vault", "undo")
		equal(t, w.readAll(folder), "Shared.\n\n## Now\n\nFirst.\n")
		w.ok("--vault", folder, "vault", "undo")
		equal(t, w.readAll(folder), "")
	}
}
