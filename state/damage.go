package state

import (
	"errors"
	"maps"
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/sqlitefile"
)

func isDamage(err error) bool { return errors.Is(err, sqlitefile.ErrDamaged) }

const backfillAdvice = "and a backfill finds any others that the feeds still list"

// noticeLoss warns if feeds have been stored, and yet there is no database.
func (db *DB) noticeLoss(cursors *Cursors) error {
	wasStored := func(cursor *Cursor) bool { return cursor.Revision > 0 }
	if db.file.IsFile() || db.migration != nil || !slices.ContainsFunc(slices.Collect(maps.Values(cursors.Feeds)), wasStored) {
		return nil
	}
	// Another run may have made both files since this one began.
	if err := db.file.Open(); err != nil || db.file.IsFile() {
		return err
	}
	db.store.Warn(databaseFile + " is missing or empty, so the archive and the queue are lost unless you restore it; " +
		"only items dated since the last poll count as new, " + backfillAdvice)
	return nil
}
