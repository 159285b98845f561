package state

import "database/sql"

// NoticeKind is why some items were not printed.
type NoticeKind string

// The kinds of notice.
const (
	NoticeBacklog  NoticeKind = "backlog"
	NoticeFiltered NoticeKind = "filtered"
	NoticeExpired  NoticeKind = "expired"
)

// Notice counts items of one feed that the agent will not be given. It waits until the agent has been told the count.
type Notice struct {
	Number int64
	Feed   string
	Kind   NoticeKind
	Count  int
}

// Notices returns the notices that wait.
func (db Queue) Notices() ([]Notice, error) {
	scan := func(rows *sql.Rows) (Notice, error) {
		var notice Notice
		err := rows.Scan(&notice.Number, &notice.Feed, &notice.Kind, &notice.Count)
		return notice, err
	}
	return collect(db.DB, scan, "SELECT number, feed, kind, count FROM notices")
}

// AddNotice adds to a feed's count. The sum gets a new number, so that
// acknowledging a batch which told of the smaller count does not remove it.
func (tx *Tx) AddNotice(feedID string, kind NoticeKind, count int) error {
	if count == 0 {
		return nil
	}
	return tx.exec(`
		INSERT OR REPLACE INTO notices (feed, kind, count)
		VALUES (?1, ?2, ?3 + coalesce((SELECT count FROM notices WHERE feed = ?1 AND kind = ?2), 0))`,
		feedID, string(kind), count)
}
