// Package novelty is the rule for what is new: which items of a polled document were seen before,
// which have changed, and which are news. It is pure. Package state stores what it decides.
package novelty

import (
	"encoding/binary"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/rss-ingest/rss-ingest/internal/source/feed"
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
	Edited              // seen before; its stored text is to be replaced, and its date shows no news
)

// Past is what is known of a feed's earlier polls.
type Past struct {
	FeedURL    string
	FirstTried time.Time
	Changed    time.Time // when a whole document was last read
	Inherited  *Inherited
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
	// Stored reads an item from the archive. It is asked about an item whose hashes
	// changed, and about the key of an unseen one. It returns nil for an item that is not there,
	// and may itself be nil if nothing is archived.
	Stored func(key uint64) *StoredItem

	identities []feed.Identity // of Items, once they are worked out
}

// Identities returns the identity of each of Items.
func (s *Sighting) Identities() []feed.Identity {
	if s.identities == nil {
		s.identities = make([]feed.Identity, len(s.Items))
		for i := range s.Items {
			s.identities[i] = s.Items[i].Identity()
		}
	}
	return s.identities
}

// Version is what an item says at one time.
type Version struct{ Title, HTML string }

// StoredItem is an item as the archive has it.
type StoredItem struct {
	Version
	Cited bool // a page rests on it
}

// Decision gives each item of a sighting its fate and its lasting key.
type Decision struct {
	Fates []Fate
	Keys  []uint64 // 0 for a Repeat
	Marks []Mark   // the marks that Decide was given, as they are now, and those of the unseen items
	// Activity is when the feed is known to have changed before this. Marks age by it, and not by the clock alone.
	Activity time.Time
}

// entry is one of the distinct items of a document, and what has been decided about it.
type entry struct {
	feed.Identity
	item     *feed.Item
	position int // in the document
	mark     int // the index of its mark, or noMark
	fate     Fate
	wording  *wording // read only when hashes cannot decide
}

const noMark = -1

// Decide is the rule for what is new. Identity says whether an item was seen, and its
// text whether it changed. Dates sort unseen items into news and history, and updates
// from edits. Decide does not change its arguments.
func Decide(past Past, marks []Mark, sighting Sighting) Decision {
	entries := distinctEntries(sighting.Items, sighting.Identities())
	match(entries, marks, &sighting)
	activity := lastActivity(past, marks, sighting.Now)
	judgeUnseen(entries, past, sighting, activity, len(marks) > 0)

	decision := Decision{
		Fates: slices.Repeat([]Fate{Repeat}, len(sighting.Items)),
		Keys:  make([]uint64, len(sighting.Items)),
	}
	next := withNoneListed(marks, entries, sighting)
	keys := newKeyMaker(&sighting, entries, marks)
	for _, e := range entries {
		mark := Mark{Identity: e.Identity}
		if e.mark == noMark {
			mark.Key = keys.newKey(e)
			next = append(next, mark)
		} else {
			mark.Key = marks[e.mark].Key
			if e.fate == Edited && mark.Date != 0 {
				// A cache may serve an older copy once. The return of the newer one is no second update.
				mark.Date = max(mark.Date, marks[e.mark].Date)
			}
			next[e.mark] = mark
		}
		decision.Fates[e.position] = e.fate
		decision.Keys[e.position] = mark.Key
	}
	decision.Marks = next
	decision.Activity = activity
	return decision
}

// withNoneListed returns a copy of marks in which the feed has dropped each item. The caller lists again those
// that the document has. What a cut document lacks may still be listed, unless another item has its guid and link.
func withNoneListed(marks []Mark, entries []*entry, sighting Sighting) []Mark {
	inUse := map[address]bool{}
	if sighting.Cut {
		for _, e := range entries {
			inUse[addressOf(e.Identity)] = e.GUID != 0
		}
	}
	next := make([]Mark, len(marks), len(marks)+len(entries))
	for i, mark := range marks {
		if mark.isListed() && (!sighting.Cut || inUse[addressOf(mark.Identity)]) {
			mark.Unlisted = DayNumber(sighting.Now)
		}
		next[i] = mark
	}
	return next
}

// distinctEntries leaves out an item that is listed again: exactly or, under its guid, with another date or text.
func distinctEntries(items []feed.Item, identities []feed.Identity) []*entry {
	listed := make(map[feed.Identity]bool, 2*len(items))
	entries := make([]*entry, 0, len(items))
	for i, identity := range identities {
		anyDate, anyText := identity, identity
		if identity.GUID != 0 && identity.Date != 0 {
			anyDate.Date = 0
			anyText.Text = 0
		}
		if listed[anyDate] || listed[anyText] {
			continue
		}
		listed[anyDate] = true
		listed[anyText] = true
		entries = append(entries, &entry{Identity: identity, item: &items[i], position: i, mark: noMark})
	}
	return entries
}

// address is the guid and link of an item, which ought to be its own.
type address struct{ guid, link uint64 }

func addressOf(identity feed.Identity) address {
	return address{guid: identity.GUID, link: identity.Link}
}

// keyMaker gives unseen items their keys. A key comes from the guid and link where
// those tell the item apart, so that a backfill, which leaves no marks, and a later
// poll give an edited item the same id. Otherwise its content counts too.
type keyMaker struct {
	sighting *Sighting
	holders  map[address]int // how many entries and marks have each address
	taken    map[uint64]bool
}

func newKeyMaker(sighting *Sighting, entries []*entry, marks []Mark) *keyMaker {
	k := &keyMaker{sighting: sighting, holders: map[address]int{}, taken: map[uint64]bool{}}
	for _, e := range entries {
		k.holders[addressOf(e.Identity)]++
	}
	for _, mark := range marks {
		k.holders[addressOf(mark.Identity)]++
		k.taken[mark.Key] = true
	}
	return k
}

func (k *keyMaker) newKey(e *entry) uint64 {
	data := []byte(k.sighting.FeedID)
	data = binary.LittleEndian.AppendUint64(data, e.GUID)
	data = binary.LittleEndian.AppendUint64(data, e.Link)
	if !k.ownsAddress(e, xxhash.Sum64(data)) {
		data = binary.LittleEndian.AppendUint32(data, e.Title)
		data = binary.LittleEndian.AppendUint32(data, e.Text)
		data = binary.LittleEndian.AppendUint32(data, e.Date)
	}
	// An item keeps its key through edits, so it may hold the one that its earlier form gives.
	for k.taken[xxhash.Sum64(data)] {
		data = append(data, 0)
	}
	key := xxhash.Sum64(data)
	k.taken[key] = true
	return key
}

// ownsAddress reports whether no other item is known under an entry's guid and link, which give key.
func (k *keyMaker) ownsAddress(e *entry, key uint64) bool {
	own := addressOf(e.Identity)
	if own == (address{}) || k.holders[own] > 1 || k.taken[key] {
		return false
	}
	// The archive may hold an item that has no mark: it was backfilled, or forgotten.
	stored := k.sighting.storedWording(key)
	return stored == nil || compareWordings(stored, e.read(), circumstances{hasLink: e.Link != 0}) != New
}
