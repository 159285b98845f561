package state

import (
	"database/sql/driver"

	"modernc.org/sqlite"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/source/feed"
)

// The upgrade from format 2 fills the column link_sum in SQL.
func init() {
	sqlite.MustRegisterDeterministicScalarFunction("link_sum", 1,
		func(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
			address, _ := args[0].(string)
			return linkSum(address), nil
		})
}

// linkSum is the same for all the ways of writing one address.
func linkSum(address string) int64 {
	return int64(feed.Sum(link.Canonical(address)))
}

// ItemsByLink returns the items that link to an address, however it is written, the latest first.
func (db *DB) ItemsByLink(address string) ([]*Item, error) {
	return db.itemsWhere("link_sum = ? AND link <> '' ORDER BY number DESC", linkSum(address))
}
