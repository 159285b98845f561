package state

import (
	"database/sql"
	"slices"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/sqlitefile"
)

// History reads what became of the news.
type History struct{ db *DB }

// recent is how many of the latest rows some queries look at, so that their cost does not grow with the archive.
const recent = 20_000

// These are conditions on news.
const (
	isRecent  = "position > (SELECT max(position) FROM news) - ?" // takes recent
	isArrival = "kind = 'new' AND outcome <> 'filtered'"
	isHandled = "kind = 'new' AND outcome IN ('acked', 'printed')"
)

// LastPosition returns the position of the latest news, or 0.
func (h History) LastPosition() (int64, error) {
	return value[int64](h.db, "SELECT seq FROM sqlite_sequence WHERE name = 'news'")
}

// NewBetween returns the new items that were queued after one position and up to another, in that order.
func (h History) NewBetween(after, upTo int64) ([]News, error) {
	return h.db.newsWhere("position > ? AND position <= ? AND "+isArrival+" ORDER BY position", after, upTo)
}

// LastNew returns those of the last limit new items up to a position that were queued since a time, in their order.
// Every poll reads thousands, so they have only the fields by which a copy is recognised and named.
func (h History) LastNew(upTo int64, since time.Time, limit int) ([]*Item, error) {
	scan := func(row *sql.Rows) (*Item, error) {
		item := &Item{}
		var first Copy
		err := sqlitefile.Scan(row, &item.Number, &item.ID, &item.Feed, &item.FeedName, &item.Title, &item.Link,
			&item.Published, &item.TextSum, &item.Sender, &first.ID, &first.Feed, &first.Link)
		h.db.finish(item, first)
		return item, err
	}
	latest, err := sqlitefile.Collect(h.db.file, scan, `
		SELECT number, id, feed, feed_name, title, link, iif(undated, NULL, dated), text_sum,
			iif(instr(extras, '"sender":') AND json_valid(extras), extras ->> 'sender'),
			first_id, first_feed, first_link
		FROM (SELECT * FROM news WHERE position <= ? AND `+isArrival+` ORDER BY position DESC LIMIT ?)
		CROSS JOIN items ON number = item WHERE queued >= ? ORDER BY position DESC`, upTo, limit, since)
	slices.Reverse(latest)
	return latest, err
}

// Handled returns up to limit of the new items that the agent was given last, the latest first.
func (h History) Handled(limit int) ([]News, error) {
	return h.db.newsWhere(isRecent+" AND "+isHandled+" ORDER BY position DESC LIMIT ?", recent, limit)
}

// CountUnused counts, for each feed, how many of limit handled items before a position are neither cited nor wanted.
func (h History) CountUnused(before int64, limit int) ([]FeedCount, error) {
	return rows[FeedCount](h.db, `
		SELECT feed, 0, count(*) FROM (
			SELECT item FROM news WHERE position < ? AND `+isRecent+` AND `+isHandled+` ORDER BY position DESC LIMIT ?
		) CROSS JOIN items ON items.number = item
		WHERE NOT cited AND NOT wanted GROUP BY feed`, before, recent, limit)
}

// CountAcked counts, for each feed, the recent items that the agent judged.
func (h History) CountAcked() ([]FeedCount, error) {
	return rows[FeedCount](h.db, `
		SELECT feed, 0, count(*) FROM news CROSS JOIN items ON items.number = news.item
		WHERE `+isRecent+` AND kind = 'new' AND outcome = 'acked' GROUP BY feed`, recent)
}

// Outcomes returns, by item number, what became of these items when each was last
// queued as new. One that never was is left out.
func (h History) Outcomes(items []*Item) (map[int64]Outcome, error) {
	return mapOf[int64, Outcome](h.db,
		"SELECT item, outcome FROM news WHERE item"+inList+" AND +kind = 'new' ORDER BY position", numbersOf(items))
}

// ChangedCited returns when each cited item that has changed last did so, by its id.
func (h History) ChangedCited() (map[string]time.Time, error) {
	return mapOf[string, time.Time](h.db,
		"SELECT id, max(queued) FROM items JOIN news ON item = number WHERE cited = 1 AND kind <> 'new' GROUP BY id")
}

// Stories reads the stories that triages have put items in. A story is known by the id of the item that led it first.
type Stories struct{ db *DB }

// Of returns the stories of these items, by item number.
func (s Stories) Of(items []*Item) (map[int64]string, error) {
	return mapOf[int64, string](s.db,
		"SELECT item, story FROM news WHERE item"+inList+" AND +story IS NOT NULL", numbersOf(items))
}

// Members returns up to limit of a story's items, the latest first.
func (s Stories) Members(story string, limit int) ([]*Item, error) {
	return s.db.Items.where("number IN (SELECT item FROM news WHERE story = ?) ORDER BY number DESC LIMIT ?",
		story, limit)
}

// Biggest returns up to limit of the stories that have most of the items that were queued since a time.
// It looks only at recent news.
func (s Stories) Biggest(since time.Time, limit int) ([]string, error) {
	return column[string](s.db, `
		SELECT story FROM news NOT INDEXED WHERE `+isRecent+` AND queued >= ? AND story IS NOT NULL
		GROUP BY story HAVING count(*) > 1 ORDER BY count(*) DESC, max(position) DESC LIMIT ?`,
		recent, since.UnixMilli(), limit)
}

// SaveStories saves what Stories.Of returns.
func (tx *Tx) SaveStories(stories map[int64]string) error {
	for number, story := range stories {
		if err := tx.exec("UPDATE news SET story = ? WHERE item = ? AND +kind = 'new'", story, number); err != nil {
			return err
		}
	}
	return nil
}
