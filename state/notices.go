package state

import "time"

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
func (q Queue) Notices() ([]Notice, error) {
	return rows[Notice](q.db, "SELECT number, feed, kind, count FROM notices")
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
		feedID, kind, count)
}

// DropUnread takes news out of the queue, and leaves a notice that counts the new items among it.
func (tx *Tx) DropUnread(dropped []News, outcome Outcome, notice NoticeKind, now time.Time) error {
	var positions []int64
	counts := map[string]int{}
	for _, news := range dropped {
		positions = append(positions, news.Position)
		if news.Kind == KindNew {
			counts[news.Item.Feed]++
		}
	}
	for feedID, count := range counts {
		if err := tx.AddNotice(feedID, notice, count); err != nil {
			return err
		}
	}
	_, err := tx.Dequeue(positions, outcome, now)
	return err
}
