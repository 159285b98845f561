package main

import (
	"database/sql"
	"io/fs"
	"os"
	"testing"
)

// wipePage zeroes a leaf in the middle of a table or an index.
func (w *workspace) wipePage(table string) {
	w.Helper()
	db, err := sql.Open("sqlite", w.databasePath())
	w.must(err)
	var offset, size int64
	err = db.QueryRow(`
		WITH leaves AS (SELECT pgoffset, pgsize FROM dbstat WHERE name = ? AND pagetype = 'leaf')
		SELECT * FROM leaves LIMIT 1 OFFSET (SELECT count(*) / 2 FROM leaves)`, table).Scan(&offset, &size)
	w.must(err)
	w.must(db.Close())

	file, err := os.OpenFile(w.databasePath(), os.O_WRONLY, 0)
	w.must(err)
	_, err = file.WriteAt(make([]byte, size), offset)
	w.must(err)
	w.must(file.Close())
}

func TestDamageCostsOnlyTheRowsThatItHits(t *testing.T) {
	t.Parallel()
	const count = 1200
	losses := map[string]int{"search_docsize": 0, "items_by_date": 0, "bodies": 0, "news": 0, "items": 50}
	for table, mostLost := range losses {
		t.Run(table, func(t *testing.T) {
			w, s := oneFeed(t, series("Post", count, nil)...)
			w.ok("search", "post")
			batch := w.fetch("--keep").Batch
			s.publish("/feed")
			w.wipePage(table)

			warnings := w.exits(0, "search", "post").stderr + w.exits(0, "--since", "all", "--json").stderr
			warnings += w.exits(0, "--keep").stderr
			holds(t, warnings, "items.db is damaged and was moved")
			after := w.fetch("--keep")
			if len(after.Items) < count-mostLost {
				t.Errorf("%d items still wait", len(after.Items))
			}
			holds(t, w.ok("search", "post", "7"), "Post 7")
			holds(t, w.ok("ack", batch), "acked: 1")
			w.ok("ack", after.Batch)
			equal(t, w.prints().stderr, "")
			aside, _ := fs.Glob(os.DirFS(w.dir), stateFile("items.db.corrupt-*Z"))
			equal(t, len(aside), 1)
		})
	}
}

func TestDamagedTextCostsOnlyItsItemItsText(t *testing.T) {
	w, _ := oneFeed(t, fresh("First"), fresh("Second"))
	w.ok("--keep")
	w.sql(`UPDATE bodies SET html = x'0bad0bad0bad' WHERE item = (SELECT number FROM items WHERE title = 'Second')`)
	got := w.prints("Second", "First")
	holds(t, got.stdout+got.stderr, "About First.", "is damaged in items.db, and is left out")
	holds(t, w.ok("search", "second"), "Second")
}

func TestADamagedRecordIsLeftBehind(t *testing.T) {
	w, _ := oneFeed(t, fresh("First"))
	w.ok("--keep")
	w.sql(`UPDATE meta SET value = '["?' WHERE name = 'poll_days'`)
	holds(t, w.prints("First").stderr, "1 item could be rescued, 1 of them queued")
	equal(t, w.prints().stderr, "")
}
