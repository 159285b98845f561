package state

import (
	"encoding/binary"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/rss-ingest/rss-ingest/internal/feed"
)

const (
	// undatedAtFirstSight is how many undated items of a new feed are printed.
	undatedAtFirstSight = 3
	// More than floodSize unseen items, each floodAge older than the feed's last change, are its history and not news.
	floodSize = 20
	floodAge  = 30 * 24 * time.Hour
)

// Fate is what becomes of an item of a polled document.
type Fate int

// The fates.
const (
	Known   Fate = iota // seen on an earlier poll
	Repeat              // listed earlier in the same document
	New                 // to be printed
	Old                 // from before the feed was first tried
	Backlog             // not printed, but counted in the output
)

// Entry is what the rule needs to know of an item.
type Entry struct {
	feed.Identity
	Published time.Time
}

// Sighting is one polled document.
type Sighting struct {
	FeedID     string
	Entries    []Entry
	Cut        bool // the document ended early, so what it lacks may still be listed
	Now        time.Time
	FirstSight time.Duration
}

// Decision gives each entry of a sighting its fate and its lasting key.
type Decision struct {
	Fates []Fate
	Keys  []uint64
	Seen  string // the cursor's next Seen
}

// Decide is the rule for what is new. Identity alone says whether an item was
// seen. Dates only sort unseen items into news and history, at first sight and in a flood.
func Decide(cursor Cursor, sighting Sighting) Decision {
	decision := Decision{Fates: make([]Fate, len(sighting.Entries)), Keys: make([]uint64, len(sighting.Entries))}
	distinct, positions := withoutRepeats(sighting.Entries, decision.Fates)
	marks := unpackMarks(cursor.Seen)
	matched := match(distinct, marks)
	if !sighting.Cut {
		for i := range marks {
			if marks[i].unlisted == 0 {
				marks[i].unlisted = dayNumber(sighting.Now)
			}
		}
	}
	keyOf := keyMaker(sighting.FeedID, distinct, marks)
	var unseen []int
	for i, identity := range distinct {
		if matched[i] < 0 {
			matched[i], marks = len(marks), append(marks, mark{key: keyOf(identity)})
			unseen = append(unseen, positions[i])
		}
		m := &marks[matched[i]]
		m.Identity, m.unlisted = identity, 0
		decision.Keys[positions[i]] = m.key
	}
	if cursor.Changed.IsZero() {
		decision.judgeFirstSight(cursor, sighting, unseen)
	} else {
		decision.judgeFlood(cursor, sighting, unseen)
	}
	decision.Seen = packMarks(prune(marks, sighting.Now))
	return decision
}

func withoutRepeats(entries []Entry, fates []Fate) (distinct []feed.Identity, positions []int) {
	listed := make(map[feed.Identity]bool, len(entries))
	distinct, positions = make([]feed.Identity, 0, len(entries)), make([]int, 0, len(entries))
	for i, entry := range entries {
		if listed[entry.Identity] {
			fates[i] = Repeat
			continue
		}
		listed[entry.Identity] = true
		distinct, positions = append(distinct, entry.Identity), append(positions, i)
	}
	return distinct, positions
}

// keyMaker derives keys from guid and link where those tell the item apart, so
// that a backfill, which remembers nothing, gives an edited item the same id.
func keyMaker(feedID string, items []feed.Identity, marks []mark) func(feed.Identity) uint64 {
	uses := make(map[[2]uint64]int, len(items))
	for _, item := range items {
		uses[[2]uint64{item.GUID, item.Link}]++
	}
	for _, m := range marks {
		uses[[2]uint64{m.GUID, m.Link}]++
	}
	return func(item feed.Identity) uint64 {
		order := binary.LittleEndian
		data := order.AppendUint64(order.AppendUint64([]byte(feedID), item.GUID), item.Link)
		if uses[[2]uint64{item.GUID, item.Link}] > 1 || item.GUID == 0 && item.Link == 0 {
			data = order.AppendUint32(order.AppendUint32(order.AppendUint32(data, item.Title), item.Text), item.Date)
		}
		return xxhash.Sum64(data)
	}
}

func (d Decision) judgeFirstSight(cursor Cursor, sighting Sighting, unseen []int) {
	cutoff := sighting.Now
	if !cursor.FirstTried.IsZero() {
		cutoff = cursor.FirstTried
	}
	cutoff = cutoff.Add(-sighting.FirstSight)
	undatedLeft := undatedAtFirstSight
	printedBefore := func(feed.Identity) bool { return false }
	if inherited := cursor.Inherited; inherited != nil {
		printedBefore = inherited.printedBefore(cursor.URL)
		// A post dated next year pushed that cursor ahead of everything real.
		if last := inherited.LastPublished; !last.IsZero() && last.Before(sighting.Now) {
			cutoff = last
		}
		undatedLeft = len(unseen)
		if len(inherited.Printed) >= pythonMemory { // what lies below the printed ones has dropped out of its memory
			undatedLeft = max(undatedAtFirstSight, slices.IndexFunc(unseen, func(i int) bool { return printedBefore(sighting.Entries[i].Identity) }))
		}
	}
	for _, i := range unseen {
		switch entry := sighting.Entries[i]; {
		case printedBefore(entry.Identity):
			d.Fates[i] = Old
			undatedLeft--
		case entry.Published.IsZero() && undatedLeft > 0:
			d.Fates[i] = New
			undatedLeft--
		case entry.Published.IsZero():
			d.Fates[i] = Backlog
		case entry.Published.Before(cutoff):
			d.Fates[i] = Old
		default:
			d.Fates[i] = New
		}
	}
}

func (d Decision) judgeFlood(cursor Cursor, sighting Sighting, unseen []int) {
	var history []int
	for _, i := range unseen {
		d.Fates[i] = New
		if published := sighting.Entries[i].Published; !published.IsZero() && cursor.Changed.Sub(published) > floodAge {
			history = append(history, i)
		}
	}
	if len(history) > floodSize {
		for _, i := range history {
			d.Fates[i] = Backlog
		}
	}
}
