// Package sqlitefile is the one way in which the program's SQLite databases are
// opened, upgraded, written, and replaced when they are damaged.
package sqlitefile

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"time"

	_ "modernc.org/sqlite" // the driver, which needs no cgo

	"github.com/rss-ingest/rss-ingest/internal/files"
)

// Patience is how long a statement waits for another run. It is within the hosts' time limits.
const Patience = 15 * time.Second

// Schema describes one kind of database.
type Schema struct {
	Version int
	// Tables is the script that makes an empty database of this Version.
	Tables string
	// Upgrades has, for each earlier version, the script that leads to the next one.
	Upgrades map[int]string
}

// DB is one connection to a database. It is not safe for concurrent use.
//
// While there is no file, it is an empty database in memory: reading finds
// nothing, and creates nothing. The first transaction makes the file.
type DB struct {
	path   string
	schema Schema
	found  fs.FileInfo // the file that was at path when it was last opened

	pool       *sql.DB
	conn       *sql.Conn
	statements map[string]*sql.Stmt
	isFile     bool
}

// New returns the database at a path, not yet opened.
func New(path string, schema Schema) *DB {
	return &DB{path: path, schema: schema}
}

// Open connects to the database, and upgrades one of an earlier version. It
// may be called again, to see a file that another run has made meanwhile.
func (db *DB) Open() error {
	_, err := os.Stat(db.path)
	if errors.Is(err, fs.ErrNotExist) {
		return db.openEmpty()
	}
	if err != nil {
		return err
	}
	version, err := db.connectToFile()
	if err != nil {
		return err
	}
	if version == 0 {
		// The run that made the file was killed before it had made the tables.
		return db.openEmpty()
	}
	return db.upgradeFrom(version)
}

// IsFile reports whether the open database is a file, and not the empty one in memory.
func (db *DB) IsFile() bool { return db.isFile }

// Create makes sure that the database is a file, so that what other runs write is seen from now on.
func (db *DB) Create() error {
	if db.isFile {
		return nil
	}
	if err := createEmpty(db.path); err != nil {
		return err
	}
	version, err := db.connectToFile()
	if err != nil {
		return err
	}
	if version == 0 {
		// With auto_vacuum the file shrinks when rows are deleted.
		if err := db.Script("PRAGMA auto_vacuum = full"); err != nil {
			return err
		}
	}
	return db.upgradeFrom(version)
}

// createEmpty makes a private file, unless there is one. SQLite would make it
// readable by all. It gives its journal the mode of the file.
func createEmpty(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, files.Private)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return file.Close()
}

func (db *DB) openEmpty() error {
	if err := db.connect(":memory:"); err != nil {
		return err
	}
	return db.Script(db.schema.Tables)
}

func (db *DB) connectToFile() (version int, err error) {
	db.found, _ = os.Stat(db.path)
	if err := db.connect(address(db.path)); err != nil {
		return 0, err
	}
	db.isFile = true
	return db.version()
}

func (db *DB) version() (int, error) {
	version, err := Value[int](db, "PRAGMA user_version")
	if version > db.schema.Version {
		return 0, fmt.Errorf("%s was %w", db.path, ErrNewerFormat)
	}
	return version, err
}

// upgradeFrom brings the file to the schema's version in one transaction. Version 0 is a file with no tables.
func (db *DB) upgradeFrom(found int) error {
	if found == db.schema.Version {
		return nil
	}
	err := db.Transact(func() error {
		// Another run may have done it while this one waited.
		version, err := db.version()
		if err != nil {
			return err
		}
		return db.Script(db.schema.scriptFrom(version))
	})
	if err != nil && found > 0 {
		return fmt.Errorf("upgrading to format %d, which changed nothing: %w", db.schema.Version, err)
	}
	return err
}

func (s Schema) scriptFrom(version int) string {
	stamp := fmt.Sprint("\nPRAGMA user_version = ", s.Version)
	if version == 0 {
		return s.Tables + stamp
	}
	script := ""
	for ; version < s.Version; version++ {
		script += s.Upgrades[version]
	}
	return script + stamp
}

func (db *DB) connect(address string) (err error) {
	db.Close()
	db.pool, err = sql.Open("sqlite", address)
	if err != nil {
		return err
	}
	db.statements = map[string]*sql.Stmt{}
	db.conn, err = db.pool.Conn(context.Background())
	return db.explain(err)
}

// Close ends the connection, if there is one.
func (db *DB) Close() {
	for _, statement := range db.statements {
		_ = statement.Close()
	}
	if db.conn != nil {
		_ = db.conn.Close()
	}
	if db.pool != nil {
		_ = db.pool.Close()
	}
	*db = DB{path: db.path, schema: db.schema, found: db.found}
}

// address returns what the driver takes to open a file that exists.
func address(path string) string {
	options := url.Values{"mode": {"rw"}, "_txlock": {"immediate"}, "_pragma": {
		fmt.Sprintf("busy_timeout(%d)", Patience.Milliseconds()),
		// A rollback journal, unlike a write-ahead log, lets a read-only folder be read.
		"journal_mode(truncate)",
		"synchronous(full)",
		// On macOS a plain fsync leaves the data in the drive's cache. Other systems ignore this.
		"fullfsync(on)",
		"temp_store(memory)",
		"cache_size(-8000)",
	}}
	return uri(path, options.Encode())
}

func uri(path, options string) string {
	escaped := (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath()
	return "file:" + escaped + "?" + options
}
