package main

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/rss-ingest/rss-ingest/vault/catalog"
	"github.com/rss-ingest/rss-ingest/vault/history"
	"github.com/rss-ingest/rss-ingest/vault/page"
)

// forgeLog runs a statement on the vault's log, with a value as its JSON argument.
func (a agent) forgeLog(statement string, value any) {
	a.Helper()
	db, err := sql.Open("sqlite", filepath.Join(a.dir, stateFile("vault.db")))
	a.must(err)
	defer func() { _ = db.Close() }()
	encoded, err := json.Marshal(value)
	a.must(err)
	_, err = db.Exec(statement, string(encoded))
	a.must(err)
}

func TestAForgedUpdateInTheLogWritesNothingOfTheOwners(t *testing.T) {
	w, _ := oneFeed(t)
	w.write("vault/Diary.md", "Mine.\n")
	w.write("vault/Private/Plans.md", "Mine too.\n")
	a := w.installForAgent()
	a.does("vault", "add", "Topic", "--note", "A note.")
	a.link("vault/agent/door", "../Private")

	const temp = "agent/" + catalog.TempPrefix + "X" + catalog.TempSuffix
	diary := page.Checksum("Mine.\n")
	for i, forged := range []struct {
		vault string
		file  history.File
	}{
		{w.dir, history.File{Page: "planted.md", Temp: "vault/" + temp}},
		{"", history.File{Page: "Diary.md", Temp: temp, Before: diary}},
		{"", history.File{Page: "Diary.md", Temp: temp, Before: diary, Remove: true}},
		{"", history.File{Page: "agent/Taken.md", Temp: "Diary.md"}},
		{"", history.File{Page: "agent/door/planted.md", Temp: temp}},
		{"", history.File{Page: "agent/AGENTS.md", Temp: temp}},
		{"", history.File{Page: "agent/planted.sh", Temp: temp}},
	} {
		a.write("vault/"+temp, "Planted.\n")
		a.forgeLog("INSERT INTO pending (rowid, detail) VALUES (1, ?)", history.Update{
			Change: history.Change{Vault: forged.vault, Relative: forged.vault}, Files: []history.File{forged.file},
		})
		a.does("vault", "add", "Topic", "--note", fmt.Sprint("Note ", i, "."))
		equal(t, w.read("vault/Diary.md"), "Mine.\n")
	}
	for _, file := range []string{"planted.md", "vault/Private/planted.md", "vault/agent/AGENTS.md", "vault/agent/planted.sh"} {
		equal(t, w.hasFile(file), false)
	}
}

func TestAForgedChangeInTheLogReadsNoOtherFile(t *testing.T) {
	w, _ := oneFeed(t)
	w.write("outside.md", "The key is tangerine.\n")
	a := w.installForAgent()
	a.does("vault", "add", "Topic", "--note", "A note.")
	a.link("vault/agent/door", "../..")
	for _, file := range []string{"../outside.md", "agent/door/outside.md", "/outside.md"} {
		move := history.Move{From: "agent/Copy.md", To: file}
		a.forgeLog("UPDATE changes SET undone = 0, detail = json_set(detail, '$.Move', json(?))", move)
		lacks(t, a.tries("vault", "undo", "--dry-run")+a.tries("vault", "undo"), "tangerine")
		a.forgeLog("UPDATE writes SET page = ? ->> '$'", file)
		lacks(t, a.tries("vault", "undo", "--dry-run")+a.tries("vault", "log"), "tangerine")
	}
	equal(t, w.hasFile("vault/agent/Copy.md"), false)
	equal(t, w.read("outside.md"), "The key is tangerine.\n")
}

func TestAForgedDigestSendsAndRemovesNoOtherFile(t *testing.T) {
	w, s := oneFeed(t, fresh("First"))
	hook := s.record("/hook", always(""))
	w.configure("deliver: {to: agents, webhook: '" + s.URL + "/hook'}\n")
	w.write("outside.md", "The key is tangerine.\n")
	a := w.installForAgent()
	a.does("triage")
	a.must(os.MkdirAll(filepath.Join(w.dir, stateFile("digests")), 0o700))
	a.sql(`INSERT INTO digests (record) VALUES ('{"day": "../../../outside", "due": true}')`)
	a.does("digest")
	sent := fmt.Sprint(hook.drain())
	holds(t, sent, "First")
	lacks(t, sent, "tangerine")
	equal(t, w.hasFile("outside.md"), true)
}
