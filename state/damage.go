package state

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/sqlitefile"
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
	case sqlitefile.IsDamage(err):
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

// setDatabaseAside renames a damaged database, and puts in its place one that has what could still be read.
// damaged is the file that the caller found; another run may have replaced it since.
func (s *Store) setDatabaseAside(ctx context.Context, damaged fs.FileInfo, withRecords bool) error {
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
	saved, err := s.rescueDatabase(ctx, withRecords)
	if err != nil {
		_ = os.Remove(s.Path(rescueFile))
		return fmt.Errorf("%s is damaged, and a new one could not be made: %w", databaseFile, err)
	}
	name, err := sqlitefile.SetAside(path)
	if err != nil {
		return err
	}
	s.Warn(fmt.Sprintf("%s is damaged and was moved to %s; %s could be rescued, %d of them queued, %s",
		databaseFile, name, prose.Count(saved.items, "item"), saved.waiting, backfillAdvice))
	return os.Rename(s.Path(rescueFile), path)
}

const backfillAdvice = "and a backfill finds any others that the feeds still list"

// noticeLoss warns if feeds have been stored, and yet there is no database.
func (db *DB) noticeLoss(cursors *Cursors) error {
	wasStored := func(cursor *Cursor) bool { return cursor.Revision > 0 }
	if !db.inMemory || db.migration != nil || !slices.ContainsFunc(slices.Collect(maps.Values(cursors.Feeds)), wasStored) {
		return nil
	}
	// Another run may have made both files since this one began.
	if err := db.open(); err != nil || !db.inMemory {
		return err
	}
	db.store.Warn(databaseFile + " is missing or empty, so the archive and the queue are lost unless you restore it; " +
		"only items dated since the last poll count as new, " + backfillAdvice)
	return nil
}
