package state

import "database/sql"

// These serve package upgrade, which fills the database from the files of format 1.

// UpgradeProgress reads how far an upgrade has come into progress, which stays as it is if none was begun.
func (db *DB) UpgradeProgress(progress any) error { return db.meta("migration", progress) }

// SaveUpgradeProgress saves what UpgradeProgress reads.
func (tx *Tx) SaveUpgradeProgress(progress any) error { return tx.setMeta("migration", progress) }

// ReserveNumbers sets aside the count numbers after base, both for items and for the positions of news.
func (tx *Tx) ReserveNumbers(count int64) (base int64, err error) {
	const sequences = "sqlite_sequence WHERE name IN ('items', 'news')"
	base, err = value[int64](tx.DB, "SELECT coalesce(max(seq), 0) FROM "+sequences)
	if err != nil {
		return 0, err
	}
	if err := tx.exec("DELETE FROM " + sequences); err != nil {
		return 0, err
	}
	return base, tx.exec("INSERT INTO sqlite_sequence (name, seq) VALUES ('items', ?1), ('news', ?1)", base+count)
}

// ImportNews adds the news of an item's arrival, at the reserved position that is the item's number.
func (tx *Tx) ImportNews(item *Item, outcome Outcome) error {
	arrived := item.Arrived.UnixMilli()
	decided := sql.NullInt64{Int64: arrived, Valid: outcome != OutcomeWaiting}
	return tx.exec("INSERT INTO news (position, item, kind, outcome, queued, decided) VALUES (?1, ?1, 'new', ?2, ?3, ?4)",
		item.Number, string(outcome), arrived, decided)
}

// ImportCursors writes state.json, whatever it held before.
func (tx *Tx) ImportCursors(cursors *Cursors) error { return tx.store.saveCursors(cursors, nil) }
