package history

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"github.com/rss-ingest/rss-ingest/internal/sqlitefile"
)

// Change is what one command did, and one undo reverses.
type Change struct {
	ID      string
	Command string
	Time    time.Time
	Undone  bool     `json:"-"`
	Pages   []string // the paths of the pages that it changed, as they were then; one may come twice
	Notes   []string `json:",omitempty"` // the ids of the entries that it wrote or took back
	Move    *Move    `json:",omitempty"`

	// Vault is the folder that it changed, and Relative the path to that from the log.
	Vault, Relative string
}

// Move is what is needed to reverse a merge or a rename.
type Move struct {
	From, To string
	IsMerge  bool    `json:",omitempty"`
	Writes   []int64 `json:",omitempty"` // those that went along
	// LastWrite is the number of the latest write before the move.
	LastWrite int64
	// Stub is what took the place of From, or "".
	Stub string `json:",omitempty"`

	// Old is the text of a merged page.
	Old string `json:",omitempty"`

	// Linked is the pages that linked to To before a rename, and OverStub says that a stub was there for them.
	Linked   []string `json:",omitempty"`
	OverStub bool     `json:",omitempty"`
}

// Patch turns the very text that a change left on a page back into the one that it found.
type Patch struct {
	Change, Page string
	After        string // a checksum of the text that it left; "" if it removed the page
	WasNew       bool   `json:",omitempty"`
	Edits        []udiff.Edit
}

func (l *Log) changes(condition string, args ...any) []Change {
	type row struct {
		Detail Change
		Undone bool
	}
	rows, err := sqlitefile.Rows[row](l.db, `SELECT detail, undone FROM changes WHERE `+condition, args...)
	l.fail(err)
	changes := make([]Change, len(rows))
	for i, found := range rows {
		changes[i] = found.Detail
		changes[i].Undone = found.Undone
	}
	return changes
}

// Change returns the change with an id.
func (l *Log) Change(id string) (Change, bool) {
	if found := l.changes(`id = ?`, id); len(found) > 0 {
		return found[0], true
	}
	return Change{}, false
}

// Since returns the changes made in this vault from a time on, the latest first.
func (l *Log) Since(start time.Time) []Change {
	// The + keeps SQLite from reading every change for the sake of their order.
	changes := l.changes(`time >= ? ORDER BY +position DESC`, start.UnixMilli())
	return slices.DeleteFunc(changes, func(change Change) bool { return !l.IsHere(change) })
}

// Latest returns the latest change of this vault that is not undone.
func (l *Log) Latest() (Change, bool) {
	for skipped := 0; ; skipped++ {
		found := l.changes(`NOT undone ORDER BY position DESC LIMIT 1 OFFSET ?`, skipped)
		if len(found) == 0 {
			return Change{}, false
		}
		if l.IsHere(found[0]) {
			return found[0], true
		}
	}
}

// MovesAfter returns the merges and renames of this vault that came after a change and stand, the latest first.
func (l *Log) MovesAfter(id string) []Change {
	changes := l.changes(`moves AND NOT undone AND position > (SELECT position FROM changes WHERE id = ?)
		ORDER BY position DESC`, id)
	return slices.DeleteFunc(changes, func(change Change) bool { return !l.IsHere(change) })
}

// IsHere reports whether a change was made in this vault. One log serves all the vaults of a workspace.
// A vault stays the same one when it is moved, and when it is moved or copied along with the log.
func (l *Log) IsHere(change Change) bool {
	if change.Relative == l.relative || change.Vault == l.vault {
		return true
	}
	here, _ := os.Stat(l.vault)
	for _, folder := range []string{change.Vault, filepath.Join(l.dir, change.Relative)} {
		if there, err := os.Stat(folder); err == nil {
			return os.SameFile(here, there)
		}
	}
	return true
}

// WasMadeHere is IsHere for the change of a write.
func (l *Log) WasMadeHere(w *Write) bool {
	// A change may have thousands of writes, and its record then is long.
	if _, isKnown := l.isHere[w.Change]; !isKnown {
		change, _ := l.Change(w.Change)
		l.isHere[w.Change] = l.IsHere(change)
	}
	return l.isHere[w.Change]
}

// PatchesOf returns the patches of a change by page, the latest first.
func (l *Log) PatchesOf(change string) map[string][]Patch {
	patches, err := sqlitefile.Column[Patch](l.db,
		`SELECT detail FROM patches WHERE change = ? ORDER BY number DESC`, change)
	l.fail(err)
	byPage := map[string][]Patch{}
	for _, patch := range patches {
		byPage[patch.Page] = append(byPage[patch.Page], patch)
	}
	return byPage
}
