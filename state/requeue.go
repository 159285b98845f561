package state

import "time"

// Requeue makes the items with these ids wait again, with the other reports
// of their stories that were acknowledged along with them. It returns how many that is.
func (tx *Tx) Requeue(ids []string, now time.Time) (int, error) {
	positions, err := column[int64](tx.DB, `
		WITH latest AS (
			SELECT position, story, decided FROM news WHERE outcome = 'acked' AND position IN (
				SELECT max(position) FROM news INDEXED BY news_by_item
				WHERE item IN (SELECT number FROM items WHERE id IN (SELECT value FROM json_each(?)))
				GROUP BY item))
		UPDATE news SET outcome = 'waiting', queued = ?, decided = NULL WHERE position IN (
			SELECT position FROM latest
			UNION SELECT other.position FROM latest JOIN news AS other USING (story, decided)
			WHERE other.outcome = 'acked')
		RETURNING position`, asJSON(ids), now.UnixMilli())
	return len(positions), err
}
