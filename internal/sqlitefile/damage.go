package sqlitefile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/rss-ingest/rss-ingest/internal/files"
)

var (
	// ErrDamaged is the cause for a file that is not, or no longer, a sound database. SetAside is the remedy.
	ErrDamaged = errors.New("the database is damaged")
	// ErrNewerFormat is the cause for a file that a later release wrote.
	ErrNewerFormat = errors.New("written by a newer rss-ingest; upgrade to use this workspace")
)

// explain names the file in an error of SQLite, and says what the user can act on.
func (db *DB) explain(err error) error {
	failure, fromSQLite := errors.AsType[*sqlite.Error](err)
	if !fromSQLite {
		return err
	}
	// The low byte is the kind of error, and the rest is its detail.
	switch kind := failure.Code() & 0xff; {
	case kind == codes.SQLITE_CORRUPT || kind == codes.SQLITE_NOTADB:
		return fmt.Errorf("%s: %w: %w", db.path, ErrDamaged, err)
	case kind == codes.SQLITE_FULL || failure.Code() == codes.SQLITE_IOERR_WRITE:
		return fmt.Errorf("writing %s: the disk is full, or the file too large: %w", db.path, err)
	case kind == codes.SQLITE_READONLY || kind == codes.SQLITE_CANTOPEN:
		return fmt.Errorf("%s: %w: %w", db.path, fs.ErrPermission, err)
	case kind == codes.SQLITE_BUSY:
		return fmt.Errorf("another run still holds %s; try again", db.path)
	}
	return fmt.Errorf("%s: %w", db.path, err)
}

// SetAside closes a damaged database and renames its file. It returns the new name, or ""
// if another run has set the file aside meanwhile. The caller keeps other writers out.
//
// With a nil rescue, the next Open finds no file. Otherwise a new database takes its place, which
// rescue fills first. The old one is attached to it as "damaged", unless it cannot even be opened.
func (db *DB) SetAside(rescue func(fresh *DB) error) (name string, err error) {
	db.Close()
	current, _ := os.Stat(db.path)
	if !os.SameFile(current, db.found) {
		return "", nil
	}
	fresh := New(db.path+".rescue", db.schema)
	if rescue != nil {
		if err := fresh.fillFrom(db.path, rescue); err != nil {
			_ = os.Remove(fresh.path)
			return "", fmt.Errorf("%s is damaged, and a new one could not be made: %w", db.path, err)
		}
	}

	aside := files.AsideName(db.path)
	// A journal that stayed behind would be played into the new database.
	_ = os.Rename(db.path+"-journal", aside+"-journal")
	if err := os.Rename(db.path, aside); err != nil {
		return "", err
	}
	if rescue == nil {
		return filepath.Base(aside), nil
	}
	return filepath.Base(aside), os.Rename(fresh.path, db.path)
}

func (db *DB) fillFrom(damagedPath string, rescue func(*DB) error) error {
	defer db.Close()
	// A rescue that was killed has left its file.
	_ = os.Remove(db.path)
	if err := db.Create(); err != nil {
		return err
	}
	// The file counts only once it is whole. writable_schema lets SQLite read a database that was cut short.
	err := db.Script("PRAGMA journal_mode = memory; PRAGMA synchronous = off; PRAGMA writable_schema = on")
	if err != nil {
		return err
	}
	_ = db.Exec("ATTACH ? AS damaged", uri(damagedPath, "mode=ro"))
	if err := rescue(db); err != nil {
		return err
	}
	// One more write, with the usual care, flushes the whole file.
	return db.Script(fmt.Sprint("PRAGMA synchronous = full; PRAGMA user_version = ", db.schema.Version))
}
