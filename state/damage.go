package state

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/rss-ingest/rss-ingest/internal/prose"
)

var errDamaged = errors.New("the database is damaged")

func isDamage(err error) bool { return errors.Is(err, errDamaged) }

// explain names the file in an error of SQLite, and says what the user can act on.
func (db *DB) explain(err error) error {
	failure, fromSQLite := errors.AsType[*sqlite.Error](err)
	if !fromSQLite {
		return err
	}
	path := db.store.Path(databaseFile)
	// The low byte is the kind of error, and the rest is its detail.
	switch kind := failure.Code() & 0xff; {
	case kind == codes.SQLITE_CORRUPT || kind == codes.SQLITE_NOTADB:
		return fmt.Errorf("%s: %w: %w", path, errDamaged, err)
	case kind == codes.SQLITE_FULL || failure.Code() == codes.SQLITE_IOERR_WRITE:
		return fmt.Errorf("writing %s: the disk is full, or the file too large: %w", path, err)
	case kind == codes.SQLITE_READONLY || kind == codes.SQLITE_CANTOPEN:
		return fmt.Errorf("%s: %w: %w", path, fs.ErrPermission, err)
	case kind == codes.SQLITE_BUSY:
		return fmt.Errorf("another run still holds %s; try again", path)
	}
	return fmt.Errorf("%s: %w", path, err)
}

// setDatabaseAside renames a damaged database, and queues again what can still be read of its queue.
// damaged is the file that the caller found; another run may have replaced it since.
func (s *Store) setDatabaseAside(ctx context.Context, damaged fs.FileInfo) error {
	unlock, err := s.lock(ctx, writeLock, lockPatience)
	if err != nil {
		return err
	}
	defer unlock()

	path := s.Path(databaseFile)
	current, err := os.Stat(path)
	if err != nil || damaged == nil || !os.SameFile(current, damaged) {
		return nil //nolint:nilerr // another run has set it aside
	}
	rescued := s.readQueueOf(path)
	name := timestamped(databaseFile)
	// A journal that stayed behind would be played into the new database.
	_ = os.Rename(path+"-journal", s.Path(name+"-journal"))
	if err := os.Rename(path, s.Path(name)); err != nil {
		return err
	}
	s.Warn(fmt.Sprintf("%s is damaged and was moved to %s; %s could be rescued from its queue, "+
		"and a backfill finds what the feeds still list", databaseFile, name, prose.Count(len(rescued), "item")))

	db := &DB{store: s}
	defer db.disconnect()
	if err := db.createFile(); err != nil {
		return err
	}
	return db.transaction(func(tx *Tx) error { return tx.requeue(rescued) })
}

// rescuedItem is a queued item with whatever is left of its text.
type rescuedItem struct {
	News
	html string
}

// readQueueOf reads a damaged database, so it ignores errors and returns what it got.
func (s *Store) readQueueOf(path string) []rescuedItem {
	db := &DB{store: s}
	defer db.disconnect()
	if _, err := db.connectToFile(path); err != nil {
		return nil
	}
	positions, _ := column[int64](db, "SELECT position FROM news WHERE outcome = 'waiting' AND kind <> 'edit'")
	var rescued []rescuedItem
	for _, position := range positions {
		found, _ := db.newsWhere("position = ?", position)
		for _, news := range found {
			html, _ := db.HTML(news.Item)
			rescued = append(rescued, rescuedItem{news, html})
		}
	}
	return rescued
}

func (tx *Tx) requeue(rescued []rescuedItem) error {
	for _, old := range rescued {
		item, _, err := tx.AddItem(*old.Item, Compress(old.html))
		if err != nil {
			return err
		}
		if err := tx.Enqueue(item, old.Kind, old.Queued); err != nil {
			return err
		}
	}
	return nil
}
