package state

import (
	"fmt"
	"strings"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/sqlitefile"
	"github.com/rss-ingest/rss-ingest/state/ids"
)

// itemsWhere returns the items that meet an SQL condition, which may go on with ORDER BY and LIMIT.
func (db *DB) itemsWhere(condition string, args ...any) ([]*Item, error) {
	return collect(db, db.scanItem, "SELECT "+itemColumns+" FROM items WHERE "+condition, args...)
}

// ByID returns the item with this id, in any letter case, or nil.
func (db Archive) ByID(id string) (*Item, error) {
	return first(db.itemsWhere("id = ?", strings.ToLower(id)))
}

// ByKey returns the item with this key, or nil.
func (db Archive) ByKey(key string) (*Item, error) {
	// An id is a beginning of its key, so the index of ids serves for keys too.
	return first(db.itemsWhere("id BETWEEN ? AND ? AND key = ?", key[:ids.Short], key, key))
}

// LastNumber returns the number of the item that was archived last, or 0.
func (db Archive) LastNumber() (int64, error) {
	return value[int64](db.DB, "SELECT coalesce(max(number), 0) FROM items")
}

// AddItem archives an item, unless one with its key is there. It returns the
// archived item, with its number and id, and whether it is the one given.
//
// The id is the shortest free beginning of the key, and no shorter than the one that the item comes with.
// The number is the next one, unless the item comes with one.
func (tx *Tx) AddItem(item Item, body Compressed) (archived *Item, added bool, err error) {
	for length := max(ids.Short, len(item.ID)); length <= len(item.Key); length++ {
		item.ID = item.Key[:length]
		added, err := tx.insertItem(&item)
		if err != nil {
			return nil, false, err
		}
		if added {
			return &item, true, tx.insertBody(&item, body)
		}
		holder, err := tx.Items.ByKey(item.Key)
		if err != nil {
			return nil, false, err
		}
		if holder != nil {
			return holder, false, nil
		}
	}
	return nil, false, fmt.Errorf("%w: no id is free for the key %q", sqlitefile.ErrDamaged, item.Key)
}

// insertItem sets the item's number, or reports false when its id is taken.
func (tx *Tx) insertItem(item *Item) (bool, error) {
	result, err := tx.file.Result(`
		INSERT INTO items
		(number, id, key, feed, feed_name, status, arrived, dated, undated, title, link, link_sum, text_sum, extras)
		VALUES (nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
		ON CONFLICT (id) DO NOTHING`,
		item.Number, item.ID, item.Key, item.Feed, item.FeedName, string(item.Status), item.Arrived.UnixMilli(),
		item.When().UnixMilli(), item.Published.IsZero(), item.Title, item.Link, linkSum(item.Link),
		int64(item.TextSum), item.column())
	if err != nil {
		return false, err
	}
	inserted, err := result.RowsAffected()
	if err != nil {
		return false, err
	}
	if inserted == 0 {
		return false, nil
	}
	item.Number, err = result.LastInsertId()
	if err != nil {
		return false, err
	}
	if item.First == nil {
		return true, nil
	}
	return true, tx.SetFirstCopy(item)
}

// ReplaceItem saves every field of an archived item that its feed can change, with its status and arrival.
func (tx *Tx) ReplaceItem(item *Item) error {
	return tx.exec(`
		UPDATE items SET status = ?, arrived = ?, dated = ?, undated = ?, title = ?, link = ?, link_sum = ?,
		text_sum = ?, extras = ?
		WHERE number = ?`,
		string(item.Status), item.Arrived.UnixMilli(), item.When().UnixMilli(), item.Published.IsZero(),
		item.Title, item.Link, linkSum(item.Link), int64(item.TextSum), item.column(), item.Number)
}

// SetFirstCopy saves item.First, which is not nil.
func (tx *Tx) SetFirstCopy(item *Item) error {
	return tx.exec("UPDATE items SET first_id = ?, first_feed = ?, first_link = ? WHERE number = ?",
		item.First.ID, item.First.Feed, item.First.Link, item.Number)
}

// Window chooses archived items by when they were published.
type Window struct {
	Start, End time.Time // a zero bound is open
	Feeds      []string  // ids; empty for all feeds
	LastNumber int64     // leaves out the items that were archived after this one
}

// Holds reports whether a publish time is in the window. An undated item is in no window but the unbounded one.
func (w Window) Holds(published time.Time) bool {
	if published.IsZero() {
		return w.Start.IsZero() && w.End.IsZero()
	}
	return !published.Before(w.Start) && (w.End.IsZero() || !published.After(w.End))
}

// Place is a point in the order of a window's items: by date, then feed, then number. The zero Place is the start.
type Place struct {
	Dated  int64
	Feed   string
	Number int64
}

// Place returns where the item stands in any window.
func (item *Item) Place() Place {
	return Place{Dated: item.When().UnixMilli(), Feed: item.Feed, Number: item.Number}
}

// condition returns the SQL that chooses the window's items from a place on.
func (w Window) condition(from Place) (string, []any) {
	const never = int64(1) << 62
	start := -never
	if !w.Start.IsZero() {
		start = w.Start.UnixMilli()
	}
	if from == (Place{}) {
		from.Dated = start
	}
	end := never
	if !w.End.IsZero() {
		end = w.End.UnixMilli()
	}
	// Each part is added only when it is needed, since counting a long window tests every row.
	condition := "dated BETWEEN ? AND ? AND +number <= ?"
	args := []any{from.Dated, end, w.LastNumber}
	if from.Number != 0 {
		condition += " AND (dated > ? OR (feed, +number) >= (?, ?))"
		args = append(args, from.Dated, from.Feed, from.Number)
	}
	if !w.Holds(time.Time{}) {
		condition += " AND NOT undated"
	}
	if len(w.Feeds) > 0 {
		condition += " AND feed IN (SELECT value FROM json_each(?))"
		args = append(args, asJSON(w.Feeds))
	}
	return condition, args
}

// In returns up to limit of a window's items, from a place on. A limit of -1 is none.
func (db Archive) In(window Window, from Place, limit int) ([]*Item, error) {
	condition, args := window.condition(from)
	return db.itemsWhere(condition+" ORDER BY dated, feed, number LIMIT ?", append(args, limit)...)
}

// CountIn counts a window's items, from a place on.
func (db Archive) CountIn(window Window, from Place) (int, error) {
	condition, args := window.condition(from)
	return value[int](db.DB, "SELECT count(*) FROM items WHERE "+condition, args...)
}
