// Package format1 reads the files that the first release kept in a workspace.
// It never writes.
package format1

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/files"
)

// The names of the files, in a workspace's state folder.
const (
	StateFile   = "state.json"
	BackupFile  = "state.json.bak"
	AcksFile    = "acks.txt"
	DigestsFile = "digests.json"
	ArchiveDir  = "archive"
)

// State is state.json.
type State struct {
	Version int                  `json:"version"`
	Feeds   map[string]*Cursor   `json:"feeds"` // by feed id
	Holds   map[string]time.Time `json:"holds"` // hosts that answered 429, and until when
	Batches []Batch              `json:"batches"`
}

// Cursor is all that was known of one feed.
type Cursor struct {
	URL        string        `json:"url"`
	Title      string        `json:"title"`
	MovedTo    string        `json:"moved_to"`
	Validators Validators    `json:"validators"`
	TTL        time.Duration `json:"ttl"`

	FirstTried   time.Time `json:"first_tried"`
	Changed      time.Time `json:"changed"`
	LastItem     time.Time `json:"last_item"`
	Unsubscribed time.Time `json:"unsubscribed"`

	Failure *Failure `json:"failure"`
	Missed  int      `json:"missed"`

	Queue     []Ref      `json:"queue"`
	Served    int        `json:"served"`
	Unprinted Counts     `json:"unprinted"`
	Seen      string     `json:"seen"` // see Marks
	Inherited *Inherited `json:"inherited"`
}

// Validators identify a version of a document.
type Validators struct {
	ETag         string `json:"etag"`
	LastModified string `json:"last_modified"`
	Sum          uint64 `json:"sum,string"`
}

// Failure is an unbroken run of failed polls.
type Failure struct {
	Cause   string    `json:"cause"`
	Since   time.Time `json:"since"`
	Last    time.Time `json:"last"`
	Count   int       `json:"count"`
	Gone    bool      `json:"gone"`
	RetryAt time.Time `json:"retry_at"`
}

// Inherited is the Python skill's cursor, for a feed that has not been read since.
type Inherited struct {
	LastPublished time.Time `json:"last_published"`
	Printed       []string  `json:"printed"`
}

// Ref names a queued item.
type Ref struct {
	ID string `json:"id"`
}

// Counts are items that were archived without being queued, of which the agent has not been told.
type Counts struct {
	Backlog  int `json:"backlog"`
	Filtered int `json:"filtered"`
}

// Batch is what one run printed. Once acknowledged, it has only its id and view.
type Batch struct {
	ID     string            `json:"id"`
	Items  []string          `json:"items"`
	Counts map[string]Counts `json:"counts"` // by feed id
	View   View              `json:"view"`
}

// View is how a batch was asked for.
type View struct {
	Feeds      []string `json:"feeds"`
	Brief      bool     `json:"brief"`
	MaxPerFeed int      `json:"max_per_feed"`
}

// ErrOtherFormat is the cause for a sound file that is not of format 1.
var ErrOtherFormat = errors.New("not format 1")

var errDamaged = errors.New("a cursor is damaged")

// DecodeState reads state.json, or its backup.
func DecodeState(data []byte) (*State, error) {
	state := &State{}
	// The version is filled in even if another format has changed the type of some other field.
	err := json.Unmarshal(prose.Decode(data), state)
	switch {
	case state.Version > 1 || (err == nil && state.Version != 1):
		return nil, ErrOtherFormat
	case err != nil:
		return nil, err
	case state.Feeds == nil:
		return nil, errDamaged
	}
	for _, cursor := range state.Feeds {
		if cursor == nil || len(cursor.Seen)%base64.StdEncoding.EncodedLen(markBytes) != 0 {
			return nil, errDamaged
		}
	}
	return state, nil
}

// ApplyAcks takes out of the queue the batches that the acks.txt in dir lists.
// An acknowledgement was written there, and reached state.json only with the next save.
func (s *State) ApplyAcks(dir string) error {
	acks, err := files.ReadIfExists(filepath.Join(dir, AcksFile))
	for id := range strings.FieldsSeq(string(acks)) {
		i := slices.IndexFunc(s.Batches, func(batch Batch) bool { return batch.ID == id })
		if i < 0 {
			continue
		}
		batch := s.Batches[i]
		s.Batches[i] = Batch{ID: id, View: batch.View}
		s.dequeue(batch)
	}
	return err
}

func (s *State) dequeue(batch Batch) {
	printed := make(map[string]bool, len(batch.Items))
	for _, id := range batch.Items {
		printed[id] = true
	}
	lastServed := 0
	for _, cursor := range s.Feeds {
		lastServed = max(lastServed, cursor.Served)
	}
	for feedID, cursor := range s.Feeds {
		waiting := len(cursor.Queue)
		cursor.Queue = slices.DeleteFunc(cursor.Queue, func(ref Ref) bool { return printed[ref.ID] })
		if len(cursor.Queue) < waiting {
			cursor.Served = lastServed + 1
		}
		told := batch.Counts[feedID]
		cursor.Unprinted.Backlog = max(0, cursor.Unprinted.Backlog-told.Backlog)
		cursor.Unprinted.Filtered = max(0, cursor.Unprinted.Filtered-told.Filtered)
	}
	for i := range s.Batches {
		other := &s.Batches[i]
		other.Items = slices.DeleteFunc(other.Items, func(id string) bool { return printed[id] })
		for feedID := range batch.Counts {
			delete(other.Counts, feedID)
		}
	}
}

// Mark is the memory of one seen item.
type Mark struct {
	Key, GUID, Link   uint64
	Title, Text, Date uint32
	Unlisted          uint32
}

// markBytes is the size of a packed mark: the fields of Mark in order, little-endian, with three bytes for the last.
const markBytes = 39

// Marks unpacks Seen. If that is damaged, it returns the marks that precede the damage.
func (c *Cursor) Marks() []Mark {
	data, _ := base64.StdEncoding.DecodeString(c.Seen)
	marks := make([]Mark, len(data)/markBytes)
	for i := range marks {
		packed := data[i*markBytes:]
		marks[i] = Mark{
			Key:      binary.LittleEndian.Uint64(packed),
			GUID:     binary.LittleEndian.Uint64(packed[8:]),
			Link:     binary.LittleEndian.Uint64(packed[16:]),
			Title:    binary.LittleEndian.Uint32(packed[24:]),
			Text:     binary.LittleEndian.Uint32(packed[28:]),
			Date:     binary.LittleEndian.Uint32(packed[32:]),
			Unlisted: uint32(packed[36]) | uint32(packed[37])<<8 | uint32(packed[38])<<16,
		}
	}
	return marks
}
