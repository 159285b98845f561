// Package history is the log of what the program wrote in a vault, and of how to take it back.
//
// The log does not say what the pages hold: people edit, move and revert them. It answers two questions
// about text that is found there. Did we write it? And does it still stand, or was it undone or retracted?
package history

import (
	"database/sql"

	"github.com/rss-ingest/rss-ingest/internal/sqlitefile"
	"github.com/rss-ingest/rss-ingest/vault/page"
)

// The log also has these kinds of key, which are no parts of a page.
const (
	// Mark is a mark on the entry that it names.
	Mark page.Kind = "mark"
	// Kept has as its name the key of a part that is a person's, and must stay. A merge brought it, or found it there.
	Kept page.Kind = "kept"
	// Line is a line in which a link was mended. Old is how it read.
	Line page.Kind = "line"
	// ScaffoldKey has as its text one of page.Scaffolds, or FileScaffold.
	ScaffoldKey page.Key = "scaffold"
	// DoubtKey has as its text a Now that may no longer hold. Old says why.
	DoubtKey page.Key = "doubt"
	// ConfirmedKey has as its text the time at which the same Now was recorded once more.
	ConfirmedKey page.Key = "confirmed"
	// DigestKey has as its text the checksum of a generated page.
	DigestKey page.Key = "digest"

	// FileScaffold says that we started the page.
	FileScaffold = "page"
	// ForGood cancels a write so that no undo brings it back.
	ForGood = "-"
)

// Write says that a change put a part on a page, or relied on one that we had put there before.
// One with no text says that the Now or the summary which it replaces gave way to that of another page.
type Write struct {
	Number int64  // writes are numbered in the order of their making
	Change string // "" for one that no undo cancels
	Page   string // where it was last known to be
	page.Part
	Old      string `json:",omitempty"`
	Replaces int64  `json:",omitempty"` // the write whose text it took the place of
	Note     string `json:",omitempty"` // the id of the note that it came with
	// CancelledBy is the retraction that took it back, or ForGood.
	CancelledBy string `json:",omitempty"`
	// Cites is set only on a new write. CitesOf reads those of the others.
	Cites []Cite `json:",omitempty"`
}

// Stands reports whether a write has been neither undone nor retracted.
func (w *Write) Stands() bool { return w.CancelledBy == "" }

// AsKept returns what is logged to keep a part.
func AsKept(part page.Part) page.Part {
	return page.Part{Key: Kept.Key(string(part.Key)), Text: part.Text}
}

// KeptPart is the reverse of AsKept.
func (w *Write) KeptPart() page.Part { return page.Part{Key: page.Key(w.Key.Name()), Text: w.Text} }

// Cite names a feed item that a write rests on.
type Cite struct {
	Item string `json:"item"`
	Feed string `json:"feed,omitempty"`
}

// writes returns the writes that meet an SQL condition, oldest first. The same write is always the same value.
func (l *Log) writes(condition string, args ...any) []*Write {
	scan := func(rows *sql.Rows) (*Write, error) {
		w := &Write{}
		err := rows.Scan(&w.Number, &w.Change, &w.Page, &w.Key, &w.Text, &w.Old, &w.Replaces, &w.Note, &w.CancelledBy)
		if l.byNumber[w.Number] == nil {
			l.Add(w)
		}
		return l.byNumber[w.Number], err
	}
	found, err := sqlitefile.Collect(l.db, scan, `SELECT * FROM writes WHERE `+condition+` ORDER BY number`, args...)
	l.fail(err)
	return found
}

// MadeBy returns the writes of a change.
func (l *Log) MadeBy(change string) []*Write { return l.writes(`change = ?`, change) }

// CancelledBy returns the writes that a retraction took back.
func (l *Log) CancelledBy(change string) []*Write {
	return l.writes(`cancelled_by != '' AND cancelled_by = ?`, change)
}

// AllNumbered returns the writes with some numbers.
func (l *Log) AllNumbered(numbers []int64) []*Write {
	return l.writes(`number`+sqlitefile.InList, numbers)
}

// OfNotes returns the writes that came with some notes, and those of their entries.
func (l *Log) OfNotes(ids ...string) []*Write {
	var keys []page.Key
	for _, id := range ids {
		keys = append(keys, page.Entry.Key(id))
	}
	return l.writes(`(note != '' AND note`+sqlitefile.InList+`) OR key`+sqlitefile.InList, ids, keys)
}

// Citing returns the writes that rest on one of some items or feeds.
func (l *Log) Citing(items, feeds []string) []*Write {
	return l.writes(`number IN (SELECT write FROM cites WHERE item`+sqlitefile.InList+` OR feed`+sqlitefile.InList+`)`,
		items, feeds)
}

// CitesOf returns what some writes rest on.
func (l *Log) CitesOf(writes ...*Write) []Cite {
	var numbers []int64
	for _, w := range writes {
		numbers = append(numbers, w.Number)
	}
	cites, err := sqlitefile.Rows[Cite](l.db,
		`SELECT item, feed FROM cites WHERE write`+sqlitefile.InList+` ORDER BY rowid`, numbers)
	l.fail(err)
	return cites
}

// PagesWith returns the pages on which any of some keys was written.
func (l *Log) PagesWith(keys []page.Key) []string {
	pages, err := sqlitefile.Column[string](l.db, `SELECT DISTINCT page FROM writes WHERE key`+sqlitefile.InList, keys)
	l.fail(err)
	return pages
}

// Knows reports whether anything was written on a page.
func (l *Log) Knows(file string) bool {
	isKnown, err := sqlitefile.Value[bool](l.db, `SELECT EXISTS (SELECT 1 FROM writes WHERE page = ?)`, file)
	l.fail(err)
	return isKnown
}
