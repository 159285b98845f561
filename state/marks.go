package state

import (
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"slices"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/feed"
)

// An item that a feed no longer lists is remembered this long, and at most this many of them.
const (
	forgetAfter = 90 * 24 * time.Hour
	maxUnlisted = 5000
)

// mark is the memory of one seen item.
type mark struct {
	feed.Identity
	key      uint64
	unlisted uint32 // the day since 1970 on which the feed stopped listing it, or 0
}

// A mark takes 39 bytes, which is a whole number of base64 groups.
const (
	markBytes  = 39
	packedMark = markBytes / 3 * 4
)

func dayNumber(t time.Time) uint32 { return uint32(t.Unix() / 86400) }

func packMarks(marks []mark) string {
	data, order := make([]byte, 0, len(marks)*markBytes+1), binary.LittleEndian
	for _, m := range marks {
		data = order.AppendUint64(order.AppendUint64(order.AppendUint64(data, m.key), m.GUID), m.Link)
		data = order.AppendUint32(order.AppendUint32(order.AppendUint32(data, m.Title), m.Text), m.Date)
		data = append(data, byte(m.unlisted), byte(m.unlisted>>8), byte(m.unlisted>>16))
	}
	return base64.StdEncoding.EncodeToString(data)
}

func unpackMarks(packed string) []mark {
	data, _ := base64.StdEncoding.DecodeString(packed) // what precedes any damage is still good
	marks, order := make([]mark, len(data)/markBytes), binary.LittleEndian
	for i := range marks {
		b := data[i*markBytes:]
		marks[i] = mark{
			key: order.Uint64(b),
			Identity: feed.Identity{
				GUID: order.Uint64(b[8:]), Link: order.Uint64(b[16:]),
				Title: order.Uint32(b[24:]), Text: order.Uint32(b[28:]), Date: order.Uint32(b[32:]),
			},
			unlisted: uint32(b[36]) | uint32(b[37])<<8 | uint32(b[38])<<16,
		}
	}
	return marks
}

// prune drops the marks that have been unlisted too long, or are too many.
func prune(marks []mark, now time.Time) []mark {
	oldest := dayNumber(now.Add(-forgetAfter))
	slices.SortStableFunc(marks, func(a, b mark) int { return cmp.Compare(b.unlisted-1, a.unlisted-1) }) // 0 wraps round to first
	kept := 0
	return slices.DeleteFunc(marks, func(m mark) bool {
		if m.unlisted == 0 {
			return false
		}
		kept++
		return m.unlisted < oldest || kept > maxUnlisted
	})
}

// A likeness is one way for an item to be one we have seen. It returns the
// fields that must agree, and false when the item lacks what it needs.
type likeness struct {
	fields func(feed.Identity) (feed.Identity, bool)
	// byGUID marks a likeness that trusts the guid, and so fails where items share one.
	byGUID bool
}

// likenesses go from strong to weak. Each needs two things to agree, or the only
// thing the item has: feeds reuse guids and links, and a repeat is better than a loss.
var likenesses = []likeness{
	// The date was edited.
	{fields: func(i feed.Identity) (feed.Identity, bool) {
		i.Date = 0
		return i, true
	}},
	// The text was edited.
	{fields: func(i feed.Identity) (feed.Identity, bool) {
		i.Text = 0
		return i, i.GUID != 0 || i.Link != 0
	}},
	// Anything was edited, under the same guid and link.
	{fields: func(i feed.Identity) (feed.Identity, bool) {
		return feed.Identity{GUID: i.GUID, Link: i.Link}, i.GUID != 0 || i.Link != 0
	}},
	// The link changed.
	{byGUID: true, fields: func(i feed.Identity) (feed.Identity, bool) {
		return feed.Identity{GUID: i.GUID, Title: i.Title}, i.GUID != 0
	}},
	// The guid changed.
	{fields: func(i feed.Identity) (feed.Identity, bool) {
		return feed.Identity{Link: i.Link, Title: i.Title, Date: cmp.Or(i.Date, i.Text)}, i.Link != 0 || i.Title != 0 && i.GUID != 0
	}},
	// A new title gave a new link.
	{byGUID: true, fields: func(i feed.Identity) (feed.Identity, bool) {
		return feed.Identity{GUID: i.GUID, Date: cmp.Or(i.Date, i.Text)}, i.GUID != 0
	}},
}

// match returns the index of each item's mark, or -1. Items are distinct, and no mark is given twice.
func match(items []feed.Identity, marks []mark) []int {
	matched, taken := make([]int, len(items)), make([]bool, len(marks))
	known := make([]feed.Identity, len(marks))
	exact := make(map[feed.Identity]int, len(marks))
	for i, m := range marks {
		known[i], exact[m.Identity] = m.Identity, i+1
	}
	left := 0
	for i, item := range items {
		if matched[i] = exact[item] - 1; matched[i] >= 0 {
			taken[matched[i]] = true
		} else {
			left++
		}
	}
	if left == 0 || len(items)-left == len(marks) {
		return matched
	}
	guidOf := func(i feed.Identity) (feed.Identity, bool) { return feed.Identity{GUID: i.GUID}, true }
	itemGUIDs, markGUIDs := soleHolders(items, guidOf), soleHolders(known, guidOf)
	for _, like := range likenesses {
		candidates := soleHolders(known, like.fields)
		for fields, i := range soleHolders(items, like.fields) {
			m, found := candidates[fields]
			guid := feed.Identity{GUID: fields.GUID}
			if found && i >= 0 && m >= 0 && matched[i] < 0 && !taken[m] && (!like.byGUID || itemGUIDs[guid] >= 0 && markGUIDs[guid] >= 0) {
				matched[i], taken[m] = m, true
			}
		}
	}
	return matched
}

// soleHolders maps each value of fields to the index of the one identity that has it, or to -1 if several do.
func soleHolders(identities []feed.Identity, fields func(feed.Identity) (feed.Identity, bool)) map[feed.Identity]int {
	holders := make(map[feed.Identity]int, len(identities))
	for i, identity := range identities {
		if value, usable := fields(identity); usable {
			if _, shared := holders[value]; shared {
				i = -1
			}
			holders[value] = i
		}
	}
	return holders
}
