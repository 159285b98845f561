package state

import (
	"context"
	"slices"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
)

// Among narrows a search, or a list of the latest items.
type Among struct {
	Feeds []string  // ids; empty for all feeds
	Since time.Time // zero for any time
}

// condition returns SQL over the table items. An undated item counts from when it arrived, if that was as news.
func (a Among) condition() (string, []any) {
	condition := "true"
	var args []any
	if !a.Since.IsZero() {
		condition += " AND dated >= ? AND (NOT undated OR status = 'new')"
		args = append(args, a.Since.UnixMilli())
	}
	if len(a.Feeds) > 0 {
		condition += " AND feed IN (SELECT value FROM json_each(?))"
		args = append(args, asJSON(a.Feeds))
	}
	return condition, args
}

// Found is the result of a search.
type Found struct {
	Numbers []int64 // of the items, best first
	// Matching counts those that match the whole query. The ones after them hold only some of its words.
	Matching int
	// Unread counts the items that are not in the index, and that there was no time to read.
	Unread int
}

// fewAnswers is the number up to which the closest items are added to those that match a sentence.
const fewAnswers = 10

// Search returns up to limit of the items that match a query or, if none does, of the closest. It writes nothing.
// Items that the index lacks are read one by one, for as long as ctx lasts.
func (db *DB) Search(ctx context.Context, query text.Query, among Among, limit int) (Found, error) {
	unindexed, unread, err := db.countUnindexed(ctx, query, among)
	if err != nil {
		return Found{}, err
	}

	matching, err := db.searchBoth(query, among, unindexed, limit)
	if err != nil {
		return Found{}, err
	}
	found := Found{Numbers: matching, Matching: len(matching), Unread: unread}
	if len(matching) > 0 {
		limit = min(limit, fewAnswers)
		if !query.IsSentence() || len(matching) >= limit {
			return found, nil
		}
	}

	closest, err := db.searchBoth(query.Closest(), among, unindexed, limit)
	for _, number := range closest {
		if len(found.Numbers) < limit && !slices.Contains(matching, number) {
			found.Numbers = append(found.Numbers, number)
		}
	}
	return found, err
}

// titleWeight is how many mentions in the text one in the title is worth.
const titleWeight = 4

// searchIndex ranks with BM25. Of two items that score the same, the later one comes first.
func (db *DB) searchIndex(query text.Query, among Among, limit int) ([]int64, error) {
	statement := "SELECT rowid FROM search WHERE search MATCH ?"
	args := []any{query.FTS5()}
	// The condition is added only when it is needed, since a common word has every item tested.
	condition, conditionArgs := among.condition()
	if len(conditionArgs) > 0 {
		statement += " AND EXISTS (SELECT 1 FROM items WHERE number = search.rowid AND " + condition + ")"
		args = append(args, conditionArgs...)
	}
	statement += " ORDER BY bm25(search, 1, ?), rowid DESC LIMIT ?"
	return column[int64](db, statement, append(args, titleWeight, limit)...)
}

// Latest returns the numbers of up to limit items, the latest first. An item is
// never later than its arrival, so a post dated next year does not stay on top.
func (db *DB) Latest(among Among, limit int) ([]int64, error) {
	condition, args := among.condition()
	// No index has that order. But once limit items with honest dates are found,
	// nothing dated earlier can be among the latest, and only the rest need sorting.
	earliest, err := column[int64](db,
		"SELECT dated FROM items WHERE "+condition+" AND dated <= arrived ORDER BY dated DESC LIMIT 1 OFFSET ?",
		append(args, limit-1)...)
	if err != nil {
		return nil, err
	}
	if len(earliest) > 0 {
		condition = "dated >= ? AND " + condition
		args = append([]any{earliest[0]}, args...)
	}
	return column[int64](db,
		"SELECT number FROM items WHERE "+condition+" ORDER BY min(dated, arrived) DESC, number DESC LIMIT ?",
		append(args, limit)...)
}

// ItemByNumber returns an item, or nil if it has been deleted.
func (db *DB) ItemByNumber(number int64) (*Item, error) {
	return first(db.itemsWhere("number = ?", number))
}
