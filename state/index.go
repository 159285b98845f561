package state

import (
	"context"
	"fmt"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
)

const (
	// indexPatience is how long indexing waits for a lock. It can always be done later.
	indexPatience = 100 * time.Millisecond
	// indexPause, between two slices, lets a run that waits for the write lock take it.
	indexPause = 8 * time.Millisecond
)

// CatchUpIndex calls IndexSome until it has no more to do or ctx ends.
func (db *DB) CatchUpIndex(ctx context.Context) error {
	for ctx.Err() == nil {
		more, err := db.IndexSome(ctx)
		if !more {
			return err
		}
	}
	return nil
}

// maxIndexLag is in bytes of the database. A search can read that much, item by item, well within its deadline.
const maxIndexLag = 256 << 20

// LimitIndexLag calls IndexSome until the index lacks no more than a search can read, or ctx ends.
// For all but a very large archive it does nothing.
func (db *DB) LimitIndexLag(ctx context.Context) error {
	size, err := value[float64](db, "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
	if err != nil || size <= maxIndexLag {
		return err
	}
	for ctx.Err() == nil {
		share, err := value[float64](db,
			"SELECT 1.0 * (SELECT count(*) FROM items WHERE indexed = 0) / max((SELECT count(*) FROM items), 1)")
		if err != nil || share*size <= maxIndexLag {
			return err
		}
		more, err := db.IndexSome(ctx)
		if !more {
			return err
		}
	}
	return nil
}

// IndexSome spends about a tenth of a second on the items that the search index lacks, and reports whether
// it could do more. Indexing an item costs several times as much as storing it, so a poll leaves it for later.
//
// No search depends on it. So it just stops when it cannot write, as when another
// run holds the lock or the disk is full or read-only. Its only error is damage.
func (db *DB) IndexSome(ctx context.Context) (more bool, err error) {
	lags, err := db.indexLags()
	if !lags || !db.file.IsFile() {
		return false, err
	}
	err = db.indexSlice(ctx)
	if isDamage(err) {
		return false, err
	}
	if err != nil {
		return false, nil //nolint:nilerr // the items stay unindexed
	}

	more, err = db.indexLags()
	if more {
		time.Sleep(indexPause)
	}
	return more, err
}

func (db *DB) indexLags() (bool, error) {
	return value[bool](db, "SELECT true FROM items WHERE indexed = 0 LIMIT 1")
}

func (db *DB) indexSlice(ctx context.Context) error {
	unlock, err := db.store.lock(ctx, writeLock, indexPatience)
	if err != nil {
		return err
	}
	defer unlock()

	// SQLite has locks of its own, which a long reader or another program may hold.
	defer func() { _ = db.setPatience(lockPatience) }()
	if err := db.setPatience(indexPatience); err != nil {
		return err
	}
	return db.transaction(indexOldestItems)
}

func (db *DB) setPatience(patience time.Duration) error {
	return db.file.Script(fmt.Sprint("PRAGMA busy_timeout = ", patience.Milliseconds()))
}

// indexOldestItems takes the items in the order of their numbers, in which FTS5 is far faster than in any other.
func indexOldestItems(tx *Tx) error {
	numbers, err := column[int64](tx.DB, "SELECT number FROM items WHERE indexed = 0 ORDER BY number LIMIT ?",
		maxSliceItems)
	if err != nil {
		return err
	}
	stored, rest, err := tx.readSlice(numbers)
	if err != nil {
		return err
	}
	entries := convertAll(stored, func(item plainItem) plainItem {
		return plainItem{number: item.number, title: text.ForIndex(item.title), body: text.ForIndex(item.body)}
	})

	for _, entry := range entries {
		err := tx.exec("INSERT INTO search (rowid, body, title) VALUES (?, ?, ?)",
			entry.number, entry.body, entry.title)
		if err != nil {
			return err
		}
	}
	done := numbers[:len(numbers)-len(rest)]
	return tx.exec("UPDATE items SET indexed = 1 WHERE number IN (SELECT value FROM json_each(?))", asJSON(done))
}
