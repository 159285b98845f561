package upgrade

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/files"
	"github.com/rss-ingest/rss-ingest/internal/sets"
	"github.com/rss-ingest/rss-ingest/internal/source/feed"
	"github.com/rss-ingest/rss-ingest/internal/source/secret"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/state/lists"
)

const (
	// handoverFile exists from the start of a migration to its end.
	handoverFile = "migration.json"
	// oldStateFile is the last state.json of format 1.
	oldStateFile = "state.json.format1"
)

// handover is what a migration has to move.
type handover struct {
	Stamp    string   `json:"stamp"` // tells this migration from any earlier one
	HasState bool     `json:"has_state"`
	Days     []oldDay `json:"days"`
}

// mayHaveFormat1 is the quick test that every command makes. It looks at state.json
// first, because another run replaces that only after it has written the handover.
func mayHaveFormat1(store *state.Store) bool {
	found, _ := findOldState(store)
	if found.state != nil || files.Exists(store.Path(handoverFile)) || files.Exists(store.Path(digestsFile)) {
		return true
	}
	archived, _ := archiveFiles(store)
	return len(archived) > 0
}

// foundState is a state.json of format 1, as it was found.
type foundState struct {
	state   *oldState // nil if state.json and its backup are of no use, or of another format
	data    []byte
	corrupt []byte // state.json, if state is from the backup
}

// findOldState reads state.json or, if that is corrupt, its backup, as the first release did.
func findOldState(store *state.Store) (found foundState, err error) {
	found.data, err = files.ReadIfExists(store.Path(stateFile))
	// The beginning of a file of the present format spares decoding it.
	if found.data == nil || bytes.HasPrefix(found.data, []byte(`{"version":2,`)) {
		return found, err
	}
	found.state, err = decodeState(found.data)
	if err != nil && !errors.Is(err, errOtherFormat) {
		found.corrupt = found.data
		found.data, _ = os.ReadFile(store.Path(backupFile))
		found.state, _ = decodeState(found.data)
	}
	return found, nil
}

// handOver takes the store over from the first release, unless that is done, and reports whether there is
// anything to import. Until state.json is replaced, which comes last, that release can go on using the store.
func (m *migration) handOver(ctx context.Context, db *state.DB) (needed bool, err error) {
	if found, _ := findOldState(m.store); found.state == nil {
		// This refuses a newer format, and makes sure of a state.json that the first release refuses.
		if _, err := db.EditCursors(ctx, func(*state.Cursors) {}); err != nil {
			return false, err
		}
	}
	err = db.Write(ctx, func(tx *state.Tx) error {
		// Another run may have done it all while this one waited.
		needed = mayHaveFormat1(m.store)
		if !needed {
			return nil
		}
		return m.writeHandover(tx)
	})
	return needed && err == nil, err
}

func (m *migration) writeHandover(tx *state.Tx) error {
	found, err := findOldState(m.store)
	if err != nil {
		return err
	}
	begun, err := files.ReadIfExists(m.store.Path(handoverFile))
	if err != nil {
		return err
	}
	if found.state == nil && json.Unmarshal(begun, &m.handover) == nil && m.Stamp != "" {
		return nil
	}

	days, err := archiveDays(m.store)
	if err != nil {
		return err
	}
	m.handover = handover{Stamp: rand.Text(), HasState: found.state != nil, Days: days}
	encoded, err := json.Marshal(m.handover)
	if err != nil {
		return err
	}
	if found.state == nil {
		return files.Replace(m.store.Path(handoverFile), encoded, files.Private)
	}

	if err := files.Replace(m.store.Path(oldStateFile), found.data, files.Private); err != nil {
		return err
	}
	if err := files.Replace(m.store.Path(handoverFile), encoded, files.Private); err != nil {
		return err
	}
	if found.corrupt != nil {
		name := files.AsideName(stateFile)
		if err := files.Replace(m.store.Path(name), found.corrupt, files.Private); err != nil {
			return err
		}
		m.store.Warn(fmt.Sprintf("%s is corrupt and was moved to %s; using the last good copy", stateFile, name))
	}
	return tx.ImportCursors(m.cursorsFrom(found.state))
}

func (m *migration) cursorsFrom(old *oldState) *state.Cursors {
	cursors := state.NewCursors()
	for host, until := range old.Holds {
		if domain := link.DomainOf("http://" + host); until.After(cursors.Holds[domain]) {
			cursors.Holds[domain] = until
		}
	}
	subscriptions := m.subscriptionsOf(old)
	for id, from := range old.Feeds {
		secrets := m.secretsOf(subscriptions[id])
		cursor := &from.Cursor
		cursor.URL = secrets.Masked()
		cursor.Name = secrets.Scrub(subscriptions[id].Name)
		cursor.Title = secrets.Hide(cursor.Title)
		cursor.MovedTo = secrets.Restorable(link.WithoutUser(cursor.MovedTo))
		cursor.Revision = from.revision()
		if cursor.Failure != nil {
			cursor.Failure.Cause = secrets.Scrub(cursor.Failure.Cause)
		}
		cursors.Feeds[id] = cursor
	}
	return cursors
}

// subscriptionsOf returns the feeds by id. One that was removed has left its items, and its cursor has its address.
func (m *migration) subscriptionsOf(old *oldState) map[string]lists.Subscription {
	subscriptions := map[string]lists.Subscription{}
	for id, cursor := range old.Feeds {
		subscriptions[id] = lists.Subscription{ID: id, Outline: feed.Outline{URL: cursor.URL}}
	}
	// If feeds.txt cannot be read, the command that follows reports that.
	if list, err := m.store.FeedList(); err == nil {
		for _, subscription := range list.Feeds {
			subscriptions[subscription.ID] = subscription
		}
	}
	return subscriptions
}

// readOldState reads the state.json that was handed over.
func (m *migration) readOldState() error {
	old := &oldState{}
	if m.HasState {
		path := m.store.Path(oldStateFile)
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		old, err = decodeState(data)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	acks, err := files.ReadIfExists(m.store.Path(acksFile))
	if err != nil {
		return err
	}

	m.old = old
	m.feedIDs = slices.Sorted(maps.Keys(old.Feeds))
	m.queued = map[string]bool{}
	for _, cursor := range old.Feeds {
		for _, ref := range cursor.Queue {
			m.queued[ref.ID] = true
		}
	}
	m.acked = sets.Of(strings.Fields(string(acks)))
	for _, batch := range old.Batches {
		for _, id := range batch.Items {
			m.queued[id] = m.queued[id] && !m.acked[batch.ID]
		}
	}
	m.secrets = map[string]secret.Set{}
	for id, subscription := range m.subscriptionsOf(old) {
		if secrets := m.secretsOf(subscription); secrets.Any() {
			m.secrets[id] = secrets
		}
	}
	return nil
}

// removeOldFiles ends the upgrade. The caller holds the write lock.
func (m *migration) removeOldFiles() error {
	paths, err := archiveFiles(m.store)
	if err != nil {
		return err
	}
	// The handover goes last, or what is left would be taken for a workspace that is still to be upgraded.
	for _, name := range []string{acksFile, digestsFile, oldStateFile, handoverFile} {
		paths = append(paths, m.store.Path(name))
	}
	for _, path := range paths {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		// The folder goes with its last file, so it stays if the owner keeps others in it.
		_ = os.Remove(m.store.Path(archiveDir))
	}
	return nil
}
