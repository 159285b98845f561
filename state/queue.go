package state

import (
	"cmp"
	"slices"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/sets"
)

// Queue reads what waits to be told to the agent.
type Queue struct{ db *DB }

// Waiting returns the queued news of these kinds, in the order in which it came.
func (q Queue) Waiting(kinds ...Kind) ([]News, error) {
	// Sorting here keeps SQLite on the index of waiting rows, however long the history is.
	waiting, err := q.db.newsWhere("outcome = 'waiting' AND kind"+inList, kinds)
	slices.SortFunc(waiting, func(a, b News) int { return cmp.Compare(a.Position, b.Position) })
	return waiting, err
}

// Count counts the items that wait to be printed, in these feeds or, if none is given, in all.
func (q Queue) Count(feeds ...string) (int, error) {
	const query = "SELECT count(DISTINCT item) FROM news WHERE outcome = 'waiting' AND kind IN ('new', 'update')"
	if len(feeds) == 0 {
		return value[int](q.db, query)
	}
	return value[int](q.db, query+" AND (SELECT feed FROM items WHERE number = item)"+inList, feeds)
}

// Enqueue adds news of an archived item. A new item that already waits is not added again.
func (tx *Tx) Enqueue(item *Item, kind Kind, now time.Time) error {
	return tx.exec(`
		INSERT INTO news (item, kind, outcome, queued)
		SELECT ?1, ?2, 'waiting', ?3
		WHERE ?2 <> 'new' OR NOT EXISTS (
			SELECT 1 FROM news INDEXED BY news_by_item WHERE item = ?1 AND kind = 'new' AND outcome = 'waiting')`,
		item.Number, kind, now)
}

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

// Dequeue gives an outcome to the news at these positions, if it still waits. It returns how many items that was.
// Printing is no judgement, so a wanted item that is only printed goes on waiting.
func (tx *Tx) Dequeue(positions []int64, outcome Outcome, now time.Time) (int, error) {
	items, err := column[int64](tx.DB, `
		UPDATE news SET decided = ?1, outcome = iif(
			?2 = 'printed' AND kind = 'new' AND (SELECT wanted FROM items WHERE number = item), 'waiting', ?2)
		WHERE position`+inList+` AND +outcome = 'waiting'
		RETURNING item`,
		now, outcome, positions)
	if err != nil {
		return 0, err
	}
	// The feeds of these items go behind all others in the queue's turns.
	return len(sets.Of(items)), tx.exec(`
		UPDATE feeds SET served = (SELECT max(served) + 1 FROM feeds)
		WHERE id IN (SELECT feed FROM items WHERE number`+inList+`)`, items)
}

// AckWanted takes the wanted items among these ids out of the queue, once they have been recorded.
func (tx *Tx) AckWanted(ids []string, now time.Time) error {
	positions, err := column[int64](tx.DB, `
		SELECT position FROM items CROSS JOIN news INDEXED BY news_by_item ON news.item = items.number
		WHERE id`+inList+` AND wanted AND kind = 'new'`, ids)
	if err != nil {
		return err
	}
	_, err = tx.Dequeue(positions, OutcomeAcked, now)
	return err
}

// Requeue makes the items with these ids wait again, with the other reports
// of their stories that were acknowledged along with them. It returns how many that is.
func (tx *Tx) Requeue(ids []string, now time.Time) (int, error) {
	positions, err := column[int64](tx.DB, `
		WITH latest AS (
			SELECT position, story, decided FROM news WHERE outcome = 'acked' AND position IN (
				SELECT max(position) FROM news INDEXED BY news_by_item
				WHERE item IN (SELECT number FROM items WHERE id`+inList+`)
				GROUP BY item))
		UPDATE news SET outcome = 'waiting', queued = ?, decided = NULL WHERE position IN (
			SELECT position FROM latest
			UNION SELECT other.position FROM latest JOIN news AS other USING (story, decided)
			WHERE other.outcome = 'acked')
		RETURNING position`, ids, now)
	return len(positions), err
}
