package state

import (
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/source/feed"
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
	MaxPerFeed int      `json:"max_per_feed,omitempty"`
	Triage     bool     `json:"triage,omitempty"`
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
		batch.ID, asJSON(batch.Positions), asJSON(batch.Notices), asJSON(batch.View))
	if err != nil {
		return err
	}
	return tx.exec(
		"DELETE FROM batches WHERE number <= (SELECT number FROM batches ORDER BY number DESC LIMIT 1 OFFSET ?)",
		maxBatches)
}

// Batch returns a kept batch, acknowledged or not.
func (db Queue) Batch(id string) (Batch, error) {
	id = strings.ToLower(id)
	found, err := collect(db.DB, scanBatch, "SELECT id, positions, notices, view FROM batches WHERE id = ?", id)
	if err == nil && len(found) == 0 {
		err = fmt.Errorf("%w %q", ErrNoBatch, id)
	}
	return first(found, err)
}

func scanBatch(rows *sql.Rows) (Batch, error) {
	var batch Batch
	var positions, notices, view string
	if err := rows.Scan(&batch.ID, &positions, &notices, &view); err != nil {
		return batch, err
	}
	err := errors.Join(fromJSON(positions, &batch.Positions), fromJSON(notices, &batch.Notices),
		fromJSON(view, &batch.View))
	return batch, err
}

// Settle takes a batch's news and notices out of the queue, and returns how many items left it.
// Doing so again changes nothing.
func (tx *Tx) Settle(batch Batch, outcome Outcome, now time.Time) (int, error) {
	err := tx.exec("DELETE FROM notices WHERE number IN (SELECT value FROM json_each(?))", asJSON(batch.Notices))
	if err != nil {
		return 0, err
	}
	positions := batch.Positions
	if outcome == OutcomePrinted {
		positions, err = tx.holdWanted(positions, now)
		if err != nil {
			return 0, err
		}
	}
	return tx.Dequeue(positions, outcome, now)
}
