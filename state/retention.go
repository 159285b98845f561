package state

import (
	"context"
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
	days, err := pollDaysMemo.Read(db)
	if err != nil {
		return time.Time{}, err
	}
	today := now.UTC().Truncate(day)
	if slices.ContainsFunc(days, today.Equal) {
		return slices.MinFunc(days, time.Time.Compare), nil
	}
	if len(days) == 0 {
		// The archive may be older than our notes, and then the day of its last arrival is the one other reading.
		days, err = column[time.Time](db,
			"SELECT arrived - arrived % ? FROM items WHERE cited = 0 ORDER BY arrived DESC LIMIT 1", day.Milliseconds())
		if err != nil {
			return time.Time{}, err
		}
	}
	days = append(days[max(0, len(days)+1-trustedDays):], today)
	err = db.Write(ctx, func(tx *Tx) error { return pollDaysMemo.Save(tx, days) })
	return slices.MinFunc(days, time.Time.Compare), err
}

// FinishExpiry saves ExpiredMemo, and forgets the feeds that have neither a cursor nor a subscription.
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
	return ExpiredMemo.Save(tx, cutoff)
}

// ExpireQueue drops the news that has waited since before cutoff, and leaves a notice of the new items among it.
// Wanted items stay. So does news in a kept batch, because an agent has been given it and may yet acknowledge it.
func (tx *Tx) ExpireQueue(cutoff, now time.Time) error {
	stale, err := tx.newsWhere(`
		outcome = 'waiting' AND kind IN ('new', 'update', 'edit') AND queued < ? AND NOT wanted
		AND position NOT IN (SELECT value FROM batches, json_each(batches.positions) WHERE value IS NOT NULL)`,
		cutoff)
	if err != nil {
		return err
	}
	return tx.DropUnread(stale, OutcomeExpired, NoticeExpired, now)
}

// notWaiting is the condition for an item of which there is nothing left to print.
const notWaiting = `NOT EXISTS (
	SELECT 1 FROM news INDEXED BY news_by_item WHERE item = items.number AND outcome = 'waiting' AND kind <> 'edit')`

// PastRetention returns up to limit items that arrived before cutoff, and are not waiting, wanted or known to be cited.
func (a Archive) PastRetention(cutoff time.Time, limit int) ([]*Item, error) {
	return a.where("cited = 0 AND arrived < ? AND NOT wanted AND "+notWaiting+" ORDER BY arrived LIMIT ?",
		cutoff, limit)
}

// DeleteItems removes items with all that is stored about them, unless they have been queued meanwhile.
func (tx *Tx) DeleteItems(items []*Item) error {
	deleted, err := column[int64](tx.DB,
		"DELETE FROM items WHERE number"+inList+" AND "+notWaiting+" RETURNING number", numbersOf(items))
	if err != nil {
		return err
	}
	for _, table := range []string{"bodies", "articles", "article_tries", "news"} {
		if err := tx.exec("DELETE FROM "+table+" WHERE item"+inList, deleted); err != nil {
			return err
		}
	}
	return nil
}
