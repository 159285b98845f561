package state

import (
	"database/sql"
	"database/sql/driver"
	"strings"
	"time"

	"modernc.org/sqlite"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/source/feed"
	"github.com/rss-ingest/rss-ingest/internal/source/secret"
	"github.com/rss-ingest/rss-ingest/internal/sqlitefile"
	"github.com/rss-ingest/rss-ingest/state/ids"
)

// Archive reads the items, without their text.
type Archive struct{ db *DB }

// where returns the items that meet an SQL condition, which may go on with ORDER BY and LIMIT.
func (a Archive) where(condition string, args ...any) ([]*Item, error) {
	scan := func(row *sql.Rows) (*Item, error) { return a.db.scanItem(row) }
	return sqlitefile.Collect(a.db.file, scan, "SELECT "+itemColumns+" FROM items WHERE "+condition, args...)
}

// ByID returns the item with this id, in any letter case, or nil.
func (a Archive) ByID(id string) (*Item, error) {
	return sqlitefile.First(a.where("id = ?", strings.ToLower(id)))
}

// ByKey returns the item with this key, or nil.
func (a Archive) ByKey(key string) (*Item, error) {
	// An id is a beginning of its key, so the index of ids serves for keys too.
	return sqlitefile.First(a.where("id BETWEEN ? AND ? AND key = ?", key[:ids.Short], key, key))
}

// ByNumber returns those of the items that are still archived, in the order in which they came.
func (a Archive) ByNumber(numbers []int64) ([]*Item, error) {
	return a.where("number"+inList+" ORDER BY number", numbers)
}

// ByLink returns the items that link to an address, however it is written, the latest first.
func (a Archive) ByLink(address string) ([]*Item, error) {
	return a.where("link_sum = ? AND link <> '' ORDER BY number DESC", linkSum(address))
}

// linkSum is the same for all the ways of writing one address, with its token or without.
func linkSum(address string) int64 {
	return int64(feed.Sum(link.Canonical(secret.HideByName(address))))
}

// These let SQL fill the column link_sum, and go from a mark to its item.
func init() {
	sqlite.MustRegisterDeterministicScalarFunction("key_text", 1,
		func(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
			key, _ := args[0].(int64)
			return ids.Text(uint64(key)), nil
		})
	sqlite.MustRegisterDeterministicScalarFunction("link_sum", 1,
		func(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
			address, _ := args[0].(string)
			return linkSum(address), nil
		})
}

// LastNumber returns the number of the item that was archived last, or 0.
func (a Archive) LastNumber() (int64, error) {
	return value[int64](a.db, "SELECT max(number) FROM items")
}

// Wanted returns up to limit of the items that the owner saved or starred, the latest first.
func (a Archive) Wanted(limit int) ([]*Item, error) {
	return a.where("wanted = 1 ORDER BY number DESC LIMIT ?", limit)
}

// Cited returns up to limit of the items that were noted as cited, the latest first.
func (a Archive) Cited(limit int) ([]*Item, error) {
	return a.where("cited = 1 ORDER BY arrived DESC LIMIT ?", limit)
}

// CitedFrom returns the cited items whose feed, or sender, had this name when they arrived.
func (a Archive) CitedFrom(name string) ([]*Item, error) {
	return a.where("cited = 1 AND feed_name = ? COLLATE NOCASE", name)
}

// UncitedWithLink looks through the last count items, and returns those
// that are not noted as cited and whose link passes the test.
func (a Archive) UncitedWithLink(count int, test func(link string) bool) ([]*Item, error) {
	links, err := mapOf[int64, string](a.db,
		"SELECT number, link FROM items WHERE +cited = 0 ORDER BY number DESC LIMIT ?", count)
	if err != nil {
		return nil, err
	}
	var passed []int64
	for number, link := range links {
		if test(link) {
			passed = append(passed, number)
		}
	}
	return a.where("number"+inList+" ORDER BY number DESC", passed)
}

// Backlog returns up to limit of the recent items that were archived without being queued.
func (a Archive) Backlog(limit int) ([]*Item, error) {
	return a.where("number > (SELECT max(number) FROM items) - ? AND status = 'backlog' ORDER BY number DESC LIMIT ?",
		recent, limit)
}

// Around returns up to count items from each side of an item, in the order of their dates.
func (a Archive) Around(item *Item, count int) ([]*Item, error) {
	return a.where(`number <> ?1 AND number IN (
		SELECT * FROM (SELECT number FROM items WHERE dated >= ?2 ORDER BY dated LIMIT ?3) UNION
		SELECT * FROM (SELECT number FROM items WHERE dated < ?2 ORDER BY dated DESC LIMIT ?3)) ORDER BY dated`,
		item.Number, item.When(), count)
}

// LackingArticle returns up to limit new items of some feeds that arrived since a time, have a link or a
// transcript but no article, and were tried fewer than mostTries times. Those tried least come first, then the latest.
func (a Archive) LackingArticle(feedIDs []string, since time.Time, mostTries, limit int) ([]*Item, error) {
	const tries = "coalesce((SELECT tries FROM article_tries WHERE item = number), 0)"
	return a.where(`
		cited IN (0, 1) AND arrived >= ? AND status = 'new' AND (link <> '' OR extras LIKE '%"transcript":%')
		AND feed`+inList+` AND NOT EXISTS (SELECT 1 FROM articles WHERE item = number) AND `+tries+` < ?
		ORDER BY `+tries+`, number DESC LIMIT ?`,
		since, feedIDs, mostTries, limit)
}

// FeedCount is a number of items of one feed.
type FeedCount struct {
	Feed     string
	WeeksAgo int // only from CountByWeek
	Items    int
}

// CountByWeek counts each feed's archived items by how many whole weeks before now
// they were published. Those of the given number of weeks ago, or more, are counted together.
func (a Archive) CountByWeek(now time.Time, weeks int) ([]FeedCount, error) {
	const week = 7 * day
	return rows[FeedCount](a.db,
		"SELECT feed, min(max(? - dated, 0) / ?, ?) AS ago, count(*) FROM items GROUP BY feed, ago",
		now, week.Milliseconds(), weeks)
}
