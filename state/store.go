// Package state keeps a workspace's files: feeds.txt, state.json, the item
// archive and the digest log. It also holds the pure rule for what is new.
//
// Readers take no lock, because files are replaced whole or only appended to.
// Writers take one, and write in the order content, archive line, state.json,
// so that a crash at any point can repeat an item but not lose it.
package state

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// lockPatience is how long we wait for another run; it is within the hosts' time limits.
const lockPatience = 15 * time.Second

// Store is the folder skill-state/rss-ingest of a workspace.
type Store struct {
	Dir  string
	Warn func(string)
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
		_ = os.Chmod(s.Dir, info.Mode().Perm()&^0o077) // not ours to change on a shared mount; each file is private too
	}
	return nil
}

// lock takes the named lock. The kernel releases it if the process dies.
func (s *Store) lock(ctx context.Context, name string, patience time.Duration) (unlock func(), err error) {
	if err := s.create(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	file := flock.New(s.Path(name+".lock"), flock.SetPermissions(0o600))
	locked, err := file.TryLock() // a free lock is taken even past the deadline
	if !locked && err == nil {
		_, err = file.TryLockContext(ctx, 5*time.Millisecond)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("another run still holds %s; try again", file.Path())
	} else if err != nil {
		return nil, err
	}
	return func() { _ = file.Unlock() }, nil
}

// readIfExists returns nil for a missing file.
func readIfExists(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// ReplaceFile writes a file so that a crash leaves the old or the new one whole.
// It writes through a symlink and keeps the mode. The caller holds a lock: the
// temporary name is fixed, so that killed runs leave no growing litter.
func ReplaceFile(path string, data []byte) error {
	mode := fs.FileMode(0o600)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if info, err := os.Stat(path); err == nil {
		if mode = info.Mode().Perm(); !info.Mode().IsRegular() {
			return fmt.Errorf("%s is not a regular file", path)
		}
	}
	temporary := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".new")
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode)
	if err != nil {
		return err
	}
	_ = file.Chmod(mode) // past the umask; some file systems have no modes
	_, err = file.Write(data)
	if err = errors.Join(err, syncAndClose(file)); err == nil {
		err = os.Rename(temporary, path)
	}
	if err != nil {
		_ = os.Remove(temporary)
		return err
	}
	syncFolder(filepath.Dir(path))
	return nil
}

func syncAndClose(file *os.File) error {
	return errors.Join(file.Sync(), file.Close())
}

// syncFolder makes a new name survive a power cut, on the systems that can.
func syncFolder(dir string) {
	if folder, err := os.Open(dir); err == nil {
		_ = syncAndClose(folder)
	}
}
