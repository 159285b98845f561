package state

// These serve package upgrade, which fills the database from the files of format 1.

// ReserveNumbers sets aside the count numbers after base, both for items and for the positions of news.
func (tx *Tx) ReserveNumbers(count int64) (base int64, err error) {
	const sequences = "sqlite_sequence WHERE name IN ('items', 'news')"
	base, err = value[int64](tx.DB, "SELECT max(seq) FROM "+sequences)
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
	return tx.exec(`
		INSERT INTO news (position, item, kind, outcome, queued, decided)
		VALUES (?1, ?1, 'new', ?2, ?3, iif(?2 = 'waiting', NULL, ?3))`,
		item.Number, outcome, item.Arrived.UnixMilli())
}

// ImportCursors writes state.json, whatever it held before.
func (tx *Tx) ImportCursors(cursors *Cursors) error { return tx.store.saveCursors(cursors, nil) }
