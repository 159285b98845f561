package upgrade

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/state/novelty"
)

// The files of format 1, in a workspace's state folder.
const (
	stateFile   = "state.json"
	backupFile  = "state.json.bak"
	acksFile    = "acks.txt" // the batches that were acknowledged since state.json was saved
	digestsFile = "digests.json"
	archiveDir  = "archive"
)

// oldState is state.json.
type oldState struct {
	Version int                   `json:"version"`
	Feeds   map[string]*oldCursor `json:"feeds"` // by feed id
	Holds   map[string]time.Time  `json:"holds"` // hosts that answered 429, and until when
	Batches []oldBatch            `json:"batches"`
}

// oldCursor is all that was known of one feed. The fields that a cursor still has have kept their names.
type oldCursor struct {
	state.Cursor
	Queue []struct {
		ID string `json:"id"`
	} `json:"queue"`
	Served    int                      `json:"served"`
	Unprinted map[state.NoticeKind]int `json:"unprinted"`
	Seen      string                   `json:"seen"` // see marks
}

// oldBatch is what one run printed. Once acknowledged, it has only its id and view.
type oldBatch struct {
	ID     string                              `json:"id"`
	Items  []string                            `json:"items"`
	Counts map[string]map[state.NoticeKind]int `json:"counts"` // by feed id
	View   state.View                          `json:"view"`
}

// oldDigest is an entry of digests.json. It gives a moment as the length that each day's file of lines had then.
type oldDigest struct {
	state.DigestDay
	From map[string]int64 `json:"from"`
	To   map[string]int64 `json:"to"`
}

var (
	errOtherFormat = errors.New("not format 1")
	errDamaged     = errors.New("a cursor is damaged")
)

// decodeState reads state.json, or its backup.
func decodeState(data []byte) (*oldState, error) {
	old := &oldState{}
	// The version is filled in even if another format has changed the type of some other field.
	err := json.Unmarshal(prose.Decode(data), old)
	switch {
	case old.Version > 1 || (err == nil && old.Version != 1):
		return nil, errOtherFormat
	case err != nil:
		return nil, err
	case old.Feeds == nil:
		return nil, errDamaged
	}
	for _, cursor := range old.Feeds {
		if cursor == nil || len(cursor.Seen)%base64.StdEncoding.EncodedLen(markBytes) != 0 {
			return nil, errDamaged
		}
	}
	return old, nil
}

// revision counts all that the first release stored of a feed as one document.
func (c *oldCursor) revision() int {
	if c.Changed.IsZero() && c.Seen == "" {
		return 0
	}
	return 1
}

// markBytes is the size of a packed mark: its fields in order, little-endian, with three bytes for the last.
const markBytes = 39

// marks unpacks Seen. If that is damaged, it returns the marks that precede the damage.
func (c *oldCursor) marks() []novelty.Mark {
	data, _ := base64.StdEncoding.DecodeString(c.Seen)
	marks := make([]novelty.Mark, len(data)/markBytes)
	for i := range marks {
		var padded [markBytes + 1]byte
		copy(padded[:markBytes], data[i*markBytes:])
		_, _ = binary.Decode(padded[:], binary.LittleEndian, &marks[i])
	}
	return marks
}
