package main

import (
	"database/sql"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/state/lists"
)

func (w *workspace) databasePath() string { return filepath.Join(w.dir, stateFile("items.db")) }

// sql changes the database behind the program's back.
func (w *workspace) sql(statements string) {
	w.Helper()
	db, err := sql.Open("sqlite", w.databasePath())
	w.must(err)
	defer db.Close()
	_, err = db.Exec(statements)
	w.must(err)
}

// ageDatabase makes it look as if every item had arrived that much earlier, with daily polls since.
func (w *workspace) ageDatabase(age time.Duration) {
	w.Helper()
	w.sql(fmt.Sprintf(`
		UPDATE items SET arrived = arrived - %[1]d;
		UPDATE news SET queued = queued - %[1]d, decided = decided - %[1]d;
		DELETE FROM meta WHERE name = 'expired'`, age.Milliseconds()))
}

// archiveText returns every field and the text of every archived item.
func (w *workspace) archiveText() string {
	w.Helper()
	var all strings.Builder
	store := state.Store{Folder: lists.Folder{Dir: filepath.Dir(w.databasePath())}}
	w.must(store.Use(w.Context(), func(db *state.DB) error {
		items, err := db.Items.In(state.Window{LastNumber: 1 << 62}, state.Place{}, -1)
		for _, item := range items {
			html, err := db.Texts.HTML(item)
			w.must(err)
			article, err := db.Texts.Article(item)
			w.must(err)
			fmt.Fprintln(&all, *item, item.First, html, article)
		}
		return err
	}))
	return all.String()
}

func TestADamagedDatabaseIsSetAsideAndHistoryIsNotNew(t *testing.T) {
	t.Parallel()
	for name, damage := range map[string]func(data []byte) []byte{
		"overwritten": func([]byte) []byte { return []byte(strings.Repeat("not a database ", 999)) },
		"cut short":   func(data []byte) []byte { return data[:len(data)/3] },
		"zeroed":      func(data []byte) []byte { return append(data[:8192], make([]byte, len(data)-8192)...) },
	} {
		t.Run(name, func(t *testing.T) {
			posts := append(series("Post", 5, nil), post{guid: "undated", title: "Undated"})
			w, s := oneFeed(t, posts...)
			equal(t, len(w.fetch().Items), 6)
			damaged := string(damage([]byte(w.read(stateFile("items.db")))))
			w.must(os.WriteFile(w.databasePath(), []byte(damaged), 0o600))

			later := fresh("Later")
			later.date = time.Now().UTC().Add(time.Minute)
			s.publish("/feed", append([]post{later}, posts...)...)
			holds(t, w.prints("Later").stderr, "items.db is damaged and was moved to items.db.corrupt-")
			aside, _ := fs.Glob(os.DirFS(w.dir), stateFile("items.db.corrupt-*Z"))
			equal(t, w.read(aside[0]), damaged)
			equal(t, w.prints().stderr, "")
			holds(t, w.ok("search", "post"), "Post 4")
		})
	}
}

func TestADeletedDatabaseDoesNotHideTheFeed(t *testing.T) {
	w, s := oneFeed(t)
	s.handle("/feed", withETag(rss(fresh("First")), "1"))
	w.prints("First")
	w.must(os.Remove(w.databasePath()))
	holds(t, w.prints().stderr, "items.db is missing or empty", "backfill")
	equal(t, w.prints().stderr, "")
	same(t, headings(w.ok("--since", "1d", "--no-fetch")), []string{"First"})
}

func TestALostStateFileRepeatsAndLosesNothing(t *testing.T) {
	w, s := oneFeed(t, fresh("First"))
	w.prints("First")
	w.must(os.Remove(filepath.Join(w.dir, stateFile("state.json"))))
	s.publish("/feed", fresh("First"), aged("Late", 3*day))
	w.prints("Late")
}

func TestANewerDatabaseIsRefusedUntouched(t *testing.T) {
	w, _ := oneFeed(t, fresh("First"))
	w.ok("--keep")
	w.sql("PRAGMA user_version = 99")
	before := w.read(stateFile("items.db"))
	holds(t, w.exits(1).stderr, "items.db", "newer")
	equal(t, w.read(stateFile("items.db")), before)
}

func TestReadingAnEmptyWorkspaceCreatesNothing(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	for _, command := range []string{"list", "status", "export", "search word", "list --items"} {
		w.ok(strings.Fields(command)...)
	}
	entries, err := os.ReadDir(w.dir)
	w.must(err)
	equal(t, len(entries), 0)
}

func TestRetentionGivesSpaceBackAndKeepsWhatIsCited(t *testing.T) {
	w, _ := oneFeed(t, series("Post", 3000, wordy)...)
	items := w.fetch().Items
	w.ok("vault", "add", "Topic", items[7].ID)
	before := len(w.read(stateFile("items.db")))
	w.ageDatabase(100 * day)
	w.prints()
	if after := len(w.read(stateFile("items.db"))); after > before/2 {
		t.Errorf("%d bytes became %d", before, after)
	}
	holds(t, w.ok("show", items[7].ID), "About Post 7.")
	w.exits(1, "show", items[8].ID)
}

func TestItemsThatNobodyReadsExpireAndAreCounted(t *testing.T) {
	w, _ := oneFeed(t, fresh("First"), fresh("Second"))
	w.ok("digest")
	w.ageDatabase(100 * day)
	w.ok("digest")
	holds(t, w.ok("status"), "queued: 2 items")
	w.ageDatabase(100 * day)
	w.ok("digest")
	equal(t, w.archiveText(), "")
	holds(t, w.prints().stdout, "2 items expired unread")
	equal(t, w.ok(), "(no new items)\n")
}
