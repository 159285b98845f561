package state

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/files"
	"github.com/rss-ingest/rss-ingest/internal/sqlitefile"
)

const (
	// cursorVersion is the format of state.json. items.db has a version of its own.
	cursorVersion = 2

	cursorFile = "state.json"
	backupFile = "state.json.bak"
)

// cursorReading is state.json as it was found.
type cursorReading struct {
	cursors *Cursors
	data    []byte // nil when there is no file
	corrupt bool   // then cursors are those of the last good copy, or empty
}

// Cursors reads state.json without changing anything. corrupt says that the last good copy stands in for it.
func (db *DB) Cursors() (cursors *Cursors, corrupt bool, err error) {
	reading, err := db.store.readCursors()
	if err != nil {
		return nil, false, err
	}
	return reading.cursors, reading.corrupt, db.warnOfLoss(reading.cursors)
}

// EditCursors changes state.json under the write lock, and returns it as saved. A corrupt file is set aside first.
func (db *DB) EditCursors(ctx context.Context, edit func(*Cursors)) (*Cursors, error) {
	var reading cursorReading
	err := db.locked(ctx, func() (err error) {
		reading, err = db.store.readCursors()
		if err != nil {
			return err
		}
		if reading.corrupt {
			if err := db.store.setCursorsAside(reading.data); err != nil {
				return err
			}
		}
		edit(reading.cursors)
		return db.store.saveCursors(reading.cursors, reading.data)
	})
	return reading.cursors, err
}

func (s *Store) readCursors() (cursorReading, error) {
	data, err := files.ReadIfExists(s.Path(cursorFile))
	if err != nil {
		return cursorReading{}, err
	}
	if data == nil {
		return cursorReading{cursors: NewCursors()}, nil
	}
	cursors, err := s.decodeCursors(data)
	if errors.Is(err, sqlitefile.ErrNewerFormat) || errors.Is(err, errOlderFormat) {
		return cursorReading{}, fmt.Errorf("%s was %w", s.Path(cursorFile), err)
	}
	if err == nil {
		return cursorReading{cursors: cursors, data: data}, nil
	}

	cursors = s.backupCursors()
	if cursors == nil {
		cursors = NewCursors()
	}
	return cursorReading{cursors: cursors, data: data, corrupt: true}, nil
}

func (s *Store) backupCursors() *Cursors {
	data, _ := os.ReadFile(s.Path(backupFile))
	cursors, _ := s.decodeCursors(data)
	return cursors
}

var errOlderFormat = errors.New("written by an older rss-ingest, and has not been migrated")

func (s *Store) decodeCursors(data []byte) (*Cursors, error) {
	data = prose.Decode(data)
	cursors := NewCursors()
	cursors.Version = 0
	// The version is filled in even if another format has changed the type of some other field.
	err := json.Unmarshal(data, cursors)
	switch {
	case cursors.Version > cursorVersion:
		return nil, sqlitefile.ErrNewerFormat
	case err != nil:
		return nil, err
	case cursors.Version == 0:
		return s.DecodeUnversioned(data)
	case cursors.Feeds == nil || cursors.Holds == nil:
		return nil, errors.New("a null map")
	case slices.Contains(slices.Collect(maps.Values(cursors.Feeds)), nil):
		return nil, errors.New("a null cursor")
	case cursors.Version < cursorVersion:
		return nil, errOlderFormat
	}
	return cursors, nil
}

// encode writes one cursor a line, so that people and grep can read the file.
func (c *Cursors) encode() []byte {
	var out bytes.Buffer
	fmt.Fprintf(&out, `{"version":%d,"holds":%s,"feeds":{`, cursorVersion, asJSON(c.Holds))
	separator := "\n"
	for _, id := range slices.Sorted(maps.Keys(c.Feeds)) {
		out.WriteString(separator + asJSON(id) + ":" + asJSON(c.Feeds[id]))
		separator = ",\n"
	}
	out.WriteString("\n}}\n")
	return out.Bytes()
}

// setCursorsAside copies the file and leaves it in place, because a missing state.json would read as a fresh start.
func (s *Store) setCursorsAside(data []byte) error {
	name := files.AsideName(cursorFile)
	if err := files.Replace(s.Path(name), data, files.Private); err != nil {
		return err
	}
	outcome := "using the last good copy"
	if s.backupCursors() == nil {
		outcome = "there is no good copy, so every feed is read afresh; no item is lost or repeated"
	}
	s.Warn(fmt.Sprintf("%s is corrupt and was moved to %s; %s", cursorFile, name, outcome))
	return nil
}

// saveCursors writes state.json durably, unless it would be the same as before. The caller holds the write lock.
func (s *Store) saveCursors(cursors *Cursors, before []byte) error {
	data := cursors.encode()
	if bytes.Equal(data, before) {
		return nil
	}
	// The Python skill's file was readable by all, and Replace keeps a file's mode.
	_ = os.Chmod(s.Path(cursorFile), files.Private)
	if err := files.Replace(s.Path(cursorFile), data, files.Private); err != nil {
		return fmt.Errorf("saving %s: %w", cursorFile, err)
	}
	// The copy is only read when the file above is damaged, so it needs no flush of its own.
	_ = os.WriteFile(s.Path(backupFile), data, files.Private)
	return nil
}
