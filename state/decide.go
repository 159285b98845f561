package state

import (
	"cmp"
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
	lastKnown := 0
	for i, identity := range distinct {
		if matched[i] < 0 {
			matched[i], marks = len(marks), append(marks, mark{key: keyOf(identity)})
			unseen = append(unseen, positions[i])
		} else {
			lastKnown = positions[i]
		}
		m := &marks[matched[i]]
		m.Identity, m.unlisted = identity, 0
		decision.Keys[positions[i]] = m.key
	}
	// First sight stays open for what lies beyond the known items of a cut document, and for a flood after an empty one.
	news, history := unseen, []int(nil)
	if cursor.Changed.IsZero() || cursor.Seen == "" && len(unseen) > floodSize {
		split, _ := slices.BinarySearch(unseen, lastKnown)
		news, history = unseen[:split], unseen[split:]
	}
	decision.judgeNews(cursor, sighting, news)
	decision.judgeFirstSight(cursor, sighting, history, len(distinct)-len(unseen))
	decision.Seen = packMarks(prune(marks, sighting.Now))
	return decision
}

// withoutRepeats drops an entry that is listed again: exactly or, under its guid, with another date or text.
func withoutRepeats(entries []Entry, fates []Fate) (distinct []feed.Identity, positions []int) {
	listed := make(map[feed.Identity]bool, 2*len(entries))
	distinct, positions = make([]feed.Identity, 0, len(entries)), make([]int, 0, len(entries))
	for i, entry := range entries {
		anyDate, anyText := entry.Identity, entry.Identity
		if entry.GUID != 0 && entry.Date != 0 {
			anyDate.Date, anyText.Text = 0, 0
		}
		if listed[anyDate] || listed[anyText] {
			fates[i] = Repeat
			continue
		}
		listed[anyDate], listed[anyText] = true, true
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

func (d Decision) judgeFirstSight(cursor Cursor, sighting Sighting, unseen []int, known int) {
	cutoff := sighting.Now
	if !cursor.FirstTried.IsZero() {
		cutoff = cursor.FirstTried
	}
	cutoff = cutoff.Add(-sighting.FirstSight)
	undatedLeft := undatedAtFirstSight - known
	printedBefore := func(feed.Identity) bool { return false }
	if inherited := cursor.Inherited; inherited != nil {
		printedBefore = inherited.printedBefore(cursor.URL)
		last := inherited.LastPublished
		if last.After(sighting.Now) { // a post dated next year pushed that cursor ahead of everything real
			last = time.Time{}
			for _, entry := range sighting.Entries {
				if printedBefore(entry.Identity) && entry.Published.After(last) && entry.Published.Before(sighting.Now) {
					last = entry.Published
				}
			}
		}
		cutoff = cmp.Or(last, cutoff)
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

func (d Decision) judgeNews(cursor Cursor, sighting Sighting, unseen []int) {
	var history []int
	for _, i := range unseen {
		d.Fates[i] = New
		if published := sighting.Entries[i].Published; !published.IsZero() && cmp.Or(cursor.Changed, cursor.FirstTried).Sub(published) > floodAge {
			history = append(history, i)
		}
	}
	if len(history) > floodSize {
		for _, i := range history {
			d.Fates[i] = Backlog
		}
	}
}
