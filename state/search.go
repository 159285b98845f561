package state

import (
	"cmp"
	"database/sql"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
)

// Among narrows a search, or a list of the latest items.
type Among struct {
	Feeds []string  // ids; empty for all feeds
	Since time.Time // zero for any time

	// firstNumber spares a search testing the matches that were archived before any item of the period.
	firstNumber int64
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

// Period returns a period for NewestMatching. In a short one, that would otherwise test every older match in
// the hope of reaching its limit. In a long one a word either reaches the limit or is rare.
func (db Index) Period(since time.Time) (Among, error) {
	const shortPeriod = 10_000 // items
	return db.narrow(Among{Since: since}, shortPeriod)
}

// narrow sets firstNumber, if the period has fewer than most items.
func (db *DB) narrow(among Among, most int) (Among, error) {
	if among.Since.IsZero() {
		return among, nil
	}
	var err error
	among.firstNumber, err = value[int64](db, `
		SELECT iif(count(*) < ?2, coalesce(min(number), ?3), 0)
		FROM (SELECT number FROM items INDEXED BY items_by_date WHERE dated >= ?1 LIMIT ?2)`,
		among.Since.UnixMilli(), most, int64(math.MaxInt64))
	return among, err
}

// Found is the result of a search.
type Found struct {
	Numbers []int64 // of the items, best first
	// Matching counts those that match the whole query. The ones after them hold only some of its words.
	Matching int
}

// fewAnswers is the number up to which the closest items are added to those that match a sentence.
const fewAnswers = 10

// Search returns up to limit of the items that match a query or, if none does, of the closest.
// It sees only what CatchUpIndex has made searchable.
func (db Index) Search(query text.Query, among Among, limit int) (Found, error) {
	among, err := db.narrow(among, math.MaxInt)
	if err != nil {
		return Found{}, err
	}
	matching, err := db.matches(query.FTS5(text.AllColumns), among, byRelevance, limit)
	if err != nil {
		return Found{}, err
	}
	found := Found{Numbers: matching, Matching: len(matching)}
	if len(matching) > 0 {
		limit = min(limit, fewAnswers)
		if !query.IsSentence() || len(matching) >= limit {
			return found, nil
		}
	}

	closest, err := db.matches(query.Closest().FTS5(text.AllColumns), among, byRelevance, limit)
	for _, number := range closest {
		if len(found.Numbers) < limit && !slices.Contains(matching, number) {
			found.Numbers = append(found.Numbers, number)
		}
	}
	return found, err
}

// NewestMatching returns up to limit of the items that match a query, those archived last first. It ranks
// nothing, so a common word costs no more than a rare one. It sees only what CatchUpIndex has made searchable.
func (db Index) NewestMatching(query text.Query, columns text.Columns, among Among, limit int) ([]int64, error) {
	if query.Empty() {
		return nil, nil
	}
	return db.matches(query.FTS5(columns), among, byArrival, limit)
}

// order is the SQL that scores and sorts the matches in the table that is named TABLE. The lowest score is the best.
type order struct{ score, sort string }

var (
	// The weights are those of the columns: body, title, about and language.
	byRelevance = order{score: fmt.Sprintf("bm25(TABLE, 1, %d, 0.5, 0)", text.TitleWeight), sort: "score, rowid DESC"}
	byArrival   = order{score: "0", sort: "rowid DESC"}
)

type match struct {
	number int64
	score  float64
}

// matches returns the best of the items that match any of some FTS5 expressions. Of two that
// score the same, the later one comes first.
func (db *DB) matches(expressions []string, among Among, by order, limit int) ([]int64, error) {
	statement := "SELECT rowid, " + by.score + " AS score FROM TABLE WHERE TABLE MATCH ? AND rowid >= ?"
	// The condition is added only when it is needed, since a common word has every item tested.
	condition, args := among.condition()
	if len(args) > 0 {
		statement += " AND EXISTS (SELECT 1 FROM items WHERE number = TABLE.rowid AND " + condition + ")"
	}
	statement += " ORDER BY " + by.sort + " LIMIT ?"

	tables := []string{indexTable}
	if db.hasSpareIndex {
		tables = append(tables, spareTable)
	}
	var all []match
	for _, table := range tables {
		for _, expression := range expressions {
			found, err := collect(db, scanMatch, strings.ReplaceAll(statement, "TABLE", table),
				slices.Concat([]any{expression, among.firstNumber}, args, []any{limit})...)
			if err != nil {
				return nil, err
			}
			all = append(all, found...)
		}
	}
	return bestNumbers(all, limit), nil
}

func scanMatch(rows *sql.Rows) (match, error) {
	var found match
	err := rows.Scan(&found.number, &found.score)
	return found, err
}

// bestNumbers gives each item once. One is in both tables if another run indexed it meanwhile.
func bestNumbers(matches []match, limit int) []int64 {
	slices.SortFunc(matches, func(a, b match) int {
		return cmp.Or(cmp.Compare(a.score, b.score), cmp.Compare(b.number, a.number))
	})
	var numbers []int64
	isListed := map[int64]bool{}
	for _, next := range matches {
		if !isListed[next.number] && len(numbers) < limit {
			isListed[next.number] = true
			numbers = append(numbers, next.number)
		}
	}
	return numbers
}

// LinkingTo returns the items whose own address this is, however it is written, the latest first.
func (db *DB) LinkingTo(address string, among Among, limit int) ([]int64, error) {
	condition, args := among.condition()
	return column[int64](db, `
		SELECT number FROM items INDEXED BY items_by_link WHERE link_sum = ? AND link <> '' AND `+condition+`
		ORDER BY number DESC LIMIT ?`, slices.Concat([]any{linkSum(address)}, args, []any{limit})...)
}

// Latest returns the numbers of up to limit items, the latest first. An item is
// never later than its arrival, so a post dated next year does not stay on top.
func (db Archive) Latest(among Among, limit int) ([]int64, error) {
	condition, args := among.condition()
	// No index has that order. But once limit items with honest dates are found,
	// nothing dated earlier can be among the latest, and only the rest need sorting.
	earliest, err := column[int64](db.DB,
		"SELECT dated FROM items WHERE "+condition+" AND dated <= arrived ORDER BY dated DESC LIMIT 1 OFFSET ?",
		append(args, limit-1)...)
	if err != nil {
		return nil, err
	}
	if len(earliest) > 0 {
		condition = "dated >= ? AND " + condition
		args = append([]any{earliest[0]}, args...)
	}
	return column[int64](db.DB,
		"SELECT number FROM items WHERE "+condition+" ORDER BY min(dated, arrived) DESC, number DESC LIMIT ?",
		append(args, limit)...)
}

// ItemByNumber returns an item, or nil if it has been deleted.
func (db *DB) ItemByNumber(number int64) (*Item, error) {
	return first(db.itemsWhere("number = ?", number))
}
