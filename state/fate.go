package state

import (
	"time"
)

// Outcomes returns, by item number, what became of these items when each was last
// queued as new. One that never was is left out.
func (db History) Outcomes(items []*Item) (map[int64]Outcome, error) {
	return mapOf[int64, Outcome](db.DB,
		"SELECT item, outcome FROM news WHERE item IN (SELECT value FROM json_each(?)) AND +kind = 'new' ORDER BY position",
		numbersOf(items))
}

// Biggest returns up to limit of the stories in which a triage has put most of the items that were
// queued since a time. It looks only at recent news.
func (db Stories) Biggest(since time.Time, limit int) ([]string, error) {
	return column[string](db.DB, `
		SELECT story FROM news NOT INDEXED WHERE `+isRecentNews+` AND queued >= ? AND story IS NOT NULL
		GROUP BY story HAVING count(*) > 1 ORDER BY count(*) DESC, max(position) DESC LIMIT ?`,
		searchedNews, since.UnixMilli(), limit)
}

// ByNumber returns those of the items that are still archived, in the order in which they came.
func (db Archive) ByNumber(numbers []int64) ([]*Item, error) {
	return db.itemsWhere("number IN (SELECT value FROM json_each(?)) ORDER BY number", asJSON(numbers))
}
