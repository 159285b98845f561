package state

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/parallel"
	"github.com/rss-ingest/rss-ingest/internal/sqlitefile"
)

// Indexing an item costs several times as much as storing it, so a poll leaves it for later.
// The index catches up a slice at a time, the latest items first.

const (
	// indexPatience is how long indexing waits for a lock. It can always be done later.
	indexPatience = 250 * time.Millisecond
	// indexPause, between two slices, lets a run that waits for the write lock take it.
	indexPause = 8 * time.Millisecond
	// maxIndexLag is a number of items that a search can index well within its deadline.
	maxIndexLag = 50_000
)

// The tables that a search reads. The spare one is in memory, for the items that the run could not add to the other.
const (
	indexTable = "search"
	spareTable = "spare_search"
)

// CatchUp makes the items that a search looks among searchable, for as long as ctx lasts. It returns
// how many it did not reach. It works also where the database cannot be written, but then only for this run.
func (db Index) CatchUp(ctx context.Context, among Among) (unreached int, err error) {
	numbers, err := db.unindexed(among, -1)
	for err == nil && len(numbers) > 0 {
		numbers, err = db.makeSearchable(ctx, numbers)
		if ctx.Err() != nil {
			break
		}
	}
	return len(numbers), err
}

// makeSearchable indexes the first slice of the numbered items, in one table or the other, and returns the rest.
func (db *DB) makeSearchable(ctx context.Context, numbers []int64) (rest []int64, err error) {
	if !db.hasSpareIndex {
		rest, err := db.indexSlice(ctx, numbers)
		if err == nil {
			return rest, nil
		}
		if isDamage(err) {
			return nil, err
		}
		if err := db.createSpareIndex(); err != nil {
			return nil, err
		}
	}
	stored, rest, err := db.readSlice(numbers)
	if err != nil {
		return nil, err
	}
	return rest, db.Together(func() error { return db.insertEntries(spareTable, stored) })
}

func (db *DB) createSpareIndex() error {
	definition, err := value[string](db,
		"SELECT substr(sql, instr(sql, ' USING ')) FROM sqlite_schema WHERE name = ?", indexTable)
	if err != nil {
		return err
	}
	db.hasSpareIndex = true
	return db.file.Script("CREATE VIRTUAL TABLE temp." + spareTable + definition)
}

// AddSome indexes a slice of at most limit items, and reports whether it could do more.
//
// No search depends on it. So it just stops when it cannot write, as when another
// run holds the lock or the disk is full or read-only. Its only error is damage.
func (db Index) AddSome(ctx context.Context, limit int) (more bool, err error) {
	numbers, err := db.unindexed(Among{}, limit+1)
	if err != nil {
		return false, err
	}
	if len(numbers) == 0 {
		return false, nil
	}
	rest, err := db.indexSlice(ctx, numbers[:min(len(numbers), limit)])
	if isDamage(err) {
		return false, err
	}
	return err == nil && (len(rest) > 0 || len(numbers) > limit), nil
}

// LimitIndexLag indexes until no more items are left than a search can do itself, or ctx ends.
func (db *DB) LimitIndexLag(ctx context.Context) error {
	for ctx.Err() == nil {
		lags, err := value[bool](db, "SELECT true FROM items WHERE indexed = 0 LIMIT 1 OFFSET ?", maxIndexLag)
		if !lags {
			return err
		}
		more, err := db.Index.AddSome(ctx, SliceItems)
		if !more {
			return err
		}
	}
	return nil
}

// unindexed returns the numbers of up to limit items that the index lacks, the latest first. A limit of -1 is none.
func (db *DB) unindexed(among Among, limit int) ([]int64, error) {
	condition, args := among.condition()
	return column[int64](db, `
		SELECT number FROM items INDEXED BY items_unindexed WHERE indexed = 0 AND `+condition+`
		ORDER BY number DESC LIMIT ?`, append(args, limit)...)
}

// indexSlice adds the first slice of the numbered items to the index, and returns the rest.
func (db *DB) indexSlice(ctx context.Context, numbers []int64) (rest []int64, err error) {
	time.Sleep(time.Until(db.indexedAt.Add(indexPause)))
	unlock, err := db.store.lock(ctx, writeLock, indexPatience)
	if err != nil {
		return nil, err
	}
	defer unlock()

	// SQLite has locks of its own, which a long reader or another program may hold.
	defer func() { _ = db.setPatience(sqlitefile.Patience) }()
	if err := db.setPatience(indexPatience); err != nil {
		return nil, err
	}
	err = db.file.Transact(func() error {
		var stored []storedItem
		stored, rest, err = db.readSlice(numbers)
		if err != nil {
			return err
		}
		// Another run may have indexed some since they were listed.
		stored = slices.DeleteFunc(stored, func(item storedItem) bool { return item.indexed })
		if err := db.insertEntries(indexTable, stored); err != nil {
			return err
		}
		done := numbers[:len(numbers)-len(rest)]
		return db.exec("UPDATE items SET indexed = 1 WHERE number IN (SELECT value FROM json_each(?))", asJSON(done))
	})
	db.indexedAt = time.Now()
	return rest, err
}

func (db *DB) setPatience(patience time.Duration) error {
	return db.file.Script(fmt.Sprint("PRAGMA busy_timeout = ", patience.Milliseconds()))
}

// insertEntries is given the latest item first.
func (db *DB) insertEntries(table string, stored []storedItem) error {
	entries := parallel.Map(stored, func(item storedItem) text.IndexEntry {
		return text.NewIndexEntry(item.title, item.plainText(), item.about())
	})
	// FTS5 is far faster in the order of the numbers than in any other.
	for i, entry := range slices.Backward(entries) {
		err := db.exec("INSERT INTO "+table+" (rowid, body, title, about, language) VALUES (?, ?, ?, ?, ?)",
			stored[i].number, entry.Body, entry.Title, entry.About, entry.Language)
		if err != nil {
			return err
		}
	}
	return nil
}
