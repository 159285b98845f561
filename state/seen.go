package state

import (
	"time"

	"github.com/rss-ingest/rss-ingest/internal/sets"
	"github.com/rss-ingest/rss-ingest/internal/sqlitefile"
	"github.com/rss-ingest/rss-ingest/state/novelty"
)

// An item that a feed no longer lists is remembered this long, and at most this many of them.
const (
	forgetAfter = 90 * 24 * time.Hour
	maxUnlisted = 5000
)

// Seen reads the memory of what each feed has listed. That is a novelty.Mark, a few hashes, for each item.
type Seen struct{ db *DB }

// FeedRecord is what the database knows of a feed. It is all zero for a feed of which nothing is archived.
type FeedRecord struct {
	ID       string
	Revision int       // counts the documents that were stored
	Changed  time.Time // when the last whole one was read
	Served   int       // higher for a feed whose items left the queue later
}

const selectRecords = "SELECT id, revision, changed, served FROM feeds"

// Records returns the records of all feeds, by id.
func (s Seen) Records() (map[string]FeedRecord, error) {
	records, err := rows[FeedRecord](s.db, selectRecords)
	byID := make(map[string]FeedRecord, len(records))
	for _, record := range records {
		byID[record.ID] = record
	}
	return byID, err
}

// Record returns the record of one feed.
func (s Seen) Record(feedID string) (FeedRecord, error) {
	return sqlitefile.First(rows[FeedRecord](s.db, selectRecords+" WHERE id = ?", feedID))
}

// SaveFeedRecord stores a feed's record.
func (tx *Tx) SaveFeedRecord(record FeedRecord) error {
	return tx.exec("INSERT OR REPLACE INTO feeds (id, revision, changed, served) VALUES (?, ?, ?, ?)",
		record.ID, record.Revision, record.Changed, record.Served)
}

// MarksFor returns the marks that bear on a document: those that its feed listed last time, and those of dropped
// items that share a hash with one of its own. A busy feed has thousands more, which would be slow to read.
// The result is empty only if the feed has no marks at all.
func (s Seen) MarksFor(sighting *novelty.Sighting) ([]novelty.Mark, error) {
	var guids, links, titles, texts []int64
	for _, identity := range sighting.Identities() {
		guids = append(guids, int64(identity.GUID))
		links = append(links, int64(identity.Link))
		titles = append(titles, int64(identity.Title))
		texts = append(texts, int64(identity.Text))
	}
	marks, err := s.marksWhere(`feed = ? AND (unlisted = 0
		OR guid IN (SELECT value FROM json_each(?) WHERE value <> 0)
		OR link IN (SELECT value FROM json_each(?) WHERE value <> 0)
		OR title IN (SELECT value FROM json_each(?) WHERE value <> 0)
		OR text IN (SELECT value FROM json_each(?) WHERE value <> 0))`,
		sighting.FeedID, guids, links, titles, texts)
	if err != nil {
		return nil, err
	}
	if len(marks) > 0 {
		return marks, nil
	}
	return s.marksWhere("feed = ? ORDER BY date DESC LIMIT 1", sighting.FeedID)
}

func (s Seen) marksWhere(condition string, args ...any) ([]novelty.Mark, error) {
	const columns = "key, guid, link, title, text, date, unlisted"
	return rows[novelty.Mark](s.db, "SELECT "+columns+" FROM seen WHERE "+condition, args...)
}

// A mailbox has a mark for each message that was read. Its key stands for the folder's name for the message, and its
// guid, which personal mail lacks, for the message itself. It is listed for as long as the folder has that name.

// ListedKeys returns the keys of the marks that a feed still lists.
func (s Seen) ListedKeys(feedID string) (map[uint64]bool, error) {
	keys, err := column[uint64](s.db, "SELECT key FROM seen WHERE feed = ? AND unlisted = 0", feedID)
	return sets.Of(keys), err
}

// GUIDs returns those of a document's guids that its feed has a mark for.
func (s Seen) GUIDs(sighting *novelty.Sighting) (map[uint64]bool, error) {
	var guids []uint64
	for _, identity := range sighting.Identities() {
		guids = append(guids, identity.GUID)
	}
	seen, err := column[uint64](s.db, "SELECT guid FROM seen WHERE feed = ? AND guid"+inList, sighting.FeedID, guids)
	return sets.Of(seen), err
}

// UnlistMarks notes that a feed no longer lists some items.
func (tx *Tx) UnlistMarks(feedID string, keys []uint64, now time.Time) error {
	return tx.exec("UPDATE seen SET unlisted = ? WHERE feed = ? AND key"+inList, novelty.DayNumber(now), feedID, keys)
}

// SaveMarks changes a feed's marks from those that MarksFor returned to new ones. It writes only what differs.
func (tx *Tx) SaveMarks(feedID string, before, after []novelty.Mark) error {
	for _, mark := range sets.Without(after, before) {
		err := tx.exec(`
			INSERT OR REPLACE INTO seen (feed, key, guid, link, title, text, date, unlisted)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
			feedID, mark.Key, mark.GUID, mark.Link, mark.Title, mark.Text, mark.Date, mark.Unlisted)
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
	forgotten, err := column[string](tx.DB, "DELETE FROM feeds WHERE id NOT"+inList+" RETURNING id", feedIDs)
	if err != nil {
		return err
	}
	return tx.exec("DELETE FROM seen WHERE feed"+inList, forgotten)
}
