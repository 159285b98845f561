package state

import (
	"database/sql/driver"

	"modernc.org/sqlite"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/source/feed"
	"github.com/rss-ingest/rss-ingest/internal/source/secret"
	"github.com/rss-ingest/rss-ingest/state/ids"
)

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

// linkSum is the same for all the ways of writing one address, with its token or without.
func linkSum(address string) int64 {
	return int64(feed.Sum(link.Canonical(secret.HideByName(address))))
}

// ByLink returns the items that link to an address, however it is written, the latest first.
func (db Archive) ByLink(address string) ([]*Item, error) {
	return db.itemsWhere("link_sum = ? AND link <> '' ORDER BY number DESC", linkSum(address))
}
