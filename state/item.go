package state

import "time"

// Status says why an item is in the archive.
type Status string

// Only items that were queued reach a daily digest.
const (
	Queued     Status = "new"
	Skipped    Status = "backlog"
	Filtered   Status = "filtered"
	Backfilled Status = "backfill"
)

// Item is one line of the archive. Key, ID and Status come first, where scans look for them.
type Item struct {
	Key       string    `json:"key"`
	ID        string    `json:"id"`
	Status    Status    `json:"status"`
	Arrived   time.Time `json:"arrived"`
	Feed      string    `json:"feed"`
	FeedName  string    `json:"feed_name"`
	Title     string    `json:"title,omitempty"`
	Link      string    `json:"link,omitempty"`
	Published time.Time `json:"published,omitzero"`
	Author    string    `json:"author,omitempty"`
	Enclosure string    `json:"enclosure,omitempty"`
	Comments  string    `json:"comments,omitempty"`
	Content   Span      `json:"content"`
	TextSum   uint64    `json:"text_sum,omitempty,string"`
	First     *Pointer  `json:"first,omitempty"` // an earlier copy of the same story

	Day    string `json:"-"`
	Offset int64  `json:"-"`
	end    int64
}

// Span is the offset and length of a body in its day's content file.
type Span [2]int64

// Pointer names another item well enough to be printed without reading it.
type Pointer struct {
	ID   string `json:"id"`
	Feed string `json:"feed"`
	Link string `json:"link,omitempty"`
}

// Ref returns the queue's view of the item.
func (item *Item) Ref() Ref {
	ref := Ref{ID: item.ID, Day: item.Day, Offset: item.Offset}
	if !item.Published.IsZero() {
		ref.Published = item.Published.Unix()
	}
	if item.First != nil {
		ref.Story = item.First.ID
	}
	return ref
}

// When is the publish time, else the time we first saw the item.
func (item *Item) When() time.Time {
	if item.Published.IsZero() {
		return item.Arrived
	}
	return item.Published
}
