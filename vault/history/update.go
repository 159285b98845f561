package history

import (
	"cmp"
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/sqlitefile"
)

// Update is all that one call adds to the log, with the files that carry it out.
type Update struct {
	Change  Change   // without an id if the call is no change of its own
	Undoes  string   `json:",omitempty"` // the id of a change
	Writes  []*Write `json:",omitempty"` // new ones
	Revised []*Write `json:",omitempty"` // older ones that have moved, been cancelled or come back
	Patches []Patch  `json:",omitempty"`
	Files   []File   `json:"files"`
}

// File is one page of an update.
type File struct {
	Page   string `json:"page"`
	Temp   string `json:"temp"`             // holds the new text, and is gone once the page has it
	Before string `json:"before"`           // a checksum of the text that it replaces; "" for a new page
	Remove bool   `json:"remove,omitempty"` // the page is to go
}

// NextNumber returns a number for a new write.
func (l *Log) NextNumber() int64 {
	if l.lastNumber == 0 {
		last, err := sqlitefile.Value[int64](l.db, `SELECT coalesce(max(number), 0) FROM writes`)
		l.fail(err)
		l.lastNumber = last
	}
	l.lastNumber++
	return l.lastNumber
}

// Begin saves an update before any of its files takes the place of a page, so that a later call can finish it.
func (l *Log) Begin(update Update) error {
	if l.dir == "" {
		return nil
	}
	update.Change.Vault = l.vault
	update.Change.Relative = l.relative
	return l.db.Transact(func() error {
		return l.db.Exec(`INSERT OR REPLACE INTO pending (rowid, detail) VALUES (1, ?)`, update)
	})
}

// Pending returns the update that was begun and not finished.
func (l *Log) Pending() (update Update, isThere bool) {
	pending, err := sqlitefile.Column[Update](l.db, `SELECT detail FROM pending`)
	l.fail(err)
	if len(pending) == 0 {
		return Update{}, false
	}
	return pending[0], true
}

// Finish enters an update in the log, less what it has for the files that did not take their places.
// A move or an undo counts only if it is whole: it is then still to be done, and can be run again.
func (l *Log) Finish(update Update, unwritten []File) error {
	if l.dir == "" {
		return nil
	}
	if update.Change.Vault == "" {
		update.Change.Vault = l.vault
		update.Change.Relative = l.relative
	}
	for _, file := range unwritten {
		update.Writes = slices.DeleteFunc(update.Writes, func(w *Write) bool { return w.Page == file.Page })
		update.Patches = slices.DeleteFunc(update.Patches, func(patch Patch) bool { return patch.Page == file.Page })
		update.Revised = slices.DeleteFunc(update.Revised, func(w *Write) bool {
			return w.Page == file.Page || update.Change.Move != nil || update.Undoes != ""
		})
	}
	if len(unwritten) > 0 {
		update.Undoes = ""
		update.Change.Move = nil
	}
	if len(unwritten) > 0 && len(unwritten) == len(update.Files) {
		update = Update{}
	}
	l.Forget()
	return l.db.Transact(func() error { return cmp.Or(l.enter(update), l.db.Exec(`DELETE FROM pending`)) })
}

func (l *Log) enter(update Update) error {
	for _, w := range update.Writes {
		if err := l.insert(w); err != nil {
			return err
		}
	}
	for _, w := range update.Revised {
		err := l.db.Exec(`UPDATE writes SET page = ?, cancelled_by = ? WHERE number = ?`,
			w.Page, w.CancelledBy, w.Number)
		if err != nil {
			return err
		}
	}
	for _, patch := range update.Patches {
		err := l.db.Exec(`INSERT INTO patches (change, page, detail) VALUES (?, ?, ?)`,
			patch.Change, patch.Page, patch)
		if err != nil {
			return err
		}
	}
	if update.Change.ID != "" {
		if err := l.saveChange(update.Change); err != nil {
			return err
		}
	}
	return l.db.Exec(`UPDATE changes SET undone = 1 WHERE id = ?`, update.Undoes)
}

func (l *Log) insert(w *Write) error {
	err := l.db.Exec(`INSERT INTO writes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		w.Number, w.Change, w.Page, w.Key, w.Text, w.Old, w.Replaces, w.Note, w.CancelledBy)
	for _, cite := range w.Cites {
		err = cmp.Or(err, l.db.Exec(`INSERT OR IGNORE INTO cites VALUES (?, ?, ?)`, w.Number, cite.Item, cite.Feed))
	}
	return err
}

// saveChange makes a change the latest one. A run of several calls is saved by each of them.
func (l *Log) saveChange(change Change) error {
	return l.db.Exec(`INSERT OR REPLACE INTO changes
		VALUES (?, (SELECT coalesce(max(position), 0) + 1 FROM changes), ?, ?, ?, ?)`,
		change.ID, change.Time.UnixMilli(), change.Undone, change.Move != nil, change)
}
