package state

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	fastjson "github.com/segmentio/encoding/json"

	"github.com/rss-ingest/rss-ingest/internal/prose"
)

const (
	stateFile  = "state.json"
	backupFile = "state.json.bak"
	// acksFile lists the batches acknowledged since state.json was saved, so that an ack need not rewrite it.
	acksFile = "acks.txt"
)

// ErrNewerFormat is the cause for a file that a later release wrote.
var ErrNewerFormat = errors.New("written by a newer rss-ingest; upgrade to use this workspace")

// Load reads state.json without changing anything, also when it is corrupt or the Python skill's.
func (s *Store) Load() (*State, error) {
	state, _, corrupt, err := s.read()
	if corrupt {
		s.Warn("state.json is corrupt; the next fetch sets it aside")
	}
	return state, err
}

// Snapshot is Load for a caller that goes on to Begin, which does the warning.
func (s *Store) Snapshot() (*State, error) {
	state, _, _, err := s.read()
	return state, err
}

// read falls back on the last good copy, and then on an empty state.
func (s *Store) read() (state *State, data []byte, corrupt bool, err error) {
	data, err = readIfExists(s.Path(stateFile))
	if err != nil || data == nil {
		return newState(), nil, false, err
	}
	if state, err = decodeState(data); errors.Is(err, ErrNewerFormat) {
		return nil, nil, false, fmt.Errorf("%s was %w", s.Path(stateFile), err)
	} else if corrupt = err != nil; corrupt {
		state = cmp.Or(s.backup(), newState())
	}
	acks, err := readIfExists(s.Path(acksFile))
	for id := range strings.FieldsSeq(string(acks)) {
		state.ack(id)
	}
	return state, data, corrupt, err
}

func (s *Store) backup() *State {
	data, _ := os.ReadFile(s.Path(backupFile))
	state, _ := decodeState(data)
	return state
}

func newState() *State {
	return &State{Version: Version, Feeds: map[string]*Cursor{}, Holds: map[string]time.Time{}}
}

func decodeState(data []byte) (*State, error) {
	data = prose.Decode(data)
	state := newState()
	state.Version = 0
	err := fastjson.Unmarshal(data, state)
	if err != nil { // a newer format may have changed the type of any other field
		var header struct{ Version int }
		_ = json.Unmarshal(data, &header)
		state.Version = header.Version
	}
	switch {
	case state.Version > Version:
		return nil, ErrNewerFormat
	case err != nil:
		return nil, err
	case state.Version == 0:
		return decodePythonState(data)
	case state.Feeds == nil || state.Holds == nil:
		return nil, errors.New("a null map")
	}
	for _, cursor := range state.Feeds {
		if cursor == nil || len(cursor.Seen)%packedMark != 0 {
			return nil, errors.New("a damaged cursor")
		}
	}
	return state, nil
}

// Tx is the state under its lock.
type Tx struct {
	*State
	store *Store
	saved []byte
	// Close releases the lock. Changes that were not saved are dropped.
	Close func()
}

// Begin locks and reads the state. A corrupt file is set aside first.
func (s *Store) Begin(ctx context.Context) (*Tx, error) {
	unlock, err := s.lock(ctx, "state", lockPatience)
	if err != nil {
		return nil, err
	}
	state, data, corrupt, err := s.read()
	tx := &Tx{State: state, store: s, saved: data, Close: unlock}
	if err == nil && corrupt {
		err = tx.setAside()
	}
	if err != nil {
		unlock()
		return nil, err
	}
	return tx, nil
}

// setAside copies before it replaces: a missing state.json would read as a fresh start.
func (tx *Tx) setAside() error {
	name := stateFile + ".corrupt-" + time.Now().UTC().Format("20060102T150405.000Z")
	if err := ReplaceFile(tx.store.Path(name), tx.saved); err != nil {
		return err
	}
	outcome := "using the last good copy"
	if tx.store.backup() == nil {
		outcome = "there is no good copy, so feeds start afresh; --since finds what was waiting"
	}
	tx.store.Warn(fmt.Sprintf("state.json is corrupt and was moved to %s; %s", name, outcome))
	return tx.Save()
}

// Save writes the state durably, unless nothing changed.
func (tx *Tx) Save() error {
	data, err := json.Marshal(tx.State)
	if data = append(data, '\n'); err != nil || bytes.Equal(data, tx.saved) {
		return err
	}
	if err := ReplaceFile(tx.store.Path(stateFile), data); err != nil {
		return fmt.Errorf("saving state.json: %w", err)
	}
	if !bytes.HasPrefix(tx.saved, []byte(`{"version"`)) {
		_ = os.Chmod(tx.store.Path(stateFile), 0o600) // the Python skill's file was readable by all
	}
	tx.saved = data
	// The copy is only read when the file above is damaged, so it needs no flush of its own.
	_ = os.WriteFile(tx.store.Path(backupFile), data, 0o600)
	_ = os.Remove(tx.store.Path(acksFile)) // applying it again would change nothing
	return nil
}

// ErrNoBatch is the cause for an id that no kept batch has.
var ErrNoBatch = errors.New("no batch")

// Ack durably dequeues a kept batch, and returns how many items left the queue.
func (tx *Tx) Ack(id string) (removed int, view View, err error) {
	removed, view, known := tx.ack(id)
	if !known {
		return 0, view, fmt.Errorf("%w %q", ErrNoBatch, id)
	}
	acks, err := readIfExists(tx.store.Path(acksFile))
	if err != nil || bytes.Contains(acks, []byte(id)) {
		return removed, view, err
	}
	return removed, view, ReplaceFile(tx.store.Path(acksFile), append(acks, id+"\n"...))
}
