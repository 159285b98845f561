package state

import (
	"database/sql"
	"maps"
	"slices"
)

// Opening is the first words of an item's text, as plain text.
type Opening struct {
	TextSum uint64 // of the item when they were taken
	Text    string
}

// Openings returns the saved openings by item number.
func (db *DB) Openings() (map[int64]Opening, error) {
	openings := map[int64]Opening{}
	scan := func(rows *sql.Rows) (none struct{}, err error) {
		var number, textSum int64
		var text string
		err = rows.Scan(&number, &textSum, &text)
		openings[number] = Opening{TextSum: uint64(textSum), Text: text}
		return none, err
	}
	_, err := collect(db, scan, "SELECT item, text_sum, text FROM openings")
	return openings, err
}

// SaveOpenings adds and replaces some openings, and drops those of other items.
func (tx *Tx) SaveOpenings(openings map[int64]Opening, dropped []int64) error {
	err := tx.exec("DELETE FROM openings WHERE item IN (SELECT value FROM json_each(?))", asJSON(dropped))
	if err != nil {
		return err
	}
	for _, number := range slices.Sorted(maps.Keys(openings)) {
		err := tx.exec("INSERT OR REPLACE INTO openings (item, text_sum, text) VALUES (?, ?, ?)",
			number, int64(openings[number].TextSum), openings[number].Text)
		if err != nil {
			return err
		}
	}
	return nil
}
