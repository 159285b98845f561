package state

import (
	"database/sql"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/sqlitefile"
)

// Kind is what there is to tell of an item.
type Kind string

// The kinds of news.
const (
	KindNew    Kind = "new"
	KindUpdate Kind = "update" // its text changed materially, and its date moved on
	// KindEdit is any other change of its words. It is told only if a page cites the item or an interest follows it.
	KindEdit Kind = "edit"
)

// Outcome is what became of a piece of news.
type Outcome string

// The outcomes.
const (
	OutcomeWaiting  Outcome = "waiting"
	OutcomePrinted  Outcome = "printed"  // by a fetch that asks for no acknowledgement
	OutcomeAcked    Outcome = "acked"    // judged by the agent
	OutcomeCleared  Outcome = "cleared"  // dropped unread, on request
	OutcomeFiltered Outcome = "filtered" // dropped by a rule that was added while it waited
	OutcomeExpired  Outcome = "expired"  // dropped unread, for its age
)

// News is one thing to tell the agent. While it waits, it is in the queue.
type News struct {
	Position int64 // rises with each piece of news
	Item     *Item
	Kind     Kind
	Outcome  Outcome
	Queued   time.Time
	Decided  time.Time // when it left the queue or, while it waits, when a plain fetch printed it
}

// newsWhere returns the news that meets an SQL condition, which may go on with ORDER BY and LIMIT.
func (db *DB) newsWhere(condition string, args ...any) ([]News, error) {
	scan := func(row *sql.Rows) (news News, err error) {
		news.Item, err = db.scanItem(row, &news.Position, &news.Kind, &news.Outcome, &news.Queued, &news.Decided)
		return news, err
	}
	return sqlitefile.Collect(db.file, scan, "SELECT "+itemColumns+", position, kind, outcome, queued, decided "+
		"FROM news CROSS JOIN items ON items.number = news.item WHERE "+condition, args...)
}

// ItemsOf returns the item of each piece of news.
func ItemsOf(news []News) []*Item {
	items := make([]*Item, len(news))
	for i := range news {
		items[i] = news[i].Item
	}
	return items
}
