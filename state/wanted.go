package state

import (
	"slices"
	"time"
)

// Want marks an archived item as saved or starred, and queues it unless a page cites it already.
// It is news in its own right, so it no longer counts as a copy of another.
func (tx *Tx) Want(item *Item, now time.Time) error {
	cited, err := value[bool](tx.DB, `
		UPDATE items SET wanted = 1, status = 'new', first_id = NULL, first_feed = NULL, first_link = NULL
		WHERE number = ? RETURNING cited`, item.Number)
	if err != nil {
		return err
	}
	item.Wanted = true
	item.Status = StatusQueued
	item.First = nil
	if cited {
		return nil
	}
	return tx.Enqueue(item, KindNew, now)
}

// Wanted returns up to limit of the items that the owner saved or starred, the latest first.
func (db Archive) Wanted(limit int) ([]*Item, error) {
	return db.itemsWhere("wanted = 1 ORDER BY number DESC LIMIT ?", limit)
}

// holdWanted notes that the wanted items among some news were printed, and returns the other positions.
// Printing is no judgement, so those items go on waiting.
func (tx *Tx) holdWanted(positions []int64, now time.Time) ([]int64, error) {
	held, err := column[int64](tx.DB, `
		UPDATE news SET decided = ?
		WHERE position IN (SELECT value FROM json_each(?)) AND +kind = 'new' AND +outcome = 'waiting'
		AND (SELECT wanted FROM items WHERE number = news.item)
		RETURNING position`,
		now.UnixMilli(), asJSON(positions))
	isHeld := func(position int64) bool { return slices.Contains(held, position) }
	return slices.DeleteFunc(slices.Clone(positions), isHeld), err
}

// AckWanted takes the wanted items among these ids out of the queue, once they have been recorded.
func (tx *Tx) AckWanted(ids []string, now time.Time) error {
	positions, err := column[int64](tx.DB, `
		SELECT position FROM items CROSS JOIN news INDEXED BY news_by_item ON news.item = items.number
		WHERE id IN (SELECT value FROM json_each(?)) AND wanted AND kind = 'new' AND outcome = 'waiting'`,
		asJSON(ids))
	if err != nil {
		return err
	}
	_, err = tx.Dequeue(positions, OutcomeAcked, now)
	return err
}
