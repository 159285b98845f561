// Package upgrade moves a workspace of format 1 into the database. Later formats need only SQL, which is beside it.
// It also reads the cursors of the Python skill.
//
// The upgrade may be killed at any point, and goes on in a later run. No command works until it is done.
//
//  1. The handover copies state.json, notes what the archive holds, and writes a new state.json.
//     From then on the first release refuses the workspace, so the old files stay as they are.
//  2. What each feed has listed is imported, then the items, and last the batches and digests.
//     Each transaction also saves how far this has come.
//  3. The old files are removed.
package upgrade

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/files"
	"github.com/rss-ingest/rss-ingest/internal/source/secret"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/state/lists"
)

// stepTime is about how long one transaction takes.
const stepTime = 500 * time.Millisecond

// SecretsOf says what to hide in the items of a feed. The first release hid less.
type SecretsOf func(lists.Subscription) secret.Set

// migration is one run's part in the upgrade.
type migration struct {
	handover
	store     *state.Store
	secretsOf SecretsOf
	progress  progress // as of this run's last step

	// These are read from the state.json that was handed over.
	old     *oldState
	feedIDs []string
	queued  map[string]bool       // by item id
	acked   map[string]bool       // by batch id
	secrets map[string]secret.Set // of the feeds that have some, by id
}

// progress is saved in the database with the work that it counts. The release
// of format 2 saved the same, so an upgrade which that one began goes on here.
type progress struct {
	Stamp string `json:"stamp"` // of the handover that it belongs to
	Base  int64  `json:"base"`  // the old items are numbered from here

	Feeds int `json:"feeds"` // how many feeds have their marks
	// The lines that are left are those of the first Days days, and of the last of these only up to End.
	Days int   `json:"days"`
	End  int64 `json:"end"`

	HasRecords bool `json:"ready"`      // the batches and digests are imported
	HasQueue   bool `json:"queue_done"` // every queued item is imported, or counted as lost
}

const progressMemo state.Memo[progress] = "migration"

func (p progress) isDone() bool { return p.HasQueue && p.Days == 0 }

// Run upgrades a store that has files of format 1. If ctx ends first, the error says how far it has come.
func Run(ctx context.Context, store *state.Store, secretsOf SecretsOf) error {
	if !mayHaveFormat1(store) {
		return nil
	}
	m := &migration{store: store, secretsOf: secretsOf}
	err := store.Use(ctx, func(db *state.DB) error { return m.run(ctx, db) })
	if err != nil {
		return fmt.Errorf("upgrading %s: %w", store.Dir, err)
	}
	return nil
}

func (m *migration) run(ctx context.Context, db *state.DB) error {
	needed, err := m.handOver(ctx, db)
	if !needed {
		return err
	}
	for {
		err := db.Write(ctx, func(tx *state.Tx) error { return m.step(ctx, tx) })
		if err == nil && m.progress.isDone() {
			return db.Write(ctx, func(*state.Tx) error { return m.removeOldFiles() })
		}
		// The time may also have gone on waiting for another run that does the same work.
		if errors.Is(err, files.ErrLocked) || (err == nil && ctx.Err() != nil) {
			return m.tellProgress(db)
		}
		if err != nil {
			return err
		}
	}
}

func (m *migration) tellProgress(db *state.DB) error {
	if err := m.loadProgress(db); err != nil {
		return err
	}
	done := int64(0)
	if m.progress.Stamp != "" {
		left := m.bytesUpTo(max(m.progress.Days-1, 0)) + m.progress.End
		done = 100 - 100*left/max(m.bytesUpTo(len(m.Days)), 1)
	}
	return fmt.Errorf("%d%% is done, and nothing is lost; run the command again to go on", min(done, 99))
}

// bytesUpTo is the size of the first days' lines.
func (m *migration) bytesUpTo(days int) (size int64) {
	for _, day := range m.Days[:days] {
		size += day.Size
	}
	return size
}

// step always does some work, so that even a very short deadline lets the upgrade end.
func (m *migration) step(ctx context.Context, tx *state.Tx) error {
	ctx, cancel := context.WithTimeout(ctx, stepTime)
	defer cancel()
	// Another run may have come further.
	if err := m.loadProgress(tx.DB); err != nil {
		return err
	}
	if m.old == nil && !m.progress.isDone() {
		if err := m.readOldState(); err != nil {
			return err
		}
	}
	for !m.progress.isDone() {
		if err := m.advance(ctx, tx); err != nil {
			return err
		}
		if ctx.Err() != nil {
			break
		}
	}
	return progressMemo.Save(tx, m.progress)
}

// advance does the next small piece of the work.
func (m *migration) advance(ctx context.Context, tx *state.Tx) error {
	switch {
	case m.progress.Stamp == "":
		return m.reserveNumbers(tx)
	case m.progress.Feeds < len(m.feedIDs):
		return m.importNextFeed(tx)
	case m.progress.Days > 0:
		return m.importLines(ctx, tx)
	}
	return m.importRecords(tx)
}

func (m *migration) loadProgress(db *state.DB) (err error) {
	m.progress, err = progressMemo.Read(db)
	if m.progress.Stamp != m.Stamp {
		m.progress = progress{}
	}
	return err
}
