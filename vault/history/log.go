package history

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"time"
)

// File is one page of a write.
type File struct {
	Page   string `json:"page"`
	Temp   string `json:"temp"`             // holds the new text, and is gone once the page has it
	Before string `json:"before"`           // a checksum of the text that it replaces; "" for a new page
	Remove bool   `json:"remove,omitempty"` // the page is to go
}

// Write is what one call adds to the log, with the files that carry it out.
type Write struct {
	Change Change `json:"-"`
	Steps  []Step `json:"-"`

	Undoes    string `json:"undoes,omitempty"` // the id of a change
	FirstStep int64  `json:"first_step"`
	Files     []File `json:"files"`
}

// Append logs a write, before any of its files takes the place of a page.
func (l *Log) Append(write Write) error {
	if err := l.createFile(); err != nil {
		return fmt.Errorf("cannot start the log of changes: %w", err)
	}
	return l.transact(func(tx *sql.Tx) error {
		if err := insertSteps(tx, write.Steps); err != nil {
			return err
		}
		change := write.Change
		_, err := tx.Exec(`INSERT INTO changes (id, command, time, vault)
			SELECT ?1, ?2, ?3, ?4 WHERE ?1 != '' AND EXISTS (SELECT 1 FROM steps WHERE change = ?1)
			ON CONFLICT DO UPDATE SET time = ?3`, change.ID, change.Command, change.Time.UnixMilli(), change.Vault)
		if err != nil {
			return err
		}
		if _, err := tx.Exec(`UPDATE changes SET undone = 1 WHERE id = ?`, write.Undoes); err != nil {
			return err
		}
		_, err = tx.Exec(`INSERT OR REPLACE INTO vault (rowid, absolute, relative) VALUES (1, ?, ?)`,
			l.vault, l.relativePath())
		if err != nil {
			return err
		}
		detail, err := json.Marshal(write)
		if err != nil {
			return err
		}
		_, err = tx.Exec(`INSERT OR REPLACE INTO pending (rowid, detail) VALUES (1, ?)`, string(detail))
		return err
	})
}

func insertSteps(tx *sql.Tx, steps []Step) error {
	insert, err := tx.Prepare(`INSERT INTO steps (number, change, action, page, key, detail) VALUES (?, ?, ?, ?, ?, ?)`)
	if err != nil {
		return err
	}
	defer func() { _ = insert.Close() }()
	for _, step := range steps {
		detail, err := json.Marshal(step)
		if err != nil {
			return err
		}
		_, err = insert.Exec(step.Number, step.Change, string(step.Action), step.Page, step.Key, string(detail))
		if err != nil {
			return err
		}
	}
	return nil
}

// Pending returns the latest write, without its steps. It may or may not be finished.
func (l *Log) Pending() (Write, error) {
	var detail []byte
	var write Write
	err := l.db.QueryRow(`SELECT coalesce((SELECT detail FROM pending), '{}')`).Scan(&detail)
	if err == nil && json.Unmarshal(detail, &write) != nil {
		return write, l.damage()
	}
	return write, l.explain(err)
}

// Abandon takes out of the log the part of a write that was not carried out.
func (l *Log) Abandon(write Write, unwritten []File) error {
	return l.transact(func(tx *sql.Tx) error {
		for _, file := range unwritten {
			_, err := tx.Exec(`DELETE FROM steps WHERE page = ? AND number >= ?`, file.Page, write.FirstStep)
			if err != nil {
				return err
			}
		}
		if _, err := tx.Exec(`UPDATE changes SET undone = 0 WHERE id = ?`, write.Undoes); err != nil {
			return err
		}
		_, err := tx.Exec(`DELETE FROM pending; DELETE FROM changes WHERE id NOT IN (SELECT change FROM steps)`)
		return err
	})
}

func (l *Log) transact(work func(*sql.Tx) error) error {
	tx, err := l.db.Begin()
	if err != nil {
		return l.explain(err)
	}
	defer func() { _ = tx.Rollback() }() // does nothing after a commit
	if err := work(tx); err != nil {
		return l.explain(err)
	}
	return l.explain(tx.Commit())
}

// Changes returns the changes made from a time on, the latest first.
func (l *Log) Changes(since time.Time) ([]Change, error) {
	rows, err := l.db.Query(`SELECT id, command, time, vault, undone FROM changes WHERE time >= ?
		ORDER BY (SELECT max(number) FROM steps WHERE change = id) DESC`, since.UnixMilli())
	if err != nil {
		return nil, l.explain(err)
	}
	defer func() { _ = rows.Close() }()
	var changes []Change
	for rows.Next() {
		var change Change
		var milliseconds int64
		if err := rows.Scan(&change.ID, &change.Command, &milliseconds, &change.Vault, &change.Undone); err != nil {
			return nil, l.explain(err)
		}
		change.Time = time.UnixMilli(milliseconds)
		changes = append(changes, change)
	}
	return changes, l.explain(rows.Err())
}
