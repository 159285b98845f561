package state

import (
	"context"
	_ "embed" // for the schema
	"errors"

	"github.com/rss-ingest/rss-ingest/internal/files"
	"github.com/rss-ingest/rss-ingest/internal/source/secret"
	"github.com/rss-ingest/rss-ingest/internal/sqlitefile"
)

const databaseFile = "items.db"

//go:embed schema.sql
var tables string

//go:embed upgrade/format2.sql
var fromFormat2 string

var schema = sqlitefile.Schema{Version: 3, Tables: tables, Upgrades: map[int]string{2: fromFormat2}}

// DB is the open database of a store. Each of its parts reads one side of it, and all writing is done through a Tx.
// A limit of -1 is none. It is not safe for concurrent use.
type DB struct {
	Items   Archive
	Texts   Texts
	Queue   Queue
	History History
	Stories Stories
	Seen    Seen
	Index   Index
	Digests Digests

	// HideKnown, if set, takes the subscriptions' secrets out of a text. See Hide.
	HideKnown func(text string) string

	store *Store
	file  *sqlitefile.DB
}

func (s *Store) newDB(file *sqlitefile.DB) *DB {
	db := &DB{store: s, file: file}
	db.Items = Archive{db}
	db.Texts = Texts{db: db}
	db.Queue = Queue{db}
	db.History = History{db}
	db.Stories = Stories{db}
	db.Seen = Seen{db}
	db.Index = Index{db: db}
	db.Digests = Digests{db}
	return db
}

// Hide takes the secrets out of a text. It is applied to what is read, though a poll hides them before it
// stores them: an earlier release hid fewer, and a token becomes known only when the owner subscribes with it.
func (db *DB) Hide(text string) string {
	if db.HideKnown != nil {
		text = db.HideKnown(text)
	}
	return secret.HideByName(text)
}

// Tx is the database inside a transaction, with the store's write lock held.
type Tx struct{ *DB }

// Use opens the database for the length of work. If it proves damaged, it is
// set aside and work runs again, on what could be rescued.
func (s *Store) Use(ctx context.Context, work func(*DB) error) error {
	file := sqlitefile.New(s.Path(databaseFile), schema)
	// Damage inside a JSON record is copied by the first rescue, so a second one leaves the records out.
	for _, withRecords := range []bool{true, false} {
		err := s.useOnce(file, work)
		if !isDamage(err) {
			return err
		}
		if err := s.rescueDatabase(ctx, file, withRecords); err != nil {
			return err
		}
	}
	return s.useOnce(file, work)
}

func (s *Store) useOnce(file *sqlitefile.DB, work func(*DB) error) error {
	defer file.Close()
	if err := file.Open(); err != nil {
		return err
	}
	return work(s.newDB(file))
}

func isDamage(err error) bool { return errors.Is(err, sqlitefile.ErrDamaged) }

// Create makes sure that the database is a file, so that what other runs write is seen from now on.
func (db *DB) Create(ctx context.Context) error {
	if db.file.IsFile() {
		return nil
	}
	return db.locked(ctx, func() error { return nil })
}

// Write runs work in a transaction, which is durable when Write returns nil, and otherwise has changed nothing.
// Other writers wait meanwhile, so work must not use the network or scan the vault.
func (db *DB) Write(ctx context.Context, work func(*Tx) error) error {
	return db.locked(ctx, func() error {
		return db.file.Transact(func() error { return work(&Tx{db}) })
	})
}

// Together runs many reads as one, which is faster. Writers wait meanwhile, so work must be short.
func (db *DB) Together(work func() error) error { return db.file.Together(work) }

// locked runs work with the write lock held, and the database in a file.
func (db *DB) locked(ctx context.Context, work func() error) error {
	unlock, err := db.store.lock(ctx, writeLock, files.LockPatience)
	if err != nil {
		return err
	}
	defer unlock()
	if !db.file.IsFile() {
		if err := db.createFile(); err != nil {
			return err
		}
	}
	return work()
}

func (db *DB) createFile() error {
	// Another run may have made it meanwhile.
	if err := db.file.Open(); err != nil {
		return err
	}
	if db.file.IsFile() {
		return nil
	}
	return db.file.Transact((&Tx{db}).noteLoss)
}
