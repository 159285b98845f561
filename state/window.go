package state

import (
	"math"
	"time"
)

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

// bounds returns the window's ends in milliseconds.
func (w Window) bounds() (start, end int64) {
	start, end = math.MinInt64, math.MaxInt64
	if !w.Start.IsZero() {
		start = w.Start.UnixMilli()
	}
	if !w.End.IsZero() {
		end = w.End.UnixMilli()
	}
	return start, end
}

// condition returns the SQL that chooses the window's items from a place on.
func (w Window) condition(from Place) (string, []any) {
	start, end := w.bounds()
	if from != (Place{}) {
		start = from.Dated
	}
	// Each part is added only when it is needed, since counting a long window tests every row.
	condition := "dated BETWEEN ? AND ? AND +number <= ?"
	args := []any{start, end, w.LastNumber}
	if from.Number != 0 {
		condition += " AND (dated > ? OR (feed, +number) >= (?, ?))"
		args = append(args, from.Dated, from.Feed, from.Number)
	}
	if !w.Holds(time.Time{}) {
		condition += " AND NOT undated"
	}
	if len(w.Feeds) > 0 {
		condition += " AND feed" + inList
		args = append(args, w.Feeds)
	}
	return condition, args
}

// In returns up to limit of a window's items, from a place on.
func (a Archive) In(window Window, from Place, limit int) ([]*Item, error) {
	condition, args := window.condition(from)
	return a.where(condition+" ORDER BY dated, feed, number LIMIT ?", append(args, limit)...)
}

// CountIn counts a window's items, from a place on.
func (a Archive) CountIn(window Window, from Place) (int, error) {
	condition, args := window.condition(from)
	return value[int](a.db, "SELECT count(*) FROM items WHERE "+condition, args...)
}
