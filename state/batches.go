package state

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/source/feed"
	"github.com/rss-ingest/rss-ingest/internal/sqlitefile"
	"github.com/rss-ingest/rss-ingest/state/ids"
)

// maxBatches is how many printed batches can still be acknowledged.
const maxBatches = 100

// ErrNoBatch is the cause for an id that no kept batch has.
var ErrNoBatch = errors.New("no batch")

// Batch is what one run printed.
type Batch struct {
	ID        string
	Positions []int64 // of news
	Notices   []int64 // their numbers
	View      View
}

// View is how a batch was asked for, so that its acknowledgement can name the command for the next one.
type View struct {
	Feeds      []string `json:"feeds,omitempty"`
	Brief      bool     `json:"brief,omitempty"`
	MaxPerFeed int      `json:"max_per_feed,omitempty"` // beats the setting
	Triage     bool     `json:"triage,omitempty"`       // as stories, and not as items
}

// NewBatch returns a batch whose id depends on its news alone, so that printing that again gives the same id.
func NewBatch(news []News, notices []Notice, view View) Batch {
	batch := Batch{View: view}
	var parts []string
	for _, piece := range news {
		batch.Positions = append(batch.Positions, piece.Position)
		parts = append(parts, fmt.Sprint(piece.Item.ID, piece.Position))
	}
	for _, notice := range notices {
		batch.Notices = append(batch.Notices, notice.Number)
	}
	slices.Sort(parts)
	batch.ID = ids.Text(feed.Sum(strings.Join(parts, " ")))[:ids.Short]
	return batch
}

// KeepBatch remembers a printed batch, so that it can be acknowledged.
func (tx *Tx) KeepBatch(batch Batch) error {
	err := tx.exec("INSERT OR REPLACE INTO batches (id, positions, notices, view) VALUES (?, ?, ?, ?)",
		batch.ID, batch.Positions, batch.Notices, batch.View)
	if err != nil {
		return err
	}
	return tx.exec(
		"DELETE FROM batches WHERE number <= (SELECT number FROM batches ORDER BY number DESC LIMIT 1 OFFSET ?)",
		maxBatches)
}

// Batch returns a kept batch, acknowledged or not.
func (q Queue) Batch(id string) (Batch, error) {
	id = strings.ToLower(id)
	found, err := rows[Batch](q.db, "SELECT id, positions, notices, view FROM batches WHERE id = ?", id)
	if err == nil && len(found) == 0 {
		err = fmt.Errorf("%w %q", ErrNoBatch, id)
	}
	return sqlitefile.First(found, err)
}

// AllAckedApartFrom reports whether every one of the items was acknowledged, and none waits again or is in
// the batch. Another run, such as an ingest, may have acknowledged an item while its batch was being read.
func (q Queue) AllAckedApartFrom(batch Batch, items []*Item) (bool, error) {
	return value[bool](q.db, `
		SELECT NOT EXISTS (
			SELECT 1 FROM json_each(?) AS given
			WHERE NOT EXISTS (SELECT 1 FROM news INDEXED BY news_by_item WHERE item = given.value AND outcome = 'acked')
			OR EXISTS (
				SELECT 1 FROM news INDEXED BY news_by_item
				WHERE item = given.value AND (outcome = 'waiting' OR position`+inList+`)))`,
		numbersOf(items), batch.Positions)
}

// Settle takes a batch's news and notices out of the queue, and returns how many items left it.
// Doing so again changes nothing.
func (tx *Tx) Settle(batch Batch, outcome Outcome, now time.Time) (int, error) {
	if err := tx.exec("DELETE FROM notices WHERE number"+inList, batch.Notices); err != nil {
		return 0, err
	}
	return tx.Dequeue(batch.Positions, outcome, now)
}
