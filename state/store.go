// Package state keeps a workspace's files: feeds.txt, the cursors in state.json,
// and the database of items. It also holds the pure rule for what is new.
//
// A feed's items, their place in the queue and the memory of having seen them
// are written in one transaction. Its cursor is written afterwards. A crash
// between the two leaves old validators, so the feed is only read again.
package state

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/rss-ingest/rss-ingest/internal/files"
	"github.com/rss-ingest/rss-ingest/internal/source/secret"
)

// Version is the format of the files that this release writes.
const Version = 2

// ErrNewerFormat is the cause for a file that a later release wrote.
var ErrNewerFormat = errors.New("written by a newer rss-ingest; upgrade to use this workspace")

// lockPatience is how long we wait for another run. It is within the hosts' time limits.
const lockPatience = 15 * time.Second

// writeLock is the name of the lock that guards the database and state.json.
const writeLock = "state"

// Store is the folder skill-state/rss-ingest of a workspace.
type Store struct {
	Dir  string
	Warn func(string)
	// Secrets lets a migration hide what an older release stored. With nil, no feed is taken for public.
	Secrets func(Subscription) secret.Set
}

// Path returns the path of a file in the store.
func (s *Store) Path(name ...string) string {
	return filepath.Join(s.Dir, filepath.Join(name...))
}

// create makes the folder, private to its owner even when another program made it first.
func (s *Store) create() error {
	info, err := os.Stat(s.Dir)
	if err != nil {
		return os.MkdirAll(s.Dir, 0o700)
	}
	if info.Mode().Perm()&0o077 != 0 {
		// On a shared mount the folder is not ours to change. Each file in it is private too.
		_ = os.Chmod(s.Dir, info.Mode().Perm()&^0o077)
	}
	return nil
}

// LockQueue keeps other runs from printing the queue, so that no item is printed by two.
// Polls and acknowledgements do not wait for it.
func (s *Store) LockQueue(ctx context.Context) (unlock func(), err error) {
	return s.lock(ctx, "queue", lockPatience)
}

// lock takes the named lock. The kernel releases it if the process dies.
func (s *Store) lock(ctx context.Context, name string, patience time.Duration) (unlock func(), err error) {
	if err := s.create(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()

	file := flock.New(s.Path(name+".lock"), flock.SetPermissions(files.Private))
	// A free lock is taken even past the deadline.
	locked, err := file.TryLock()
	if !locked && err == nil {
		_, err = file.TryLockContext(ctx, 5*time.Millisecond)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("another run still holds %s; try again", file.Path())
	}
	if err != nil {
		return nil, err
	}
	return func() { _ = file.Unlock() }, nil
}
