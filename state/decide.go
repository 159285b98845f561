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
	Updated             // seen before, but with materially changed text and a later date: worth a line
	Edited              // seen before; its stored text is to be replaced without a line
)

type entry struct {
	feed.Identity
	Published time.Time
}

// Sighting is one polled document.
type Sighting struct {
	FeedID     string
	Items      []feed.Item
	Cut        bool // the document ended early, so what it lacks may still be listed
	Now        time.Time
	FirstSight time.Duration
	// Remembered is false when the feed's marks were lost with a damaged database.
	Remembered bool
	// Stored reads an item from the archive. It is called only for items whose hashes differ, and may be nil.
	Stored func(key uint64) (title, html string, found bool)

	entries []entry
}

// Decision gives each item of a sighting its fate and its lasting key.
type Decision struct {
	Fates []Fate
	Keys  []uint64
	Marks []Mark // all that is to be remembered from now on
}

// ChangedMaterially reports whether two plain texts differ by more than a typo fix.
func ChangedMaterially(oldText, newText string) bool { return oldText != newText }

// Decide is the rule for what is new. Identity alone says whether an item was
// seen. Dates only sort unseen items into news and history, at first sight and in a flood.
func Decide(cursor Cursor, marks []Mark, sighting Sighting) Decision {
	for i := range sighting.Items {
		sighting.entries = append(sighting.entries, entry{sighting.Items[i].Identity(), sighting.Items[i].Published})
	}
	decision := Decision{Fates: make([]Fate, len(sighting.entries)), Keys: make([]uint64, len(sighting.entries))}
	distinct, positions := withoutRepeats(sighting.entries, decision.Fates)
	noMarks := len(marks) == 0
	marks = slices.Clone(marks)
	matched := match(distinct, marks)
	if !sighting.Cut {
		for i := range marks {
			if marks[i].Unlisted == 0 {
				marks[i].Unlisted = dayNumber(sighting.Now)
			}
		}
	}
	keyOf := keyMaker(sighting.FeedID, distinct, marks)
	var unseen []int
	lastKnown := 0
	for i, identity := range distinct {
		if matched[i] < 0 {
			matched[i], marks = len(marks), append(marks, Mark{Key: keyOf(identity)})
			unseen = append(unseen, positions[i])
		} else {
			lastKnown = positions[i]
		}
		m := &marks[matched[i]]
		m.Identity, m.Unlisted = identity, 0
		decision.Keys[positions[i]] = m.Key
	}
	// First sight stays open for what lies beyond the known items of a cut document, and for a flood after an empty one.
	news, history := unseen, []int(nil)
	if cursor.Changed.IsZero() || noMarks && len(unseen) > floodSize {
		split, _ := slices.BinarySearch(unseen, lastKnown)
		news, history = unseen[:split], unseen[split:]
	}
	decision.judgeNews(cursor, sighting, news)
	decision.judgeFirstSight(cursor, sighting, history, len(distinct)-len(unseen))
	decision.Marks = prune(marks, sighting.Now)
	return decision
}

// withoutRepeats drops an entry that is listed again: exactly or, under its guid, with another date or text.
func withoutRepeats(entries []entry, fates []Fate) (distinct []feed.Identity, positions []int) {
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
func keyMaker(feedID string, items []feed.Identity, marks []Mark) func(feed.Identity) uint64 {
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
			for _, entry := range sighting.entries {
				if printedBefore(entry.Identity) && entry.Published.After(last) && entry.Published.Before(sighting.Now) {
					last = entry.Published
				}
			}
		}
		cutoff = cmp.Or(last, cutoff)
		undatedLeft = len(unseen)
		if len(inherited.Printed) >= pythonMemory { // what lies below the printed ones has dropped out of its memory
			undatedLeft = max(undatedAtFirstSight, slices.IndexFunc(unseen, func(i int) bool { return printedBefore(sighting.entries[i].Identity) }))
		}
	}
	for _, i := range unseen {
		switch entry := sighting.entries[i]; {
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
		if published := sighting.entries[i].Published; !published.IsZero() && cmp.Or(cursor.Changed, cursor.FirstTried).Sub(published) > floodAge {
			history = append(history, i)
		}
	}
	if len(history) > floodSize {
		for _, i := range history {
			d.Fates[i] = Backlog
		}
	}
}
