package history

import (
	"crypto/sha256"
	"database/sql"
	_ "embed" // for the schema
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/sqlitefile"
)

const (
	fileName = "vault.db"
	version  = 1
	patience = 15 * time.Second
)

//go:embed schema.sql
var schema string

// Log is the open database of changes. Its writers take turns by the vault's lock.
type Log struct {
	// IsShared says that the log began as another vault's, so some changes may have been made only there.
	IsShared bool

	db    *sql.DB
	dir   string
	vault string
	path  string      // the file that is read; "" while the log is an empty one in memory
	found fs.FileInfo // that file, when it was opened
	own   string      // the file that takes this vault's changes
}

// Open opens the log that dir has for a vault. Until the first Append it creates
// nothing, and with no dir it never does.
//
// A log follows its vault when that is moved, and when both are moved or copied together. A second vault
// beside the first may be a copy of it. So it reads the first one's log, and copies that when it first writes.
func Open(dir, vault string) (*Log, error) {
	if dir == "" {
		l := &Log{}
		return l, l.connect("")
	}
	l := &Log{dir: realPath(dir), vault: realPath(vault)}
	first := filepath.Join(l.dir, fileName)
	sum := sha256.Sum256([]byte(l.relativePath()))
	second := filepath.Join(l.dir, fmt.Sprintf("vault-%x.db", sum[:4]))
	if hasContent(second) {
		l.IsShared = true
		l.own = second
		return l, l.connect(second)
	}
	l.own = first
	if !hasContent(first) {
		return l, l.connect("")
	}
	if err := l.connect(first); err != nil {
		return l, err
	}
	var err error
	l.IsShared, err = l.isOfAnotherVault()
	if err != nil {
		l.Close()
	}
	if l.IsShared {
		l.own = second
	}
	return l, err
}

func hasContent(path string) bool {
	info, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist) && (err != nil || info.Size() > 0)
}

// realPath returns the absolute path, without symlinks, that a folder has or will have once it is made.
func realPath(path string) string {
	path, _ = filepath.Abs(path)
	resolved, err := filepath.EvalSymlinks(path)
	if err == nil {
		return resolved
	}
	if filepath.Dir(path) == path {
		return path
	}
	return filepath.Join(realPath(filepath.Dir(path)), filepath.Base(path))
}

// relativePath leads from the log's folder to the vault.
func (l *Log) relativePath() string {
	relative, err := filepath.Rel(l.dir, l.vault)
	if err != nil {
		return l.vault
	}
	return filepath.ToSlash(relative)
}

// isOfAnotherVault reports whether the vault that last wrote to the log is still there, and is not this one.
func (l *Log) isOfAnotherVault() (bool, error) {
	var absolute, relative string
	err := l.db.QueryRow(`SELECT absolute, relative FROM vault`).Scan(&absolute, &relative)
	if errors.Is(err, sql.ErrNoRows) {
		return false, nil
	}
	if err != nil {
		return false, l.explain(err)
	}
	here, _ := os.Stat(l.vault)
	isThere := false
	for _, path := range []string{absolute, filepath.Join(l.dir, relative)} {
		there, err := os.Stat(path)
		if path == l.vault || err == nil && os.SameFile(here, there) {
			return false, nil
		}
		isThere = isThere || err == nil
	}
	return isThere, nil
}

func (l *Log) connect(path string) error {
	address := sqlitefile.InMemory
	if path != "" {
		address = sqlitefile.Address(path, patience)
	}
	db, err := sqlitefile.Open(address)
	if err != nil {
		return err
	}
	db.SetMaxOpenConns(1) // a second connection to a database in memory would be to another
	l.Close()
	l.db = db
	l.path = path
	l.found, _ = os.Stat(path)

	var found int
	err = db.QueryRow("PRAGMA user_version").Scan(&found)
	if err == nil && found == 0 {
		_, err = db.Exec("BEGIN IMMEDIATE;" + schema + "PRAGMA user_version = " + strconv.Itoa(version) + "; COMMIT;")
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

// createFile moves from memory, or from another vault's file, to this vault's own.
func (l *Log) createFile() error {
	if l.path == l.own {
		return nil
	}
	if err := os.MkdirAll(l.dir, 0o700); err != nil {
		return err
	}
	if l.IsShared {
		if err := l.copyTo(l.own); err != nil {
			return err
		}
	}
	if err := sqlitefile.Create(l.own); err != nil {
		return err
	}
	return l.connect(l.own)
}

func (l *Log) copyTo(path string) error {
	unfinished := path + ".new"
	_ = os.Remove(unfinished)
	if err := sqlitefile.Create(unfinished); err != nil {
		return err
	}
	if _, err := l.db.Exec(`VACUUM INTO ?`, unfinished); err != nil {
		return l.explain(err)
	}
	return os.Rename(unfinished, path)
}

// Close releases the database.
func (l *Log) Close() {
	if l.db != nil {
		_ = l.db.Close()
	}
}

// DamageError says that the file of a log cannot be read any more.
type DamageError struct {
	Path  string
	found fs.FileInfo
}

func (e *DamageError) Error() string { return "the log of changes " + e.Path + " is damaged" }

// SetAside renames the file, so that the next Open starts a new log. It returns the
// new name, or "" if another run has set the file aside meanwhile. The log must be closed.
func (e *DamageError) SetAside() (string, error) {
	current, _ := os.Stat(e.Path)
	if !os.SameFile(current, e.found) {
		return "", nil
	}
	return sqlitefile.SetAside(e.Path)
}

func (l *Log) damage() error { return &DamageError{Path: l.path, found: l.found} }

func (l *Log) explain(err error) error {
	switch {
	case err == nil:
		return nil
	case sqlitefile.IsDamage(err):
		return l.damage()
	}
	return fmt.Errorf("cannot use the log of changes %s: %w; check the free space and its permissions", l.path, err)
}
