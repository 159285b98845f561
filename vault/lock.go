package vault

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/gofrs/flock"

	"github.com/rss-ingest/rss-ingest/internal/files"
	"github.com/rss-ingest/rss-ingest/vault/catalog"
)

const (
	lockFile = ".rss-ingest.lock"
	lockWait = 30 * time.Second
)

// lock takes the vault's lock, as several workspaces may write in one
// vault, and then the log's, as one workspace may write in several.
func (v Vault) lock(ctx context.Context) (unlock func(), err error) {
	unlockFolder, err := lockFolder(ctx, v.Dir)
	if err != nil {
		return nil, err
	}
	if v.StateDir == "" {
		return unlockFolder, nil
	}
	unlockLog, err := files.Lock(ctx, filepath.Join(v.StateDir, "vault.lock"), lockWait)
	if err != nil {
		unlockFolder()
		return nil, err
	}
	return func() {
		unlockLog()
		unlockFolder()
	}, nil
}

// lockFolder keeps other writers out of a vault, which it creates if need be. It locks the
// folder itself, and leaves a file behind only where that is impossible: Windows and some NFS mounts.
func lockFolder(ctx context.Context, dir string) (unlock func(), err error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, fmt.Errorf("cannot create the vault %s: %w; name another folder with --vault",
			dir, catalog.Cause(err))
	}
	ctx, cancel := context.WithTimeout(ctx, lockWait)
	defer cancel()
	locks := []*flock.Flock{
		flock.New(dir, flock.SetFlag(os.O_RDONLY)),
		flock.New(filepath.Join(dir, lockFile), flock.SetFlag(os.O_CREATE|os.O_RDWR)),
	}
	if runtime.GOOS == "windows" {
		locks = locks[1:]
	}
	for _, l := range locks {
		_, err = l.TryLockContext(ctx, 3*time.Millisecond)
		if err == nil {
			return func() { _ = l.Unlock() }, nil
		}
	}
	if ctx.Err() != nil {
		return nil, fmt.Errorf("gave up waiting for the lock on the vault %s: %w; try again", dir, ctx.Err())
	}
	return nil, fmt.Errorf("cannot lock the vault %s: %w; check that the folder is writable", dir, catalog.Cause(err))
}
