package state

import (
	"database/sql"
	"time"
)

// SetCited exempts the items with these ids from retention, or ends that.
func (tx *Tx) SetCited(ids []string, cited bool) error {
	return tx.exec("UPDATE items SET cited = ? WHERE id IN (SELECT value FROM json_each(?))", cited, asJSON(ids))
}

// AllAckedApartFrom reports whether every one of the items was acknowledged, and none waits again or is in
// the batch. Another run, such as an ingest, may have acknowledged an item while its batch was being read.
func (db Queue) AllAckedApartFrom(batch Batch, items []*Item) (bool, error) {
	return value[bool](db.DB, `
		SELECT NOT EXISTS (
			SELECT 1 FROM json_each(?) AS given
			WHERE NOT EXISTS (SELECT 1 FROM news INDEXED BY news_by_item WHERE item = given.value AND outcome = 'acked')
			OR EXISTS (
				SELECT 1 FROM news INDEXED BY news_by_item
				WHERE item = given.value AND (outcome = 'waiting' OR position IN (SELECT value FROM json_each(?)))))`,
		numbersOf(items), asJSON(batch.Positions))
}

// CitedFrom returns the cited items whose feed, or sender, had this name when they arrived.
func (db Archive) CitedFrom(name string) ([]*Item, error) {
	return db.itemsWhere("cited = 1 AND feed_name = ? COLLATE NOCASE", name)
}

// ChangedCited returns when each cited item that has changed last did so, by its id.
func (db History) ChangedCited() (map[string]time.Time, error) {
	changed := map[string]time.Time{}
	scan := func(rows *sql.Rows) (id string, err error) {
		var milliseconds int64
		err = rows.Scan(&id, &milliseconds)
		changed[id] = time.UnixMilli(milliseconds)
		return id, err
	}
	_, err := collect(db.DB, scan, `
		SELECT id, max(queued) FROM items JOIN news ON item = number WHERE cited = 1 AND kind <> 'new' GROUP BY id`)
	return changed, err
}
