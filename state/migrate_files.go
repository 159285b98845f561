package state

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/files"
	"github.com/rss-ingest/rss-ingest/internal/source/secret"
	"github.com/rss-ingest/rss-ingest/internal/source/web"
	"github.com/rss-ingest/rss-ingest/state/lists"
	"github.com/rss-ingest/rss-ingest/state/novelty"
	"github.com/rss-ingest/rss-ingest/state/upgrade/format1"
)

const (
	// handoverFile exists from the start of a migration to its end.
	handoverFile = "migration.json"
	// oldStateFile is the last state.json of format 1.
	oldStateFile = "state.json.format1"
)

// handover is what a migration has to move.
type handover struct {
	Stamp    string        `json:"stamp"` // tells this migration from any earlier one
	HasState bool          `json:"has_state"`
	Days     []format1.Day `json:"days"`
}

// mayHaveFormat1 is the quick test that every command makes. It looks at state.json
// first, because another run replaces that only after it has written the handover.
func (s *Store) mayHaveFormat1() bool {
	if s.hasOldState() {
		return true
	}
	for _, name := range []string{handoverFile, format1.DigestsFile} {
		if _, err := os.Stat(s.Path(name)); err == nil {
			return true
		}
	}
	archived, _ := format1.OpenArchive(s.Dir).Files()
	return len(archived) > 0
}

func (s *Store) hasOldState() bool {
	file, err := os.Open(s.Path(cursorFile))
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	current := fmt.Sprintf(`{"version":%d,`, cursorVersion)
	opening, _ := io.ReadAll(io.LimitReader(file, int64(len(current))))
	if string(opening) == current {
		return false
	}
	var found oldFiles
	return found.readState(s) == nil && found.state != nil
}

// oldFiles is what a store has of format 1.
type oldFiles struct {
	handover
	begun bool // the handover is done, and the rest is not filled in

	state      *format1.State // nil if state.json and its backup are of no use, or of another format
	stateData  []byte
	corrupt    []byte // state.json, if state is from the backup
	hasDigests bool
}

func (f oldFiles) exists() bool {
	return f.begun || f.state != nil || f.hasDigests || len(f.Days) > 0
}

func (s *Store) findFormat1() (oldFiles, error) {
	var found oldFiles
	if err := found.readState(s); err != nil {
		return found, err
	}
	if found.state == nil {
		// A newer format must be refused before anything is touched.
		if _, err := s.readCursors(); err != nil {
			return found, err
		}
		data, err := files.ReadIfExists(s.Path(handoverFile))
		if err != nil {
			return found, err
		}
		found.begun = json.Unmarshal(data, &found.handover) == nil && found.Stamp != ""
		if found.begun {
			return found, nil
		}
	}

	days, err := format1.OpenArchive(s.Dir).Days()
	found.handover = handover{Stamp: rand.Text(), HasState: found.state != nil, Days: days}
	_, missing := os.Stat(s.Path(format1.DigestsFile))
	found.hasDigests = missing == nil
	return found, err
}

// readState reads state.json or, if that is corrupt, its backup, as the first release did.
func (f *oldFiles) readState(s *Store) error {
	data, err := files.ReadIfExists(s.Path(format1.StateFile))
	if err != nil || data == nil {
		return err
	}
	f.stateData = data
	f.state, err = format1.DecodeState(data)
	if err != nil && !errors.Is(err, format1.ErrOtherFormat) {
		f.corrupt = data
		f.stateData, _ = os.ReadFile(s.Path(format1.BackupFile))
		f.state, _ = format1.DecodeState(f.stateData)
	}
	if f.state == nil {
		return nil
	}
	return f.state.ApplyAcks(s.Dir)
}

// handOver takes the store over from the first release, unless that is done, and reports whether there is
// anything to migrate. Until state.json is replaced, which comes last, that release can go on using the store.
func (s *Store) handOver(ctx context.Context) (begun handover, needed bool, err error) {
	found, err := s.findHandover()
	if err != nil || found.begun {
		return found.handover, found.begun, err
	}
	unlock, err := s.lock(ctx, writeLock, lockPatience)
	if err != nil {
		return begun, false, err
	}
	defer unlock()

	found, err = s.findFormat1()
	if err != nil || found.begun || !found.exists() {
		return found.handover, found.begun, err
	}
	if found.state != nil {
		if err := files.Replace(s.Path(oldStateFile), found.stateData, files.Private); err != nil {
			return begun, false, err
		}
	}
	if err := files.Replace(s.Path(handoverFile), []byte(asJSON(found.handover)), files.Private); err != nil {
		return begun, false, err
	}
	return found.handover, true, s.replaceCursors(found)
}

// findHandover spares a run the lock when the handover is done.
func (s *Store) findHandover() (oldFiles, error) {
	if _, err := os.Stat(s.Path(handoverFile)); errors.Is(err, fs.ErrNotExist) {
		return oldFiles{}, nil
	}
	return s.findFormat1()
}

// replaceCursors writes a state.json of format 2, also where there was none or the Python skill's.
func (s *Store) replaceCursors(found oldFiles) error {
	if found.state == nil {
		reading, err := s.readCursors()
		if err == nil && reading.corrupt {
			err = s.setCursorsAside(reading.data)
		}
		if err != nil {
			return err
		}
		return s.saveCursors(reading.cursors, reading.data)
	}
	if found.corrupt != nil {
		name := files.AsideName(cursorFile)
		if err := files.Replace(s.Path(name), found.corrupt, files.Private); err != nil {
			return err
		}
		s.Warn(fmt.Sprintf("%s is corrupt and was moved to %s; using the last good copy", cursorFile, name))
	}
	return s.saveCursors(s.cursorsFrom(found.state), nil)
}

func (s *Store) cursorsFrom(old *format1.State) *Cursors {
	cursors := newCursors()
	for host, until := range old.Holds {
		if domain := web.Domain("http://" + host); until.After(cursors.Holds[domain]) {
			cursors.Holds[domain] = until
		}
	}
	subscriptions := s.subscriptionsByID()
	for id, from := range old.Feeds {
		subscription, subscribed := subscriptions[id]
		if !subscribed {
			subscription.URL = from.URL
		}
		secrets := s.secretsOf(subscription)
		cursor := &Cursor{
			URL:          secrets.Masked(),
			Name:         secrets.Hide(secret.Scrub(subscription.Name)),
			Title:        secrets.Hide(from.Title),
			MovedTo:      secrets.Restorable(link.WithoutUser(from.MovedTo)),
			TTL:          from.TTL,
			Validators:   web.Validators(from.Validators),
			Revision:     revisionOf(from),
			FirstTried:   from.FirstTried,
			Changed:      from.Changed,
			LastItem:     from.LastItem,
			Unsubscribed: from.Unsubscribed,
			Missed:       from.Missed,
			Inherited:    (*novelty.Inherited)(from.Inherited),
		}
		if from.Failure != nil {
			cursor.Failure = new(Failure(*from.Failure))
			cursor.Failure.Cause = secrets.Hide(secret.Scrub(from.Failure.Cause))
		}
		cursors.Feeds[id] = cursor
	}
	return cursors
}

// revisionOf counts all that the first release stored of a feed as one document.
func revisionOf(cursor *format1.Cursor) int {
	if cursor.Changed.IsZero() && cursor.Seen == "" {
		return 0
	}
	return 1
}

// subscriptionsByID is empty if feeds.txt cannot be read. The command that follows reports that.
func (s *Store) subscriptionsByID() map[string]lists.Subscription {
	subscriptions := map[string]lists.Subscription{}
	list, err := s.FeedList()
	if err != nil {
		return subscriptions
	}
	for _, subscription := range list.Feeds {
		subscriptions[subscription.ID] = subscription
	}
	return subscriptions
}

func (s *Store) secretsOf(subscription lists.Subscription) secret.Set {
	if s.Secrets == nil {
		return secret.In(subscription.URL, false)
	}
	return s.Secrets(subscription)
}

// oldState returns the state.json that was handed over.
func (m *migration) oldState() (*format1.State, error) {
	if m.old != nil {
		return m.old, nil
	}
	if !m.HasState {
		return &format1.State{}, nil
	}
	path := m.db.store.Path(oldStateFile)
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	old, err := format1.DecodeState(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if err := old.ApplyAcks(m.db.store.Dir); err != nil {
		return nil, err
	}
	m.old = old
	return old, nil
}

// removeOldFiles ends the migration, unless ctx ends first. The caller holds the write lock.
func (m *migration) removeOldFiles(ctx context.Context) error {
	store := m.db.store
	m.archive.Close()
	paths, err := m.archive.Files()
	if err != nil {
		return err
	}
	// The handover goes last, or what is left would be taken for a workspace that is still to be migrated.
	for _, name := range []string{format1.AcksFile, format1.DigestsFile, oldStateFile, handoverFile} {
		paths = append(paths, store.Path(name))
	}
	for _, path := range paths {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	// The folder stays if the owner keeps other files in it.
	_ = os.Remove(store.Path(format1.ArchiveDir))
	m.db.migration = nil
	return nil
}
