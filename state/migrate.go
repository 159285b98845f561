package state

import (
	"context"
	"errors"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/source/secret"
	"github.com/rss-ingest/rss-ingest/state/upgrade/format1"
)

// The migration from format 1 has four parts. Each may be killed at any point and goes on in a later run.
//
//  1. The handover copies state.json, notes what the archive holds, and writes a state.json of
//     format 2. From then on the first release refuses the workspace, so the old files stay as they are.
//  2. The essentials are what was seen, the batches and the digests. No command runs without them.
//  3. The queue follows, and then the rest of the archive, newest first. Each command gives these a
//     slice of its time. An item that is asked for by id or key is fetched ahead of its turn.
//  4. The old files are removed.
//
// Parts 2 and 3 go in short transactions, each of which also saves how far they have come.

const (
	// migrationStep is about how long one transaction holds the write lock.
	migrationStep = 200 * time.Millisecond
	// migrationSlice is the most that a command gives to the queue and the archive.
	migrationSlice = 3 * time.Second
)

// migration is one run's part in a migration that has not finished.
type migration struct {
	handover
	db       *DB
	archive  *format1.Archive
	progress progress // as of this run's last step

	old       *format1.State // read when first needed
	feedIDs   []string       // of old, in order
	queue     []queuedRef    // of old, in the order of its import
	secrets   map[string]secret.Set
	importing bool // an item is being added, so looking it up must not fetch it again
}

// progress is how far a migration has come. It is saved in the database with the work that it counts.
type progress struct {
	Stamp string `json:"stamp"` // of the handover that it belongs to
	Base  int64  `json:"base"`  // the old items are numbered from here

	Feeds     int  `json:"feeds"` // how many feeds have their marks
	Ready     bool `json:"ready"` // the essentials are done
	Queued    int  `json:"queued"`
	QueueDone bool `json:"queue_done"`
	// The lines that are left are those of the first Days days, and of the last of these only up to End.
	Days int   `json:"days"`
	End  int64 `json:"end"`
}

const progressName = "migration"

func (p progress) isDone() bool {
	return p.QueueDone && p.Days == 0
}

// migrate does the handover and the essentials, if the store has files of format 1.
func (db *DB) migrate(ctx context.Context) error {
	if !db.store.mayHaveFormat1() {
		return db.openIfCreated()
	}
	begun, found, err := db.store.handOver(ctx)
	if err != nil {
		return err
	}
	if !found {
		return db.openIfCreated()
	}
	if err := db.Create(ctx); err != nil {
		return err
	}
	db.migration = &migration{handover: begun, db: db, archive: format1.OpenArchive(db.store.Dir)}
	return db.migration.doEssentials(ctx)
}

// openIfCreated is for a run that found no database, and then no old files: another may have migrated them in between.
func (db *DB) openIfCreated() error {
	if db.file.IsFile() {
		return nil
	}
	return db.file.Open()
}

var errMigrating = errors.New("this workspace is still being upgraded; nothing is lost, so run the command again")

func (m *migration) doEssentials(ctx context.Context) error {
	if err := m.loadProgress(); err != nil {
		return err
	}
	end, limited := ctx.Deadline()
	for !m.progress.Ready {
		if err := m.step(ctx, migrationStep); err != nil {
			return err
		}
		if !m.progress.Ready && limited && time.Until(end) < 2*migrationStep {
			return errMigrating
		}
	}
	return nil
}

// ContinueMigration gives a slice of time to a migration that has not finished: a few seconds, or a
// quarter of what ctx has left. If that is not enough, it warns of what cannot be found yet.
func (db *DB) ContinueMigration(ctx context.Context) error {
	m := db.migration
	if m == nil {
		return nil
	}
	slice := migrationSlice
	if end, limited := ctx.Deadline(); limited {
		slice = min(slice, time.Until(end)/4)
	}
	ctx, cancel := context.WithTimeout(ctx, slice)
	defer cancel()

	err := m.workUntilDone(ctx)
	if isDamage(err) {
		return err
	}
	if ctx.Err() != nil {
		err = nil // the slice is over, perhaps spent waiting for another run that does the same work
	}
	if !m.progress.isDone() || err != nil {
		db.store.Warn(m.describe(err))
	}
	return nil
}

func (m *migration) workUntilDone(ctx context.Context) error {
	end, _ := ctx.Deadline()
	for !m.progress.isDone() {
		if err := m.step(ctx, min(migrationStep, time.Until(end))); err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return m.db.locked(ctx, func() error { return m.removeOldFiles(ctx) })
}

// describe says what a user must know while the migration is under way.
func (m *migration) describe(failure error) string {
	if m.progress.isDone() {
		return "the files of the old format could not be removed: " + failure.Error()
	}
	missing := "some queued items are not shown yet, and searches and backfills miss older items"
	if m.progress.QueueDone {
		missing = "searches and backfills miss items that arrived by " + m.Days[m.progress.Days-1].Name
	}
	if failure != nil {
		return "the archive cannot be upgraded now, so " + missing + "; nothing is lost: " + failure.Error()
	}
	return "the archive is still being upgraded, so " + missing + "; each command does some more"
}

// step does about one period's work, and always some, in one transaction.
func (m *migration) step(ctx context.Context, period time.Duration) error {
	before := m.progress
	err := m.write(ctx, func(tx *Tx) error {
		end := time.Now().Add(period)
		// Another run may have come further.
		if err := m.loadProgress(); err != nil {
			return err
		}
		for !m.progress.isDone() {
			wasReady := m.progress.Ready
			if err := m.advance(tx); err != nil {
				return err
			}
			if time.Now().After(end) || m.progress.Ready != wasReady {
				break
			}
		}
		return tx.setMeta(progressName, m.progress)
	})
	if err != nil {
		m.progress = before
		return err
	}
	if m.progress.Ready == before.Ready && !m.progress.isDone() {
		// Runs that wait for the lock try it every few milliseconds.
		time.Sleep(10 * time.Millisecond)
	}
	return nil
}

// advance does the next small piece of the work.
func (m *migration) advance(tx *Tx) error {
	switch {
	case m.progress.Stamp == "":
		return m.reserveNumbers(tx)
	case !m.progress.Ready:
		return m.importEssentials(tx)
	case !m.progress.QueueDone:
		return m.importNextQueued(tx)
	}
	return m.importLines(tx)
}

func (m *migration) loadProgress() error {
	m.progress = progress{}
	err := m.db.meta(progressName, &m.progress)
	if m.progress.Stamp != m.Stamp {
		m.progress = progress{}
	}
	return err
}

func (m *migration) write(ctx context.Context, work func(*Tx) error) error {
	switch {
	case m.db.inTransaction:
		return work(&Tx{m.db})
	}
	return m.db.Write(ctx, work)
}

// requireNewsAfter fails while some of the news after a position, and queued since a time, is still to be migrated.
func (db *DB) requireNewsAfter(position int64, since time.Time) error {
	m := db.migration
	if m == nil || m.progress.Days == 0 {
		return nil
	}
	last := m.Days[m.progress.Days-1].Name
	// A run that began before midnight wrote to the file of the day before.
	firstDay := since.Add(-time.Hour).UTC().Format(time.DateOnly)
	if m.numberAt(last, m.progress.End) <= position || last < firstDay {
		return nil
	}
	return errMigrating
}
