package state

import (
	"context"
	"database/sql"
	"maps"
	"slices"
	"time"
)

const (
	day = 24 * time.Hour
	// trustedDays is on how many different days the clock must have been read before we delete by it.
	trustedDays = 3
)

// TrustedDay notes that a poll runs now, and returns the day from which retention counts: the earliest of
// the last three days on which there was a poll. So a clock that is far ahead for a day or two deletes nothing.
func (db *DB) TrustedDay(ctx context.Context, now time.Time) (time.Time, error) {
	var days []time.Time
	if err := db.meta("poll_days", &days); err != nil {
		return time.Time{}, err
	}
	today := now.UTC().Truncate(day)
	if !slices.ContainsFunc(days, today.Equal) {
		if len(days) == 0 {
			// The archive may be older than our notes, and then its last arrival is the one other reading.
			latest, err := value[sql.NullInt64](db, "SELECT max(arrived) FROM items WHERE cited = 0")
			if err != nil {
				return time.Time{}, err
			}
			if latest.Valid {
				days = append(days, fromMillis(latest).Truncate(day))
			}
		}
		days = append(days, today)
		days = days[max(0, len(days)-trustedDays):]
		err := db.Write(ctx, func(tx *Tx) error { return tx.setMeta("poll_days", days) })
		if err != nil {
			return time.Time{}, err
		}
	}
	return slices.MinFunc(days, time.Time.Compare), nil
}

// FinishExpiry saves what ExpiredUpTo returns, and forgets the feeds that have neither a cursor nor a subscription.
func (tx *Tx) FinishExpiry(cutoff time.Time) error {
	// Both files are read afresh, as another run may have added and stored a feed since this one began.
	reading, err := tx.store.readCursors()
	if err != nil {
		return err
	}
	list, err := tx.store.FeedList()
	if err != nil {
		return err
	}
	remembered := slices.Collect(maps.Keys(reading.cursors.Feeds))
	for _, subscription := range list.Feeds {
		remembered = append(remembered, subscription.ID)
	}
	if err := tx.forgetFeedsExcept(remembered); err != nil {
		return err
	}
	return tx.setMeta("expired", cutoff)
}

// ExpireQueue drops the news that has waited since before cutoff, and leaves a notice of the new items among it.
// Wanted items stay. So does news in a kept batch, because an agent has been given it and may yet acknowledge it.
func (tx *Tx) ExpireQueue(cutoff, now time.Time) error {
	stale, err := tx.newsWhere(`
		outcome = 'waiting' AND kind IN ('new', 'update', 'edit') AND queued < ? AND NOT wanted
		AND position NOT IN (SELECT value FROM batches, json_each(batches.positions) WHERE value IS NOT NULL)`,
		cutoff.UnixMilli())
	if err != nil {
		return err
	}
	return tx.DropUnread(stale, OutcomeExpired, NoticeExpired, now)
}

// DropUnread takes news out of the queue, and leaves a notice that counts the new items among it.
func (tx *Tx) DropUnread(dropped []News, outcome Outcome, notice NoticeKind, now time.Time) error {
	var positions []int64
	counts := map[string]int{}
	for _, news := range dropped {
		positions = append(positions, news.Position)
		if news.Kind == KindNew {
			counts[news.Item.Feed]++
		}
	}
	for feedID, count := range counts {
		if err := tx.AddNotice(feedID, notice, count); err != nil {
			return err
		}
	}
	_, err := tx.Dequeue(positions, outcome, now)
	return err
}

// notWaiting is the condition for an item of which there is nothing left to print.
const notWaiting = `NOT EXISTS (
	SELECT 1 FROM news INDEXED BY news_by_item WHERE item = items.number AND outcome = 'waiting' AND kind <> 'edit')`

// ItemsPastRetention returns up to limit items that arrived before cutoff, and are not waiting, wanted or known
// to be cited.
func (db *DB) ItemsPastRetention(cutoff time.Time, limit int) ([]*Item, error) {
	return db.itemsWhere("cited = 0 AND arrived < ? AND NOT wanted AND "+notWaiting+" ORDER BY arrived LIMIT ?",
		cutoff.UnixMilli(), limit)
}

// KeepCited exempts items from retention.
func (tx *Tx) KeepCited(items []*Item) error {
	return tx.exec("UPDATE items SET cited = 1 WHERE number IN (SELECT value FROM json_each(?))", numbersOf(items))
}

// DeleteItems removes items with all that is stored about them, unless they have been queued meanwhile.
func (tx *Tx) DeleteItems(items []*Item) error {
	deleted, err := column[int64](tx.DB,
		"DELETE FROM items WHERE number IN (SELECT value FROM json_each(?)) AND "+notWaiting+" RETURNING number",
		numbersOf(items))
	if err != nil {
		return err
	}
	for _, table := range []string{"bodies", "articles", "article_tries", "news"} {
		err := tx.exec("DELETE FROM "+table+" WHERE item IN (SELECT value FROM json_each(?))", asJSON(deleted))
		if err != nil {
			return err
		}
	}
	return nil
}

func numbersOf(items []*Item) string {
	numbers := make([]int64, len(items))
	for i, item := range items {
		numbers[i] = item.Number
	}
	return asJSON(numbers)
}
