package state

import (
	"time"

	"github.com/rss-ingest/rss-ingest/state/novelty"
)

// A mailbox has a mark for each message that was read. Its key stands for the folder's name for the message, and its
// guid, which personal mail lacks, for the message itself. It is listed for as long as the folder has that name.

// ListedMarks returns the keys of the marks that a feed still lists.
func (db *DB) ListedMarks(feedID string) (map[uint64]bool, error) {
	return db.setOf("SELECT key FROM seen WHERE feed = ? AND unlisted = 0", feedID)
}

// SeenGUIDs returns those of a document's guids that its feed has a mark for.
func (db *DB) SeenGUIDs(sighting *novelty.Sighting) (map[uint64]bool, error) {
	var guids []int64
	for _, identity := range sighting.Identities() {
		guids = append(guids, int64(identity.GUID))
	}
	return db.setOf("SELECT guid FROM seen WHERE feed = ? AND guid IN (SELECT value FROM json_each(?))",
		sighting.FeedID, asJSON(guids))
}

func (db *DB) setOf(query string, args ...any) (map[uint64]bool, error) {
	values, err := column[int64](db, query, args...)
	set := make(map[uint64]bool, len(values))
	for _, value := range values {
		set[uint64(value)] = true
	}
	return set, err
}

// UnlistMarks notes that a feed no longer lists some items.
func (tx *Tx) UnlistMarks(feedID string, keys []uint64, now time.Time) error {
	for _, key := range keys {
		err := tx.exec("UPDATE seen SET unlisted = ? WHERE feed = ? AND key = ?", novelty.DayNumber(now), feedID, int64(key))
		if err != nil {
			return err
		}
	}
	return nil
}
