package state

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/sets"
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
		args = append(args, a.Since)
	}
	if len(a.Feeds) > 0 {
		condition += " AND feed" + inList
		args = append(args, a.Feeds)
	}
	return condition, args
}

// Period returns a period for NewestMatching. In a short one, that would otherwise test every older match in
// the hope of reaching its limit. In a long one a word either reaches the limit or is rare.
func (x *Index) Period(since time.Time) (Among, error) {
	const shortPeriod = 10_000 // items
	return x.narrow(Among{Since: since}, shortPeriod)
}

// narrow sets firstNumber, if the period has fewer than most items.
func (x *Index) narrow(among Among, most int) (Among, error) {
	if among.Since.IsZero() {
		return among, nil
	}
	var err error
	among.firstNumber, err = value[int64](x.db, `
		SELECT iif(count(*) < ?2, coalesce(min(number), ?3), 0)
		FROM (SELECT number FROM items INDEXED BY items_by_date WHERE dated >= ?1 LIMIT ?2)`,
		among.Since, most, int64(math.MaxInt64))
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
// It sees only what CatchUp has made searchable.
func (x *Index) Search(query text.Query, among Among, limit int) (Found, error) {
	among, err := x.narrow(among, math.MaxInt)
	if err != nil {
		return Found{}, err
	}
	matching, err := x.matches(query.FTS5(text.AllColumns), among, byRelevance, limit)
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

	closest, err := x.matches(query.Closest().FTS5(text.AllColumns), among, byRelevance, limit)
	for _, number := range closest {
		if len(found.Numbers) < limit && !slices.Contains(matching, number) {
			found.Numbers = append(found.Numbers, number)
		}
	}
	return found, err
}

// NewestMatching returns up to limit of the items that match a query, those archived last first. It ranks
// nothing, so a common word costs no more than a rare one. It sees only what CatchUp has made searchable.
func (x *Index) NewestMatching(query text.Query, columns text.Columns, among Among, limit int) ([]int64, error) {
	if query.Empty() {
		return nil, nil
	}
	return x.matches(query.FTS5(columns), among, byArrival, limit)
}

// order is the SQL that scores and sorts the matches in the table that is named TABLE. The lowest score is the best.
type order struct{ score, sort string }

var (
	// The weights are those of the columns: body, title, about and language.
	byRelevance = order{score: fmt.Sprintf("bm25(TABLE, 1, %d, 0.5, 0)", text.TitleWeight), sort: "score, rowid DESC"}
	byArrival   = order{score: "0", sort: "rowid DESC"}
)

// matches returns the best of the items that match any of some FTS5 expressions. Of two that
// score the same, the later one comes first.
func (x *Index) matches(expressions []string, among Among, by order, limit int) ([]int64, error) {
	statement := "SELECT rowid, " + by.score + " AS score FROM TABLE WHERE TABLE MATCH ? AND rowid >= ?"
	// The condition is added only when it is needed, since a common word has every item tested.
	condition, args := among.condition()
	if len(args) > 0 {
		statement += " AND EXISTS (SELECT 1 FROM items WHERE number = TABLE.rowid AND " + condition + ")"
	}
	statement += " ORDER BY " + by.sort + " LIMIT ?"

	type match struct {
		Number int64
		Score  float64
	}
	var all []match
	for _, table := range x.tables() {
		for _, expression := range expressions {
			found, err := rows[match](x.db, strings.ReplaceAll(statement, "TABLE", table),
				slices.Concat([]any{expression, among.firstNumber}, args, []any{limit})...)
			if err != nil {
				return nil, err
			}
			all = append(all, found...)
		}
	}
	slices.SortFunc(all, func(a, b match) int {
		return cmp.Or(cmp.Compare(a.Score, b.Score), cmp.Compare(b.Number, a.Number))
	})
	// An item is in both tables if another run indexed it meanwhile.
	all = sets.DistinctBy(all, func(found match) int64 { return found.Number })
	var numbers []int64
	for _, found := range all[:min(len(all), limit)] {
		numbers = append(numbers, found.Number)
	}
	return numbers, nil
}

// LinkingTo returns the items whose own address this is, however it is written, the latest first.
func (a Archive) LinkingTo(address string, among Among, limit int) ([]int64, error) {
	condition, args := among.condition()
	return column[int64](a.db, `
		SELECT number FROM items INDEXED BY items_by_link WHERE link_sum = ? AND link <> '' AND `+condition+`
		ORDER BY number DESC LIMIT ?`, slices.Concat([]any{linkSum(address)}, args, []any{limit})...)
}

// Latest returns the numbers of up to limit items, the latest first. An item is
// never later than its arrival, so a post dated next year does not stay on top.
func (a Archive) Latest(among Among, limit int) ([]int64, error) {
	condition, args := among.condition()
	// No index has that order. But once limit items with honest dates are found,
	// nothing dated earlier can be among the latest, and only the rest need sorting.
	earliest, err := column[int64](a.db,
		"SELECT dated FROM items WHERE "+condition+" AND dated <= arrived ORDER BY dated DESC LIMIT 1 OFFSET ?",
		append(args, limit-1)...)
	if err != nil {
		return nil, err
	}
	if len(earliest) > 0 {
		condition = "dated >= ? AND " + condition
		args = append([]any{earliest[0]}, args...)
	}
	return column[int64](a.db,
		"SELECT number FROM items WHERE "+condition+" ORDER BY min(dated, arrived) DESC, number DESC LIMIT ?",
		append(args, limit)...)
}
