package state

import (
	"cmp"
	"database/sql"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/source/feed"

	"github.com/rss-ingest/rss-ingest/internal/sets"
	"github.com/rss-ingest/rss-ingest/internal/sqlitefile"
)

// Status says why an item is in the archive.
type Status string

// Only items that were queued reach a daily digest.
const (
	StatusQueued   Status = "new"
	StatusBacklog  Status = "backlog"  // its feed's history
	StatusFiltered Status = "filtered" // dropped by the owner's rules
	StatusBackfill Status = "backfill" // found by a backfill, and not yet by a poll
)

// Item is an archived item, without its text.
type Item struct {
	Number    int64 // rises with each item that is archived
	ID        string
	Key       string // tells the item from all others; ID is its beginning
	Feed      string
	FeedName  string // as it was when the item arrived
	Status    Status
	Arrived   time.Time
	Published time.Time // zero for an undated item
	Title     string
	Link      string
	TextSum   uint64
	// Wanted says that the owner saved or starred it. It is then kept, and waits until it is recorded or acknowledged.
	Wanted bool
	Cited  bool // a page is known to rest on it
	feed.Extras
	First *Copy // an earlier copy of the same report, or nil
	// LinkIsAnothers says that another item of its feed was cited by the same link, and this one was not.
	// The episodes of a podcast often all link to its home page. With no link, the title and the day stand for one.
	LinkIsAnothers bool
}

// Copy names an item well enough to be printed without reading it.
type Copy struct {
	ID   string `json:"id"`
	Feed string `json:"feed"` // its name
	Link string `json:"link,omitempty"`
}

// When is the publish time, else the time we first saw the item.
func (item *Item) When() time.Time {
	if item.Published.IsZero() {
		return item.Arrived
	}
	return item.Published
}

// IsMail reports whether the item came from a mailbox. Its FeedName is then its sender's.
func (item *Item) IsMail() bool { return item.Sender != "" }

// Outlet stands for who published the item: its feed or, in a mailbox, its sender.
func (item *Item) Outlet() string { return cmp.Or(item.Sender, item.Feed) }

// itemColumns are what scanItem reads.
const itemColumns = `items.number, id, key, feed, feed_name, status, arrived, iif(undated, NULL, dated), title, link,
	text_sum, extras, first_id, first_feed, first_link, wanted, cited,
	NOT cited AND iif(link <> '',
		EXISTS (` + citedWithSameLink + `),
		EXISTS (` + citedWithSameLink + ` AND other.title = items.title AND other.feed_name = items.feed_name
			AND date(other.dated / 1000, 'unixepoch') = date(items.dated / 1000, 'unixepoch')))`

const citedWithSameLink = `SELECT 1 FROM items AS other INDEXED BY cited_by_link
	WHERE other.cited = 1 AND other.link = items.link AND other.feed = items.feed`

// scanItem reads itemColumns, and the columns that follow them into more.
func (db *DB) scanItem(row *sql.Rows, more ...any) (*Item, error) {
	item := &Item{}
	var extras string
	var first Copy
	cells := []any{
		&item.Number, &item.ID, &item.Key, &item.Feed, &item.FeedName, &item.Status, &item.Arrived, &item.Published,
		&item.Title, &item.Link, &item.TextSum, &extras, &first.ID, &first.Feed, &first.Link, &item.Wanted, &item.Cited,
		&item.LinkIsAnothers,
	}
	if err := sqlitefile.Scan(row, append(cells, more...)...); err != nil {
		return nil, err
	}
	item.Extras = decodeExtras(extras)
	db.finish(item, first)
	return item, nil
}

// finish gives an item that was read its first copy, if it has one, and hides its secrets.
func (db *DB) finish(item *Item, first Copy) {
	if first.ID != "" {
		first.Link = db.Hide(first.Link)
		item.First = &first
	}
	if shown := db.Hide(item.Link); shown != item.Link {
		item.SignedLink = cmp.Or(item.SignedLink, item.Link)
		item.Link = shown
	}
	item.Title = db.Hide(item.Title)
	item.RewriteShown(db.Hide)
}

// decodeExtras lets an item whose extras are damaged do without them.
func decodeExtras(cell string) (extras feed.Extras) {
	_ = sqlitefile.FromJSON(cell, &extras)
	return extras
}

// Distinct returns each of some items once, in their order.
func Distinct(items []*Item) []*Item {
	return sets.DistinctBy(items, func(item *Item) int64 { return item.Number })
}

func numbersOf(items []*Item) []int64 {
	numbers := make([]int64, len(items))
	for i, item := range items {
		numbers[i] = item.Number
	}
	return numbers
}
