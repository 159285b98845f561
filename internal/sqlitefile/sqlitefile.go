// Package sqlitefile is how the program's SQLite databases are opened, and set aside when they are damaged.
package sqlitefile

import (
	"database/sql"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"modernc.org/sqlite" // the driver, which needs no cgo
	codes "modernc.org/sqlite/lib"

	"github.com/rss-ingest/rss-ingest/internal/files"
)

// InMemory is the address of an empty database that is never saved.
const InMemory = ":memory:"

// Address returns the address of a database whose file exists. A statement waits so long for another run.
func Address(path string, patience time.Duration) string {
	options := url.Values{"mode": {"rw"}, "_txlock": {"immediate"}, "_pragma": {
		"busy_timeout(" + strconv.FormatInt(patience.Milliseconds(), 10) + ")",
		// A rollback journal, unlike a write-ahead log, lets a read-only folder be read.
		"journal_mode(truncate)",
		"synchronous(full)",
		"temp_store(memory)",
		"cache_size(-8000)",
	}}
	return URI(path, options.Encode())
}

// URI returns a path and its options in the form that SQLite takes.
func URI(path, options string) string {
	escaped := (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath()
	return "file:" + escaped + "?" + options
}

// Open returns the database at an address.
func Open(address string) (*sql.DB, error) { return sql.Open("sqlite", address) }

// Create makes an empty file for a database, unless there is one. SQLite would
// make it readable by all. It gives its journal the mode of the file.
func Create(path string) error {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, files.Private)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return file.Close()
}

// IsDamage reports whether an error says that the file is not, or no longer, a sound database.
func IsDamage(err error) bool {
	failure, fromSQLite := errors.AsType[*sqlite.Error](err)
	if !fromSQLite {
		return false
	}
	// The low byte is the kind of error, and the rest is its detail.
	kind := failure.Code() & 0xff
	return kind == codes.SQLITE_CORRUPT || kind == codes.SQLITE_NOTADB
}

// SetAside renames a damaged database, and returns the new name of its file.
func SetAside(path string) (string, error) {
	aside := files.AsideName(path)
	// A journal that stayed behind would be played into the new database.
	_ = os.Rename(path+"-journal", aside+"-journal")
	return filepath.Base(aside), os.Rename(path, aside)
}
