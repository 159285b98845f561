package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const topicPage = "vault/agent/pages/rss/Topic.md"

func (w *workspace) hasFile(path string) bool {
	_, err := os.Lstat(filepath.Join(w.dir, path))
	return err == nil
}

func noteOn(id string) string {
	return fmt.Sprintf(`[{"page": "Topic", "ids": [%q], "note": "Noted."}]`, id)
}

func TestApplyRecordsAcknowledgesAndRemovesTheFile(t *testing.T) {
	w, _ := oneFeed(t, series("Post", 12, wordy)...)
	first := w.fetch("--keep", "--max-bytes", "4000")
	w.write("rss-notes.json", noteOn(first.Items[0].ID))

	holds(t, w.ok("vault", "apply", "rss-notes.json", "--ack", first.Batch, "--dry-run"), "would be created")
	holds(t, w.ok("status"), "queued: 12 items")
	output := w.ok("vault", "apply", "rss-notes.json", "--ack", first.Batch)
	holds(t, output, "created: [[Topic]]", fmt.Sprintf("acked: %d items", len(first.Items)))
	equal(t, w.hasFile("rss-notes.json"), false)
	second := w.fetch(nextArgs(output)...)
	equal(t, len(first.Items)+len(second.Items), 12)

	// The same notes again would drop a batch that nobody has judged.
	w.write("rss-notes.json", noteOn(first.Items[0].ID))
	holds(t, w.exits(2, "vault", "apply", "rss-notes.json", "--ack", second.Batch).stderr, "stale")
	equal(t, w.fetch("--keep").Batch, second.Batch)
	w.write("rss-notes.json", "[]")
	holds(t, w.ok("vault", "apply", "rss-notes.json", "--ack", second.Batch), "(nothing to record)", "acked: ")
	equal(t, w.hasFile("rss-notes.json"), false)
	w.prints()
}

func TestAFailedApplyAcknowledgesAndRemovesNothing(t *testing.T) {
	w, _ := oneFeed(t, fresh("First"))
	kept := w.fetch("--keep")
	id := kept.Items[0].ID
	w.write("vault/Mine.md", "Mine.\n")
	for text, problem := range map[string]string{
		noteOn("zzzzzzzz"):                                 "no item with the id",
		`[{"page": "Mine", "note": "A."}]`:                 "outside agent/",
		`{"page": "Topic", "note": "One.", "Note": "Two"}`: `the key "note" is given twice`,
		`{"page": "Topic", "notes": "One."}`:               `unknown field "notes"`,
		`{"page": "Topic", "note": ["One."]}`:              `"note" must be text`,
		"```json\n[\n{\"page\": }]\n```":                   "line 3",
		"# A manual\n```json\n" + noteOn(id) + "\n```\n":   "line 1",
		`{"name": "another program's settings"}`:           `unknown field "name"`,
		`{"servers": []}`:                                  `unknown field "servers"`,
		`{}`:                                               "no page is named",
		`null`:                                             "not a JSON object",
		``:                                                 "empty",
	} {
		w.write("notes.json", text)
		got := finish(w.command("vault", "apply", "notes.json", "--ack", kept.Batch))
		holds(t, got.stderr, problem)
		equal(t, got.code != 0 && w.read("notes.json") == text, true)
	}
	w.write("notes.json", noteOn(id))
	holds(t, w.exits(1, "vault", "apply", "notes.json", "--ack", "zzzzzzzz").stderr, "no batch")
	equal(t, w.hasFile(topicPage), false)
	w.prints("First")
}

func TestApplyRemovesNoFileButTheNotesThemselves(t *testing.T) {
	w, _ := oneFeed(t, fresh("First"))
	kept := w.fetch("--keep")
	w.write("real.json", noteOn(kept.Items[0].ID))
	w.must(os.Symlink("real.json", filepath.Join(w.dir, "link.json")))
	w.write("plugins.json", "[]")
	for _, file := range []string{"link.json", "plugins.json"} {
		holds(t, w.exits(0, "vault", "apply", file, "--ack", kept.Batch).stderr, "was not removed")
		equal(t, w.hasFile(file) && w.hasFile("real.json"), true)
	}
}

func TestApplyReadsTheJSONThatModelsWrite(t *testing.T) {
	w, _ := oneFeed(t, fresh("First"))
	id := w.fetch().Items[0].ID
	const clean = `{"page": "Topic", "ids": ["ID"], "note": "Noted.", "tags": ["a", "2027"]}`
	var diffs []string
	for _, text := range []string{
		"[" + clean + "]", clean, "\n```json\r\n[" + clean + "]\r\n```\r\n", `{"notes": [` + clean + `]}`,
		clean + "\n" + clean,
		`{"Page": "Topic", "id": "ID", "note": "Noted.", "tags": "a, 2027", "now": null}`,
		`{"page": "[[Topic]]", "ids": "ID, ID", "note": "Noted.", "tag": ["#a", 2027]}`,
	} {
		w.write("notes.json", strings.ReplaceAll(text, "ID", id))
		diffs = append(diffs, w.ok("vault", "apply", "notes.json", "--dry-run"))
		equal(t, diffs[len(diffs)-1], diffs[0])
	}
	holds(t, diffs[0], "+tags: [a, ", "— Noted. ([Blog](https://blog.example/first))")
}
