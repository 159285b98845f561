package novelty

import (
	"cmp"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/source/feed"
)

// Mark is the memory of one seen item.
type Mark struct {
	Key uint64 // the item's key in the archive, which never changes
	feed.Identity
	Unlisted uint32 // the day since 1970 on which the feed stopped listing it, or 0
}

func (m Mark) isListed() bool {
	return m.Unlisted == 0
}

// DayNumber counts the days since 1970, as Mark.Unlisted does.
func DayNumber(t time.Time) uint32 {
	const secondsInDay = 24 * 60 * 60
	return uint32(t.Unix() / secondsInDay)
}

// lastActivity is when the feed is known to have last changed. One poll with the
// clock a year ahead must not age everything by a year, so it is the earliest of
// three witnesses: our clock now, our clock at the last change, and the feed's own dates.
func lastActivity(past Past, marks []Mark, now time.Time) time.Time {
	last := earlier(now, cmp.Or(past.Changed, past.FirstTried, now))
	var newest uint32
	for _, mark := range marks {
		newest = max(newest, mark.Date)
	}
	if newest == 0 {
		return last
	}
	return earlier(last, time.Unix(int64(newest), 0))
}

func earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}

// latestFirst orders marks by when the feed last listed them, and then by their dates.
func latestFirst(a, b Mark) int {
	switch {
	case a.isListed() && b.isListed():
		return 0
	case a.isListed():
		return -1
	case b.isListed():
		return 1
	}
	return cmp.Or(cmp.Compare(b.Unlisted, a.Unlisted), cmp.Compare(b.Date, a.Date))
}
