package state

import (
	"fmt"
	"maps"
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/source/web"
)

// A cursor is saved after the documents that it counts. So one that is ahead of its feed's record
// shows that the database was lost, or that an older copy of it was put back. A loss is noted when
// it happens, and then dates decide what is new. After a restore the feed is read again from the record.

const backfillAdvice = "and a backfill finds any others that the feeds still list"

// warnOfLoss warns if feeds have been stored, and yet there is no database.
func (db *DB) warnOfLoss(cursors *Cursors) error {
	wasStored := func(cursor *Cursor) bool { return cursor.Revision > 0 }
	if db.file.IsFile() || !slices.ContainsFunc(slices.Collect(maps.Values(cursors.Feeds)), wasStored) {
		return nil
	}
	// Another run may have made both files since this one began.
	if err := db.file.Open(); err != nil {
		return err
	}
	if !db.file.IsFile() {
		db.store.Warn(databaseFile + " is missing or empty, so the archive and the queue are lost " +
			"unless you restore it; only items dated since the last poll count as new, " + backfillAdvice)
	}
	return nil
}

// noteLoss saves in a new database how far the cursors had come without it.
func (tx *Tx) noteLoss() error {
	// A state.json that cannot be read has no cursors to be ahead.
	reading, _ := tx.store.readCursors()
	if reading.cursors == nil || len(reading.cursors.Feeds) == 0 {
		return nil
	}
	revisions := map[string]int{}
	for id, cursor := range reading.cursors.Feeds {
		revisions[id] = cursor.Revision
	}
	return lostMemo.Save(tx, revisions)
}

// Restored returns the ids of the feeds whose cursors count documents that the database
// lacks because it was restored, and warns of them. The records must be read after the cursors.
func (s Seen) Restored(cursors *Cursors, records map[string]FeedRecord) ([]string, error) {
	lost, err := lostMemo.Read(s.db)
	if err != nil {
		return nil, err
	}
	var ahead []string
	for id, cursor := range cursors.Feeds {
		if cursor.Revision > max(records[id].Revision, lost[id]) {
			ahead = append(ahead, id)
		}
	}
	if len(ahead) > 0 {
		s.db.store.Warn(fmt.Sprintf("%s is older than %s, as after a restore, so %s will be read again; "+
			"some items may repeat, and any that the feeds no longer list are lost",
			databaseFile, cursorFile, prose.Count(len(ahead), "feed")))
	}
	return ahead, nil
}

// Rewind makes a cursor forget the documents that its feed's record does not count.
func (c *Cursor) Rewind(record FeedRecord) {
	c.Revision = record.Revision
	c.Changed = record.Changed
	c.Validators = web.Validators{}
}
