package state

import (
	"database/sql"
	"slices"
	"time"
)

// Kind is what there is to tell of an item.
type Kind string

// The kinds of news.
const (
	KindNew    Kind = "new"
	KindUpdate Kind = "update" // its text changed materially, and its date moved on
	// KindEdit is any other change of its words. It is told only if a page cites the item or an interest follows it.
	KindEdit Kind = "edit"
)

// Outcome is what became of a piece of news.
type Outcome string

// The outcomes.
const (
	OutcomeWaiting  Outcome = "waiting"
	OutcomePrinted  Outcome = "printed"  // by a fetch that asks for no acknowledgement
	OutcomeAcked    Outcome = "acked"    // judged by the agent
	OutcomeCleared  Outcome = "cleared"  // dropped unread, on request
	OutcomeFiltered Outcome = "filtered" // dropped by a rule that was added while it waited
	OutcomeExpired  Outcome = "expired"  // dropped unread, for its age
)

// News is one thing to tell the agent. While it waits, it is in the queue.
type News struct {
	Position int64 // rises with each piece of news
	Item     *Item
	Kind     Kind
	Outcome  Outcome
	Queued   time.Time
	Decided  time.Time // when it left the queue or, while it waits, when a plain fetch printed it
}

func (db *DB) scanNews(rows *sql.Rows) (News, error) {
	var (
		news            News
		kind, outcome   string
		queued, decided sql.NullInt64
		err             error
	)
	news.Item, err = db.scanItemAnd(rows, &news.Position, &kind, &outcome, &queued, &decided)
	news.Kind = Kind(kind)
	news.Outcome = Outcome(outcome)
	news.Queued = fromMillis(queued)
	news.Decided = fromMillis(decided)
	return news, err
}

// newsWhere returns the news that meets an SQL condition, which may go on with ORDER BY and LIMIT.
func (db *DB) newsWhere(condition string, args ...any) ([]News, error) {
	return collect(db, db.scanNews, "SELECT "+itemColumns+", position, kind, outcome, queued, decided "+
		"FROM news CROSS JOIN items ON items.number = news.item WHERE "+condition, args...)
}

// Waiting returns the queued news of these kinds, in the order in which it came.
func (db Queue) Waiting(kinds ...Kind) ([]News, error) {
	// Sorting here keeps SQLite on the index of waiting rows, however long the history is.
	waiting, err := db.newsWhere("outcome = 'waiting' AND kind IN (SELECT value FROM json_each(?))", asJSON(kinds))
	slices.SortFunc(waiting, func(a, b News) int { return int(a.Position - b.Position) })
	return waiting, err
}

// Count counts the items that wait to be printed, in these feeds or, if none is given, in all.
func (db Queue) Count(feeds ...string) (int, error) {
	const waiting = "outcome = 'waiting' AND kind IN ('new', 'update')"
	if len(feeds) == 0 {
		return value[int](db.DB, "SELECT count(DISTINCT item) FROM news WHERE "+waiting)
	}
	return value[int](db.DB, `
		SELECT count(DISTINCT item) FROM news CROSS JOIN items ON items.number = news.item
		WHERE `+waiting+` AND feed IN (SELECT value FROM json_each(?))`, asJSON(feeds))
}

// LastPosition returns the position of the latest news, or 0.
func (db History) LastPosition() (int64, error) {
	return value[int64](db.DB, "SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'news'")
}

// NewBetween returns the new items that were queued after one position and up to another, in that order.
func (db History) NewBetween(after, upTo int64) ([]News, error) {
	return db.newsWhere("position > ? AND position <= ? AND kind = 'new' AND outcome <> 'filtered' ORDER BY position",
		after, upTo)
}

// LastNewItems returns up to limit of the new items that were queued last, up to a position, in that order.
// Every poll reads thousands, so they have only Queued, and the fields by which a copy is recognised and named.
func (db *DB) LastNewItems(upTo int64, limit int) ([]News, error) {
	scan := func(rows *sql.Rows) (News, error) {
		item := &Item{}
		var queued, published sql.NullInt64
		var textSum int64
		var first Copy
		var extras string
		err := rows.Scan(&queued, &item.Number, &item.ID, &item.Feed, &item.FeedName, &item.Title, &item.Link,
			&published, &textSum, &first.ID, &first.Feed, &first.Link, &extras)
		_ = fromJSON(extras, &item.Extras) // as in scanItem
		item.Published = fromMillis(published)
		item.TextSum = uint64(textSum)
		if first.ID != "" {
			item.First = &first
		}
		db.hideIn(item)
		return News{Item: item, Queued: fromMillis(queued)}, err
	}
	latest, err := collect(db, scan, `
		SELECT queued, number, id, feed, feed_name, title, link, iif(undated, NULL, dated), text_sum,
			coalesce(first_id, ''), coalesce(first_feed, ''), coalesce(first_link, ''),
			iif(instr(extras, '"sender":'), extras, '')
		FROM news CROSS JOIN items ON number = item
		WHERE position <= ? AND kind = 'new' AND outcome <> 'filtered' ORDER BY position DESC LIMIT ?`, upTo, limit)
	slices.Reverse(latest)
	return latest, err
}

// Enqueue adds news of an archived item. A new item that already waits is not added again.
func (tx *Tx) Enqueue(item *Item, kind Kind, now time.Time) error {
	return tx.exec(`
		INSERT INTO news (item, kind, outcome, queued)
		SELECT ?1, ?2, 'waiting', ?3
		WHERE ?2 <> 'new' OR NOT EXISTS (
			SELECT 1 FROM news INDEXED BY news_by_item WHERE item = ?1 AND kind = 'new' AND outcome = 'waiting')`,
		item.Number, string(kind), now.UnixMilli())
}

// Dequeue gives an outcome to the news at these positions, if it still waits. It returns how many items that was.
func (tx *Tx) Dequeue(positions []int64, outcome Outcome, now time.Time) (int, error) {
	items, err := column[int64](tx.DB, `
		UPDATE news SET outcome = ?, decided = ?
		WHERE position IN (SELECT value FROM json_each(?)) AND +outcome = 'waiting'
		RETURNING item`,
		string(outcome), now.UnixMilli(), asJSON(positions))
	if err != nil {
		return 0, err
	}
	slices.Sort(items)
	items = slices.Compact(items)
	return len(items), tx.markServed(items)
}
