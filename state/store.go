// Package state keeps what the program knows of a workspace's feeds: the
// database of items, with the queue, and the cursors in state.json.
//
// A feed's items, their place in the queue and the memory of having seen them
// are written in one transaction. Its cursor is written afterwards. A crash
// between the two leaves old validators, so the feed is only read again.
package state

import (
	"context"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/files"
	"github.com/rss-ingest/rss-ingest/state/lists"
)

// writeLock is the name of the lock that guards the database and state.json.
const writeLock = "state"

// Store is the folder skill-state/rss-ingest of a workspace.
type Store struct {
	lists.Folder
	Warn func(string)
	// DecodeUnversioned reads a state.json that names no version, as the Python skill's does.
	DecodeUnversioned func(data []byte) (*Cursors, error)
}

// LockQueue keeps other runs from printing the queue, so that no item is printed by two.
// Polls and acknowledgements do not wait for it.
func (s *Store) LockQueue(ctx context.Context) (unlock func(), err error) {
	return s.lock(ctx, "queue", files.LockPatience)
}

// LockIngest keeps two ingests from judging the same items. It does not wait, since one may take minutes.
func (s *Store) LockIngest(ctx context.Context) (unlock func(), err error) {
	return s.lock(ctx, "ingest", 0)
}

func (s *Store) lock(ctx context.Context, name string, patience time.Duration) (unlock func(), err error) {
	return files.Lock(ctx, s.Path(name+".lock"), patience)
}
