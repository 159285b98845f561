package history

import (
	"database/sql"
	_ "embed" // for the schema
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"time"

	_ "modernc.org/sqlite" // the driver, which needs no cgo
)

const (
	fileName = "vault.db"
	version  = 1
)

//go:embed schema.sql
var schema string

// Log is the open database of changes. Its writers take turns by the vault's lock.
type Log struct {
	db   *sql.DB
	dir  string
	path string // "" while the log is an empty one in memory
}

// Open opens the log in dir. Until the first Append it creates nothing, and with
// no dir it never does.
func Open(dir string) (*Log, error) {
	l := &Log{dir: dir}
	path := filepath.Join(dir, fileName)
	info, err := os.Stat(path)
	if dir == "" || errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0 {
		path = ""
	}
	return l, l.connect(path)
}

func (l *Log) connect(path string) error {
	address := ":memory:"
	if path != "" {
		file := url.URL{Path: filepath.ToSlash(path)}
		address = "file:" + file.EscapedPath() +
			"?mode=rw&_txlock=immediate&_pragma=busy_timeout(15000)&_pragma=journal_mode(truncate)"
	}
	db, err := sql.Open("sqlite", address)
	if err != nil {
		return err
	}
	db.SetMaxOpenConns(1) // a second connection to ":memory:" would be another database
	l.Close()
	l.db = db
	l.path = path

	var found int
	err = db.QueryRow("PRAGMA user_version").Scan(&found)
	if err == nil && found == 0 {
		_, err = db.Exec("BEGIN IMMEDIATE;" + schema + "COMMIT;")
	}
	if found > version {
		l.Close()
		return fmt.Errorf("%s was written by a newer rss-ingest; upgrade this one", path)
	}
	if err != nil {
		l.Close()
	}
	return l.explain(err)
}

// createFile moves from memory to a file that only its owner can read.
func (l *Log) createFile() error {
	if l.path != "" || l.dir == "" {
		return nil
	}
	if err := os.MkdirAll(l.dir, 0o700); err != nil {
		return err
	}
	path := filepath.Join(l.dir, fileName)
	file, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	if err := file.Close(); err != nil {
		return err
	}
	return l.connect(path)
}

// Close releases the database.
func (l *Log) Close() {
	if l.db != nil {
		_ = l.db.Close()
	}
}

func (l *Log) explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot use the log of changes %s: %w; check the free space, or move a damaged log away "+
		"(pages stay as they are, but earlier changes can then not be undone)", l.path, err)
}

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
	if err == nil {
		err = json.Unmarshal(detail, &write)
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
