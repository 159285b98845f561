package state

import (
	"database/sql"
	"time"
)

// FeedRecord is what the database knows of a feed. It is all zero for a feed of which nothing is archived.
type FeedRecord struct {
	ID       string
	Revision int       // counts the documents that were stored
	Changed  time.Time // when the last whole one was read
	Served   int       // higher for a feed whose items left the queue later
}

func scanFeedRecord(rows *sql.Rows) (FeedRecord, error) {
	var record FeedRecord
	var changed sql.NullInt64
	err := rows.Scan(&record.ID, &record.Revision, &changed, &record.Served)
	record.Changed = fromMillis(changed)
	return record, err
}

// FeedRecords returns the records of all feeds, by id.
func (db *DB) FeedRecords() (map[string]FeedRecord, error) {
	records, err := collect(db, scanFeedRecord, "SELECT id, revision, changed, served FROM feeds")
	byID := make(map[string]FeedRecord, len(records))
	for _, record := range records {
		byID[record.ID] = record
	}
	return byID, err
}

// FeedRecord returns the record of one feed.
func (db *DB) FeedRecord(feedID string) (FeedRecord, error) {
	return first(collect(db, scanFeedRecord, "SELECT id, revision, changed, served FROM feeds WHERE id = ?", feedID))
}

// SaveFeedRecord stores a feed's record.
func (tx *Tx) SaveFeedRecord(record FeedRecord) error {
	return tx.exec("INSERT OR REPLACE INTO feeds (id, revision, changed, served) VALUES (?, ?, ?, ?)",
		record.ID, record.Revision, millis(record.Changed), record.Served)
}

// markServed puts the feeds of these items behind all others in the queue's turns.
func (tx *Tx) markServed(items []int64) error {
	latest, err := value[int](tx.DB, "SELECT coalesce(max(served), 0) FROM feeds")
	if err != nil {
		return err
	}
	return tx.exec(`
		UPDATE feeds SET served = ?
		WHERE id IN (SELECT feed FROM items WHERE number IN (SELECT value FROM json_each(?)))`,
		latest+1, asJSON(items))
}

// Marks returns the memory of what a feed has listed.
func (db *DB) Marks(feedID string) ([]Mark, error) {
	scan := func(rows *sql.Rows) (Mark, error) {
		var key, guid, link, title, text, date, unlisted int64
		err := rows.Scan(&key, &guid, &link, &title, &text, &date, &unlisted)
		mark := Mark{Key: uint64(key), Unlisted: uint32(unlisted)}
		mark.GUID = uint64(guid)
		mark.Link = uint64(link)
		mark.Title = uint32(title)
		mark.Text = uint32(text)
		mark.Date = uint32(date)
		return mark, err
	}
	return collect(db, scan, "SELECT key, guid, link, title, text, date, unlisted FROM seen WHERE feed = ?", feedID)
}

// SaveMarks changes a feed's marks from those that Marks returned to new ones. It writes only what differs.
func (tx *Tx) SaveMarks(feedID string, before, after []Mark) error {
	dropped := make(map[uint64]Mark, len(before))
	for _, mark := range before {
		dropped[mark.Key] = mark
	}
	for _, mark := range after {
		old, known := dropped[mark.Key]
		delete(dropped, mark.Key)
		if known && old == mark {
			continue
		}
		err := tx.exec(`
			INSERT OR REPLACE INTO seen (feed, key, guid, link, title, text, date, unlisted) VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
			feedID, int64(mark.Key), int64(mark.GUID), int64(mark.Link),
			int64(mark.Title), int64(mark.Text), int64(mark.Date), int64(mark.Unlisted))
		if err != nil {
			return err
		}
	}
	for key := range dropped {
		if err := tx.exec("DELETE FROM seen WHERE feed = ? AND key = ?", feedID, int64(key)); err != nil {
			return err
		}
	}
	return nil
}

// InheritFeed gives a subscription the memory and the items of the one that it replaces.
// The old one keeps its memory too, in case it is subscribed again.
func (tx *Tx) InheritFeed(oldID, newID string) error {
	err := tx.exec(`
		INSERT OR IGNORE INTO seen SELECT ?, key, guid, link, title, text, date, unlisted FROM seen WHERE feed = ?`,
		newID, oldID)
	if err != nil {
		return err
	}
	return tx.exec("UPDATE items SET feed = ? WHERE feed = ?", newID, oldID)
}

// forgetFeedsExcept deletes the memory of every other feed.
func (tx *Tx) forgetFeedsExcept(feedIDs []string) error {
	forgotten, err := column[string](tx.DB,
		"DELETE FROM feeds WHERE id NOT IN (SELECT value FROM json_each(?)) RETURNING id", asJSON(feedIDs))
	if err != nil {
		return err
	}
	return tx.exec("DELETE FROM seen WHERE feed IN (SELECT value FROM json_each(?))", asJSON(forgotten))
}
