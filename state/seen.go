package state

import (
	"database/sql"
	"time"

	"github.com/rss-ingest/rss-ingest/state/novelty"
)

// An item that a feed no longer lists is remembered this long, and at most this many of them.
const (
	forgetAfter = 90 * 24 * time.Hour
	maxUnlisted = 5000
)

// Record is what the database knows of a feed. It is all zero for a feed of which nothing is archived.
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

// Records returns the records of all feeds, by id.
func (db Seen) Records() (map[string]FeedRecord, error) {
	records, err := collect(db.DB, scanFeedRecord, "SELECT id, revision, changed, served FROM feeds")
	byID := make(map[string]FeedRecord, len(records))
	for _, record := range records {
		byID[record.ID] = record
	}
	return byID, err
}

// Record returns the record of one feed.
func (db Seen) Record(feedID string) (FeedRecord, error) {
	return first(collect(db.DB, scanFeedRecord, "SELECT id, revision, changed, served FROM feeds WHERE id = ?", feedID))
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

// MarksFor returns the marks that bear on a document: those that its feed listed last time, and those of dropped
// items that share a hash with one of its own. A busy feed has thousands more, which would be slow to read.
// The result is empty only if the feed has no marks at all.
func (db *DB) MarksFor(sighting *novelty.Sighting) ([]novelty.Mark, error) {
	var guids, links, titles, texts []int64
	for _, identity := range sighting.Identities() {
		guids = append(guids, int64(identity.GUID))
		links = append(links, int64(identity.Link))
		titles = append(titles, int64(identity.Title))
		texts = append(texts, int64(identity.Text))
	}
	marks, err := db.marksWhere(`feed = ? AND (unlisted = 0
		OR guid IN (SELECT value FROM json_each(?) WHERE value <> 0)
		OR link IN (SELECT value FROM json_each(?) WHERE value <> 0)
		OR title IN (SELECT value FROM json_each(?) WHERE value <> 0)
		OR text IN (SELECT value FROM json_each(?) WHERE value <> 0))`,
		sighting.FeedID, asJSON(guids), asJSON(links), asJSON(titles), asJSON(texts))
	if err != nil {
		return nil, err
	}
	if len(marks) > 0 {
		return marks, nil
	}
	return db.marksWhere("feed = ? ORDER BY date DESC LIMIT 1", sighting.FeedID)
}

func (db *DB) marksWhere(condition string, args ...any) ([]novelty.Mark, error) {
	scan := func(rows *sql.Rows) (novelty.Mark, error) {
		var key, guid, link, title, text, date, unlisted int64
		err := rows.Scan(&key, &guid, &link, &title, &text, &date, &unlisted)
		mark := novelty.Mark{Key: uint64(key), Unlisted: uint32(unlisted)}
		mark.GUID = uint64(guid)
		mark.Link = uint64(link)
		mark.Title = uint32(title)
		mark.Text = uint32(text)
		mark.Date = uint32(date)
		return mark, err
	}
	return collect(db, scan, "SELECT key, guid, link, title, text, date, unlisted FROM seen WHERE "+condition, args...)
}

// SaveMarks changes a feed's marks from those that MarksFor returned to new ones. It writes only what differs.
func (tx *Tx) SaveMarks(feedID string, before, after []novelty.Mark) error {
	saved := make(map[novelty.Mark]bool, len(before))
	for _, mark := range before {
		saved[mark] = true
	}
	for _, mark := range after {
		if saved[mark] {
			continue
		}
		err := tx.exec(`
			INSERT OR REPLACE INTO seen (feed, key, guid, link, title, text, date, unlisted)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
			feedID, int64(mark.Key), int64(mark.GUID), int64(mark.Link),
			int64(mark.Title), int64(mark.Text), int64(mark.Date), int64(mark.Unlisted))
		if err != nil {
			return err
		}
	}
	return nil
}

// ForgetMarks deletes the marks that a feed had dropped long before its last activity, and those past the limit.
func (tx *Tx) ForgetMarks(feedID string, activity time.Time) error {
	err := tx.exec("DELETE FROM seen WHERE feed = ? AND unlisted > 0 AND unlisted < ?",
		feedID, int64(novelty.DayNumber(activity))-int64(forgetAfter/day))
	if err != nil {
		return err
	}
	return tx.exec(`
		DELETE FROM seen WHERE feed = ?1 AND key IN (
			SELECT key FROM seen WHERE feed = ?1 AND unlisted > 0
			ORDER BY unlisted DESC, date DESC LIMIT -1 OFFSET ?2)`,
		feedID, maxUnlisted)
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
