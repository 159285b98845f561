package state

import (
	"database/sql"
	"time"
)

// searchedNews bounds how far back a query about recent news looks, so that its cost does not grow with the archive.
const searchedNews = 20_000

const isRecentNews = "position > (SELECT coalesce(max(position), 0) FROM news) - ?"

// Handled returns up to limit of the new items that the agent was given last, the latest first.
func (db History) Handled(limit int) ([]News, error) {
	return db.newsWhere(
		isRecentNews+" AND kind = 'new' AND outcome IN ('acked', 'printed') ORDER BY position DESC LIMIT ?",
		searchedNews, limit)
}

// CountUnused counts, for each feed, how many of limit handled items before a position are neither cited nor wanted.
func (db History) CountUnused(before int64, limit int) ([]FeedCount, error) {
	return collect(db.DB, scanFeedCount, `
		SELECT feed, 0, count(*) FROM (
			SELECT item FROM news
			WHERE position < ? AND `+isRecentNews+` AND kind = 'new' AND outcome IN ('acked', 'printed')
			ORDER BY position DESC LIMIT ?
		) CROSS JOIN items ON items.number = item
		WHERE NOT cited AND NOT wanted GROUP BY feed`, before, searchedNews, limit)
}

// Backlog returns up to limit of the recent items that were archived without being queued.
func (db Archive) Backlog(limit int) ([]*Item, error) {
	return db.itemsWhere(
		"number > (SELECT max(number) FROM items) - ? AND status = 'backlog' ORDER BY number DESC LIMIT ?",
		searchedNews, limit)
}

// Cited returns up to limit of the items that were noted as cited, the latest first. A limit of -1 is none.
func (db Archive) Cited(limit int) ([]*Item, error) {
	return db.itemsWhere("cited = 1 ORDER BY arrived DESC LIMIT ?", limit)
}

// UncitedWithLink looks through the last count items, and returns those
// that are not noted as cited and whose link passes the test.
func (db Archive) UncitedWithLink(count int, test func(link string) bool) ([]*Item, error) {
	var passed []int64
	scan := func(rows *sql.Rows) (none struct{}, err error) {
		var number int64
		var link string
		err = rows.Scan(&number, &link)
		if err == nil && test(link) {
			passed = append(passed, number)
		}
		return none, err
	}
	_, err := collect(db.DB, scan, "SELECT number, link FROM items WHERE +cited = 0 ORDER BY number DESC LIMIT ?", count)
	if err != nil {
		return nil, err
	}
	return db.itemsWhere("number IN (SELECT value FROM json_each(?)) ORDER BY number DESC", asJSON(passed))
}

// Of returns, by item number, the stories that a triage put these items in.
// A story is known by the id of the item that led it first.
func (db Stories) Of(items []*Item) (map[int64]string, error) {
	return mapOf[int64, string](db.DB,
		"SELECT item, story FROM news WHERE item IN (SELECT value FROM json_each(?)) AND +story IS NOT NULL",
		numbersOf(items))
}

// SaveStories saves what StoriesOf returns.
func (tx *Tx) SaveStories(stories map[int64]string) error {
	for number, story := range stories {
		err := tx.exec("UPDATE news SET story = ? WHERE item = ? AND +kind = 'new'", story, number)
		if err != nil {
			return err
		}
	}
	return nil
}

// Members returns up to limit of a story's items, the latest first.
func (db Stories) Members(story string, limit int) ([]*Item, error) {
	return db.itemsWhere("number IN (SELECT item FROM news WHERE story = ?) ORDER BY number DESC LIMIT ?", story, limit)
}

// Around returns up to count items from each side of an item, in the order of their dates.
func (db Archive) Around(item *Item, count int) ([]*Item, error) {
	return db.itemsWhere(`number <> ?1 AND number IN (
		SELECT * FROM (SELECT number FROM items WHERE dated >= ?2 ORDER BY dated LIMIT ?3) UNION
		SELECT * FROM (SELECT number FROM items WHERE dated < ?2 ORDER BY dated DESC LIMIT ?3)) ORDER BY dated`,
		item.Number, item.When().UnixMilli(), count)
}

// FeedCount is a number of items of one feed.
type FeedCount struct {
	Feed     string
	WeeksAgo int // only from CountByWeek
	Items    int
}

func scanFeedCount(rows *sql.Rows) (FeedCount, error) {
	var count FeedCount
	err := rows.Scan(&count.Feed, &count.WeeksAgo, &count.Items)
	return count, err
}

// CountByWeek counts each feed's archived items by how many whole weeks before now
// they were published. Those of the given number of weeks ago, or more, are counted together.
func (db Archive) CountByWeek(now time.Time, weeks int) ([]FeedCount, error) {
	const week = 7 * 24 * time.Hour
	return collect(db.DB, scanFeedCount,
		"SELECT feed, min(max(? - dated, 0) / ?, ?) AS ago, count(*) FROM items GROUP BY feed, ago",
		now.UnixMilli(), week.Milliseconds(), weeks)
}

// CountAcked counts, for each feed, the recent items that the agent judged.
func (db History) CountAcked() ([]FeedCount, error) {
	return collect(db.DB, scanFeedCount, `
		SELECT feed, 0, count(*) FROM news CROSS JOIN items ON items.number = news.item
		WHERE `+isRecentNews+` AND kind = 'new' AND outcome = 'acked' GROUP BY feed`, searchedNews)
}
