package files

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// LockPatience is how long a run usually waits for another. It is within the hosts' time limits.
const LockPatience = 15 * time.Second

// ErrLocked is the cause when a run has waited for a lock in vain.
var ErrLocked = errors.New("another run still holds")

// Lock takes the lock that a file stands for. The kernel releases it if the process dies.
func Lock(ctx context.Context, path string, patience time.Duration) (unlock func(), err error) {
	if err := makePrivateFolder(filepath.Dir(path)); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()

	file := flock.New(path, flock.SetPermissions(Private))
	// A free lock is taken even past the deadline.
	locked, err := file.TryLock()
	if !locked && err == nil {
		_, err = file.TryLockContext(ctx, 5*time.Millisecond)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("%w %s; try again", ErrLocked, path)
	}
	if err != nil {
		return nil, err
	}
	return func() { _ = file.Unlock() }, nil
}

// makePrivateFolder makes a folder private to its owner, even when another program made it first.
func makePrivateFolder(dir string) error {
	info, err := os.Stat(dir)
	if err != nil {
		return os.MkdirAll(dir, 0o700)
	}
	if info.Mode().Perm()&0o077 != 0 {
		// On a shared mount the folder is not ours to change. Each file in it is private too.
		_ = os.Chmod(dir, info.Mode().Perm()&^0o077)
	}
	return nil
}
