package state

import (
	"cmp"
	"context"
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
)

// countedItem is how often a query's words occur in one item.
type countedItem struct {
	number int64
	counts text.Counts
}

// countUnindexed reads the items that the index lacks, the latest first, and returns
// those that hold any of the query's words. unread counts those left when ctx ended.
func (db *DB) countUnindexed(
	ctx context.Context, query text.Query, among Among,
) (counted []countedItem, unread int, err error) {
	condition, args := among.condition()
	numbers, err := column[int64](db,
		"SELECT number FROM items INDEXED BY items_unindexed WHERE indexed = 0 AND "+condition+" ORDER BY number DESC",
		args...)
	if err != nil {
		return nil, 0, err
	}

	anyWord := query.Closest()
	for len(numbers) > 0 {
		var slice []countedItem
		slice, numbers, err = db.countSlice(query, numbers)
		if err != nil {
			return nil, 0, err
		}
		for _, item := range slice {
			if anyWord.Matches(item.counts) {
				counted = append(counted, item)
			}
		}
		if ctx.Err() != nil {
			break
		}
	}
	return counted, len(numbers), nil //nolint:nilerr // the end of ctx is reported as unread items
}

// countSlice counts the query's words in the first of the numbered items, and returns the numbers that are left.
func (db *DB) countSlice(query text.Query, numbers []int64) (counted []countedItem, rest []int64, err error) {
	stored, rest, err := db.readSlice(numbers)
	if err != nil {
		return nil, nil, err
	}
	counted = convertAll(stored, func(item plainItem) countedItem {
		return countedItem{item.number, query.Count(item.title, item.body)}
	})
	return counted, rest, nil
}

// rankedAfresh is how many of the index's results are at least ranked together with
// unindexed ones. It is fixed so that the pages of one search agree on the order.
const rankedAfresh = 500

// searchBoth returns the best matches among the indexed and the unindexed items.
func (db *DB) searchBoth(query text.Query, among Among, unindexed []countedItem, limit int) ([]int64, error) {
	isMatch := func(item countedItem) bool { return query.Matches(item.counts) }
	if !slices.ContainsFunc(unindexed, isMatch) {
		return db.searchIndex(query, among, limit)
	}

	// The index's scores cannot be compared with ours, so its best results are counted too.
	indexed, err := db.searchIndex(query, among, max(limit, rankedAfresh))
	if err != nil {
		return nil, err
	}
	// Another run may have indexed some items since we read them.
	isCounted := map[int64]bool{}
	for _, item := range unindexed {
		isCounted[item.number] = true
	}
	indexed = slices.DeleteFunc(indexed, func(number int64) bool { return isCounted[number] })

	cut := min(len(indexed), rankedAfresh)
	candidates := slices.Clip(unindexed)
	for numbers := indexed[:cut]; len(numbers) > 0; {
		var slice []countedItem
		slice, numbers, err = db.countSlice(query, numbers)
		if err != nil {
			return nil, err
		}
		candidates = append(candidates, slice...)
	}
	ranked := append(bestFirst(query, candidates), indexed[cut:]...)
	return ranked[:min(len(ranked), limit)], nil
}

// bestFirst returns the numbers of the items that match, best first.
func bestFirst(query text.Query, items []countedItem) []int64 {
	counts := make([]text.Counts, len(items))
	for i, item := range items {
		counts[i] = item.counts
	}
	scores, _ := query.Rank(counts)

	var matching []int
	for i, score := range scores {
		if score > 0 {
			matching = append(matching, i)
		}
	}
	slices.SortFunc(matching, func(a, b int) int {
		return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(items[b].number, items[a].number))
	})
	numbers := make([]int64, len(matching))
	for i, at := range matching {
		numbers[i] = items[at].number
	}
	return numbers
}
