package state

import (
	"context"
	"database/sql"
	_ "embed" // for the schema
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"

	"github.com/rss-ingest/rss-ingest/internal/sqlitefile"
)

const databaseFile = "items.db"

//go:embed schema.sql
var schema string

// DB is the open database of a store. It is not safe for concurrent use.
type DB struct {
	store      *Store
	pool       *sql.DB
	conn       *sql.Conn
	statements map[string]*sql.Stmt
	// inMemory is set while the store has no database. Reading then finds
	// nothing, and creates nothing. The first write makes the file.
	inMemory      bool
	inTransaction bool
	// metDamagedText keeps the warning of it to one.
	metDamagedText bool

	migration *migration // nil unless files of format 1 remain
	// A store of format 1 that cannot be written is migrated in memory. These are the cause, and its cursors.
	unwritable     error
	unsavedCursors *Cursors
}

// Tx is the database inside a transaction, with the store's write lock held.
type Tx struct{ *DB }

// Use opens the database for the length of work. If it proves damaged, it is
// set aside and work runs again, on what could be rescued.
func (s *Store) Use(ctx context.Context, work func(*DB) error) error {
	// Damage inside a JSON record is copied by the first rescue, so a second one leaves the records out.
	for _, withRecords := range []bool{true, false} {
		found, _ := os.Stat(s.Path(databaseFile))
		err := s.useOnce(ctx, work)
		if !isDamage(err) {
			return err
		}
		if err := s.setDatabaseAside(ctx, found, withRecords); err != nil {
			return err
		}
	}
	return s.useOnce(ctx, work)
}

func (s *Store) useOnce(ctx context.Context, work func(*DB) error) error {
	db := &DB{store: s}
	defer db.disconnect()
	if err := db.open(); err != nil {
		return err
	}
	if err := db.migrate(ctx); err != nil {
		return err
	}
	return work(db)
}

// Store returns the folder that the database is in.
func (db *DB) Store() *Store { return db.store }

// open connects to the store's database or, if there is none yet, to an empty one in memory.
func (db *DB) open() error {
	_, err := os.Stat(db.store.Path(databaseFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err == nil {
		hasTables, err := db.connectToFile(db.store.Path(databaseFile))
		if err != nil || hasTables {
			return err
		}
	}
	if err := db.connect(sqlitefile.InMemory); err != nil {
		return err
	}
	db.inMemory = true
	return db.createTables()
}

// connectToFile also reports whether the file has our tables, which it lacks if its first run was killed.
func (db *DB) connectToFile(path string) (hasTables bool, err error) {
	if err := db.connect(sqlitefile.Address(path, lockPatience)); err != nil {
		return false, err
	}
	db.inMemory = false

	version, err := value[int](db, "PRAGMA user_version")
	if version > Version {
		return false, fmt.Errorf("%s was %w", path, ErrNewerFormat)
	}
	return version > 0, err
}

func (db *DB) connect(address string) (err error) {
	db.disconnect()
	db.pool, err = sqlitefile.Open(address)
	if err != nil {
		return err
	}
	db.statements = map[string]*sql.Stmt{}
	db.conn, err = db.pool.Conn(context.Background())
	return db.explain(err)
}

func (db *DB) disconnect() {
	if db.migration != nil {
		db.migration.archive.Close()
	}
	for _, statement := range db.statements {
		_ = statement.Close()
	}
	if db.conn != nil {
		_ = db.conn.Close()
	}
	if db.pool != nil {
		_ = db.pool.Close()
	}
	*db = DB{store: db.store}
}

// createFile moves from memory to a file, which another run may have made meanwhile. The caller holds the write lock.
func (db *DB) createFile(path string) error {
	if err := sqlitefile.Create(path); err != nil {
		return err
	}
	hasTables, err := db.connectToFile(path)
	if err != nil || hasTables {
		return err
	}
	// With auto_vacuum the file shrinks when retention deletes items.
	if err := db.script("PRAGMA auto_vacuum = full"); err != nil {
		return err
	}
	return db.createTables()
}

func (db *DB) createTables() error {
	return db.transaction(func(tx *Tx) error {
		return tx.script(schema + "PRAGMA user_version = " + strconv.Itoa(Version))
	})
}

// Create makes sure that the database is a file, so that what other runs write is seen from now on.
func (db *DB) Create(ctx context.Context) error {
	if !db.inMemory {
		return nil
	}
	return db.locked(ctx, func() error { return nil })
}

// Write runs work in a transaction, which is durable when Write returns nil, and otherwise has changed nothing.
// Other writers wait meanwhile, so work must not use the network or scan the vault.
func (db *DB) Write(ctx context.Context, work func(*Tx) error) error {
	return db.locked(ctx, func() error { return db.transaction(work) })
}

// locked runs work with the write lock held, and the database in a file.
func (db *DB) locked(ctx context.Context, work func() error) error {
	if db.unwritable != nil {
		return db.unwritable
	}
	unlock, err := db.store.lock(ctx, writeLock, lockPatience)
	if err != nil {
		return err
	}
	defer unlock()
	if db.inMemory {
		if err := db.createFile(db.store.Path(databaseFile)); err != nil {
			return err
		}
	}
	return work()
}

func (db *DB) transaction(work func(*Tx) error) error {
	if err := db.exec("BEGIN IMMEDIATE"); err != nil {
		return err
	}
	db.inTransaction = true
	err := work(&Tx{db})
	db.inTransaction = false
	if err == nil {
		err = db.exec("COMMIT")
	}
	if err != nil {
		// After some errors SQLite has rolled back already.
		_ = db.exec("ROLLBACK")
	}
	return err
}
