package history

import (
	"cmp"
	"crypto/sha256"
	_ "embed" // for the schema
	"fmt"
	"os"
	"path/filepath"

	"github.com/rss-ingest/rss-ingest/internal/sqlitefile"
)

//go:embed schema.sql
var tables string

func schema() sqlitefile.Schema {
	return sqlitefile.Schema{Version: 2, Tables: tables, Upgrades: map[int]string{1: setAsideVersion1 + tables}}
}

// Log is the database of changes. Its writers take turns by the vault's lock.
//
// A query that fails finds nothing. Err then says why, and must be asked before anything is done with the answers.
type Log struct {
	db  *sqlitefile.DB
	err error

	dir, vault string // absolute, with no symlink in them
	relative   string // the path from the first to the second

	index
	lastNumber int64
}

// New returns the log that a folder has for a vault, not yet opened. With no folder, nothing is ever kept.
func New(dir, vault string) *Log {
	l := &Log{db: sqlitefile.New("", schema())}
	if dir == "" {
		return l
	}
	l.dir = realPath(dir)
	l.vault = realPath(vault)
	l.relative = l.vault
	if relative, err := filepath.Rel(l.dir, l.vault); err == nil {
		l.relative = filepath.ToSlash(relative)
	}
	// Version 1 gave a second vault a file of its own, which that vault keeps.
	sum := sha256.Sum256([]byte(l.relative))
	file := filepath.Join(l.dir, fmt.Sprintf("vault-%x.db", sum[:4]))
	if _, err := os.Stat(file); err != nil {
		file = filepath.Join(l.dir, "vault.db")
	}
	l.db = sqlitefile.New(file, schema())
	return l
}

// realPath returns the absolute path, without symlinks, that a folder has or will have once it is made.
func realPath(folder string) string {
	folder, _ = filepath.Abs(folder)
	resolved, err := filepath.EvalSymlinks(folder)
	if err == nil {
		return resolved
	}
	if filepath.Dir(folder) == folder {
		return folder
	}
	return filepath.Join(realPath(filepath.Dir(folder)), filepath.Base(folder))
}

// Open connects to the log, and upgrades one of version 1. No file is made until the first update.
func (l *Log) Open() error {
	l.Forget()
	if err := l.db.Open(); err != nil {
		return err
	}
	return l.upgrade()
}

// Forget drops what has been read, and so what a caller has done to those writes without finishing an update.
func (l *Log) Forget() {
	l.index = newIndex()
	l.lastNumber = 0
	l.err = nil
}

// Close releases the database.
func (l *Log) Close() { l.db.Close() }

// SetAside renames the file of a damaged log, so that the next Open
// starts anew. It returns the new name, or "" if another run has done so.
func (l *Log) SetAside() (string, error) { return l.db.SetAside(nil) }

// Err returns the first failure of a query.
func (l *Log) Err() error { return l.err }

func (l *Log) fail(err error) { l.err = cmp.Or(l.err, err) }
