package state

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/feed"
	"github.com/rss-ingest/rss-ingest/internal/web"
)

// Version is the format of state.json that this release writes.
const Version = 1

// maxBatches is how many printed batches can still be acknowledged.
const maxBatches = 100

// State is state.json.
type State struct {
	Version int                  `json:"version"`
	Feeds   map[string]*Cursor   `json:"feeds"`           // by feed id
	Holds   map[string]time.Time `json:"holds,omitempty"` // hosts that answered 429, and until when
	Batches []Batch              `json:"batches,omitempty"`
}

// Cursor is all that we know of one feed.
type Cursor struct {
	URL        string         `json:"url"` // bare, for people who read the file
	Title      string         `json:"title,omitempty"`
	MovedTo    string         `json:"moved_to,omitempty"`
	Validators web.Validators `json:"validators,omitzero"`
	TTL        time.Duration  `json:"ttl,omitempty"`

	FirstTried   time.Time `json:"first_tried,omitzero"`
	Changed      time.Time `json:"changed,omitzero"` // when a whole document was last read
	LastItem     time.Time `json:"last_item,omitzero"`
	Unsubscribed time.Time `json:"unsubscribed,omitzero"`

	Failure *Failure `json:"failure,omitempty"`
	Missed  Missed   `json:"missed,omitempty"`

	Queue     []Ref      `json:"queue,omitempty"`  // oldest first
	Served    int        `json:"served,omitempty"` // higher for a feed that was dequeued from later
	Unprinted Counts     `json:"unprinted,omitzero"`
	Seen      string     `json:"seen,omitempty"` // packed, and unpacked only when the feed changes
	Inherited *Inherited `json:"inherited,omitempty"`
}

// Failure is an unbroken run of failed polls.
type Failure struct {
	Cause   string    `json:"cause"`
	Since   time.Time `json:"since"`
	Last    time.Time `json:"last"`
	Count   int       `json:"count"`
	Gone    bool      `json:"gone,omitempty"`
	RetryAt time.Time `json:"retry_at,omitzero"`
}

// Missed says how the last run's deadline cut a feed short. Higher goes first next time.
type Missed int

// A feed that hung must not again keep the others of its host from starting.
const (
	Unfinished Missed = iota + 1
	NotStarted
)

// Counts are items that were archived without being queued, of which the agent has not yet been told.
type Counts struct {
	Backlog  int `json:"backlog,omitempty"`
	Filtered int `json:"filtered,omitempty"`
}

// Ref points at an item's line in the archive, with what is needed to order it unread.
type Ref struct {
	ID        string `json:"id"`
	Day       string `json:"day"`
	Offset    int64  `json:"at"`
	Published int64  `json:"date,omitempty"`  // Unix seconds; 0 for none
	Story     string `json:"story,omitempty"` // the id of an earlier copy
}

// SortRefs orders items oldest first, with the undated last.
func SortRefs(refs []Ref) {
	rank := func(ref Ref) int64 { return cmp.Or(ref.Published, 1<<62) }
	slices.SortStableFunc(refs, func(a, b Ref) int { return cmp.Compare(rank(a), rank(b)) })
}

// Batch is what one run printed.
type Batch struct {
	ID     string            `json:"id"`
	Items  []string          `json:"items,omitempty"`
	Counts map[string]Counts `json:"counts,omitempty"`
	View   View              `json:"view,omitzero"`
}

// View is how a batch was asked for, so that its ack can name the command for the next one.
type View struct {
	Feeds      []string `json:"feeds,omitempty"`
	Brief      bool     `json:"brief,omitempty"`
	MaxPerFeed int      `json:"max_per_feed,omitempty"`
}

// Cursor returns a feed's cursor, which it adds if need be.
func (s *State) Cursor(feedID string) *Cursor {
	if s.Feeds[feedID] == nil {
		s.Feeds[feedID] = &Cursor{}
	}
	return s.Feeds[feedID]
}

// Queued counts the items that wait.
func (s *State) Queued() int {
	count := 0
	for _, cursor := range s.Feeds {
		count += len(cursor.Queue)
	}
	return count
}

// Enqueue adds archived items to their feeds' queues.
func (s *State) Enqueue(items []*Item) {
	waiting, grown := map[string]bool{}, map[*Cursor]bool{}
	for _, item := range items {
		cursor := s.Cursor(item.Feed)
		if !grown[cursor] {
			for _, ref := range cursor.Queue {
				waiting[ref.ID] = true
			}
		}
		if grown[cursor] = true; !waiting[item.ID] {
			cursor.Queue = append(cursor.Queue, item.Ref())
		}
	}
	for cursor := range grown {
		SortRefs(cursor.Queue)
	}
}

// Keep remembers a printed batch until it is acknowledged, and returns its id.
// The id depends on the items alone, so printing them again gives the same one.
func (s *State) Keep(batch Batch) string {
	key := uint64(0)
	for _, id := range slices.Sorted(slices.Values(batch.Items)) {
		key = feed.Sum(strconv.FormatUint(key, 16) + id)
	}
	batch.ID = KeyText(key)[:shortID]
	s.Batches = append(slices.DeleteFunc(s.Batches, func(old Batch) bool { return old.ID == batch.ID }), batch)
	s.Batches = s.Batches[max(0, len(s.Batches)-maxBatches):]
	return batch.ID
}

func (s *State) ack(id string) (removed int, view View, known bool) {
	i := slices.IndexFunc(s.Batches, func(batch Batch) bool { return batch.ID == id })
	if i < 0 {
		return 0, view, false
	}
	batch := s.Batches[i]
	s.Batches[i] = Batch{ID: id, View: batch.View}
	return s.Dequeue(batch), batch.View, true
}

// Dequeue removes a batch's items and counts, and returns how many items there were.
func (s *State) Dequeue(batch Batch) int {
	printed := make(map[string]bool, len(batch.Items))
	for _, id := range batch.Items {
		printed[id] = true
	}
	before, latest := s.Queued(), 0
	for _, cursor := range s.Feeds {
		latest = max(latest, cursor.Served)
	}
	for feedID, cursor := range s.Feeds {
		length := len(cursor.Queue)
		if cursor.Queue = slices.DeleteFunc(cursor.Queue, func(ref Ref) bool { return printed[ref.ID] }); len(cursor.Queue) < length {
			cursor.Served = latest + 1
		}
		cursor.Unprinted.Backlog = max(0, cursor.Unprinted.Backlog-batch.Counts[feedID].Backlog)
		cursor.Unprinted.Filtered = max(0, cursor.Unprinted.Filtered-batch.Counts[feedID].Filtered)
	}
	for i := range s.Batches {
		other := &s.Batches[i]
		other.Items = slices.DeleteFunc(other.Items, func(id string) bool { return printed[id] })
		for feedID := range batch.Counts {
			delete(other.Counts, feedID)
		}
	}
	return before - s.Queued()
}

// Tidy forgets lapsed holds, and the cursors of feeds that have long been out of feeds.txt.
func (s *State) Tidy(list *FeedList, now time.Time) {
	for host, until := range s.Holds {
		if !until.After(now) {
			delete(s.Holds, host)
		}
	}
	for id, cursor := range s.Feeds {
		switch {
		case list.Has(id):
			cursor.Unsubscribed = time.Time{}
		case cursor.Unsubscribed.IsZero():
			cursor.Unsubscribed = now
		case now.Sub(cursor.Unsubscribed) > forgetAfter && len(cursor.Queue) == 0:
			delete(s.Feeds, id)
		}
	}
}
