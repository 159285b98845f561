package history

import (
	"cmp"
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/sqlitefile"
	"github.com/rss-ingest/rss-ingest/vault/page"
)

// A log of version 1 is a list of steps, which had to be replayed. They are turned into writes in a
// transaction of its own, so a log that still has them is one whose upgrade is not finished.
const (
	setAsideVersion1 = `ALTER TABLE changes RENAME TO old_changes;`
	dropVersion1     = `DROP TABLE steps; DROP TABLE old_changes; DROP TABLE vault`
)

// step is a row of version 1.
type step struct {
	Write
	action string

	Fresh     bool   // the page had no such part
	Carried   bool   // a merge brought it, and we did not write it
	Target    int64  // of a retraction
	To        string // of a move
	Displaced string // where the steps of an earlier page with the name To were put
	Linked    []string
	OverStub  bool `json:"over_stub"`
}

func scanStep(rows *sql.Rows) (*step, error) {
	s := &step{}
	var detail string
	err := rows.Scan(&s.Number, &s.Change, &s.action, &s.Page, &s.Key, &detail)
	return s, cmp.Or(err, sqlitefile.FromJSON(detail, s))
}

func scanOldChange(rows *sql.Rows) (*Change, error) {
	change := &Change{}
	var milliseconds int64
	err := rows.Scan(&change.ID, &change.Command, &milliseconds, &change.Undone, &change.Vault, &change.Relative)
	change.Time = time.UnixMilli(milliseconds)
	return change, err
}

func (l *Log) hasSteps() (bool, error) {
	return sqlitefile.Value[bool](l.db, `SELECT EXISTS (SELECT 1 FROM sqlite_schema WHERE name = 'steps')`)
}

func (l *Log) upgrade() error {
	if isOld, err := l.hasSteps(); !isOld {
		return err
	}
	return l.db.Transact(func() error {
		// Another run may have done it while this one waited.
		if isOld, err := l.hasSteps(); !isOld {
			return err
		}
		steps, stepsErr := sqlitefile.Collect(l.db, scanStep, `SELECT * FROM steps ORDER BY number`)
		changes, changesErr := sqlitefile.Collect(l.db, scanOldChange, `
			SELECT id, command, time, undone, coalesce(absolute, old_changes.vault), coalesce(relative, '')
			FROM old_changes LEFT JOIN vault ORDER BY (SELECT max(number) FROM steps WHERE change = id)`)
		if err := cmp.Or(stepsErr, changesErr); err != nil {
			return err
		}
		if err := l.enter(Update{Writes: convert(steps, changes)}); err != nil {
			return err
		}
		for _, change := range changes {
			if err := l.saveChange(*change); err != nil {
				return err
			}
		}
		return l.db.Script(dropVersion1)
	})
}

// converter turns steps into writes.
type converter struct {
	changes  map[string]*Change
	writes   []*Write
	byNumber map[int64]*Write
	byPage   map[string][]*Write
	kept     []*Write // for the page that takes the next merge
}

// convert returns the writes that some steps stand for, and fills in the details of their changes.
func convert(steps []*step, changes []*Change) []*Write {
	c := converter{changes: map[string]*Change{}, byNumber: map[int64]*Write{}, byPage: map[string][]*Write{}}
	for _, change := range changes {
		c.changes[change.ID] = change
	}
	for _, s := range steps {
		change := cmp.Or(c.changes[s.Change], &Change{})
		change.Pages = append(change.Pages, s.Page)
		if s.Key.Kind() == page.Entry {
			change.Notes = append(change.Notes, s.Key.Name())
		}
		switch s.action {
		case "put", "amend":
			c.put(s, change)
		case "forget":
			c.forget(s, change)
		case "retract":
			// One with a note dropped the sources of a replaced entry, which now follows from the page.
			if target := c.byNumber[s.Target]; target != nil && target.Stands() && s.Note == "" && !change.Undone {
				target.CancelledBy = s.Change
			}
		case "rename", "merge":
			c.move(s, change)
		}
	}
	return c.writes
}

func (c *converter) put(s *step, change *Change) {
	w := &s.Write
	scaffold, isScaffold := strings.CutPrefix(string(s.Key), "frame/")
	isMended := s.Key.Kind() == Line || (s.action == "amend" && s.Text != s.Old)
	switch {
	case isScaffold:
		w.Part = page.Part{Key: ScaffoldKey, Text: scaffold}
	case isMended:
		for _, earlier := range c.byPage[s.Page] {
			if earlier.Key == s.Key && earlier.Text == s.Old && !change.Undone {
				earlier.Text = s.Text
			}
		}
		w.Key = Line.Key("")
	case s.Carried && !s.Fresh:
		return
	case s.action == "amend" && c.lastWith(s.Page, AsKept(s.Part).Key) == nil:
		return // a merge has moved a part of ours, whose write goes along
	case s.Carried || s.action == "amend":
		w.Part = AsKept(s.Part)
	case !s.Fresh && !s.Key.Kind().IsList():
		if earlier := c.lastWith(s.Page, s.Key); earlier != nil {
			w.Replaces = earlier.Number
		}
	}
	if change.Undone {
		w.CancelledBy = ForGood
	}
	c.writes = append(c.writes, w)
	c.byNumber[w.Number] = w
	c.byPage[w.Page] = append(c.byPage[w.Page], w)
}

// forget is for a part that a merge did not move as ours.
func (c *converter) forget(s *step, change *Change) {
	if s.Key == page.NowKey || s.Key == page.SummaryKey {
		c.put(s, change) // as a version with no text
		return
	}
	// The other page may have had the same from a person.
	if ours := c.lastWith(s.Page, s.Key); ours != nil && change.Command == "merge" {
		c.kept = append(c.kept, &Write{Number: s.Number, Part: AsKept(ours.Part)})
	}
}

// lastWith returns the latest write of a key that stands on a page, or nil.
func (c *converter) lastWith(file string, key page.Key) *Write {
	for _, w := range slices.Backward(c.byPage[file]) {
		if w.Key == key && w.Stands() {
			return w
		}
	}
	return nil
}

// move follows a page. Version 1 kept the steps of a page whose name was in use under a
// name such as /aside/12, and there they stay only in this map: their writes keep the real one.
func (c *converter) move(s *step, change *Change) {
	move := &Move{}
	to := s.To
	if s.action == "merge" && change.Undone {
		to = fmt.Sprint("/aside/", s.Number)
	}
	for _, w := range c.byPage[s.Page] {
		move.Writes = append(move.Writes, w.Number)
		if !strings.HasPrefix(to, "/aside/") {
			w.Page = to
		}
	}
	moved := c.byPage[s.Page]
	delete(c.byPage, s.Page)
	c.byPage[to] = append(moved, c.byPage[to]...)
	for _, w := range c.kept {
		w.Page = s.To
		c.writes = append(c.writes, w)
		c.byPage[s.To] = append(c.byPage[s.To], w)
	}
	c.kept = nil

	move.From, move.To, move.IsMerge = s.Page, s.To, s.action == "merge"
	move.LastWrite, move.Stub, move.Old = s.Number, s.Text, s.Old
	move.Linked, move.OverStub = s.Linked, s.OverStub
	change.Move = move
}
