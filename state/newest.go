package state

import (
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
)

// NewestMatching returns the numbers of up to limit of the indexed items that match a query, the last archived first.
// It ranks nothing, so it can stop early, and a common word costs no more than a rare one.
func (db *DB) NewestMatching(query text.Query, among Among, titlesOnly bool, limit int) ([]int64, error) {
	expression := query.FTS5()
	if titlesOnly {
		expression = "title: (" + expression + ")"
	}
	condition, args := among.condition()
	return column[int64](db, `
		SELECT rowid FROM search
		WHERE search MATCH ? AND EXISTS (SELECT 1 FROM items WHERE number = search.rowid AND `+condition+`)
		ORDER BY rowid DESC LIMIT ?`,
		slices.Concat([]any{expression}, args, []any{limit})...)
}
