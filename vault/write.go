package vault

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"
)

const (
	tempPrefix = ".rss-ingest-" // hidden and not .md, so note apps never show it
	tempSuffix = ".tmp"
	lockFile   = ".rss-ingest.lock"
	lockWait   = 15 * time.Second
	maxRereads = 5
)

// lock keeps other writers out of the vault. It locks the folder itself, and
// leaves a file behind only where that is impossible: Windows and some NFS mounts.
func lock(ctx context.Context, dir string) (unlock func(), err error) {
	ctx, cancel := context.WithTimeout(ctx, lockWait)
	defer cancel()
	locks := []*flock.Flock{flock.New(dir, flock.SetFlag(os.O_RDONLY)), flock.New(filepath.Join(dir, lockFile), flock.SetFlag(os.O_CREATE|os.O_RDWR))}
	if runtime.GOOS == "windows" {
		locks = locks[1:]
	}
	for _, l := range locks {
		if _, err = l.TryLockContext(ctx, 3*time.Millisecond); err == nil {
			return func() { _ = l.Unlock() }, nil
		}
	}
	if ctx.Err() != nil {
		return nil, fmt.Errorf("gave up waiting for the lock on the vault %s: %w; try again", dir, ctx.Err())
	}
	return nil, fmt.Errorf("cannot lock the vault %s: %w; check that the folder is writable", dir, cause(err))
}

// commit writes every page beside its place before it replaces any, so that a
// full disk or a read-only folder changes nothing. The caller holds the lock.
func (p *plan) commit(ctx context.Context) error {
	root, err := os.OpenRoot(p.ix.dir)
	if err != nil {
		return fmt.Errorf("cannot open the vault: %w", err)
	}
	defer func() { _ = root.Close() }()
	for _, leftover := range p.ix.leftovers {
		_ = root.Remove(leftover)
	}
	var staging errgroup.Group
	staging.SetLimit(8) // the file system can then flush several pages at once
	for _, c := range p.changes {
		defer c.discard(root)
		staging.Go(func() error { return c.stage(root) })
	}
	if err := errors.Join(staging.Wait(), ctx.Err()); err != nil {
		return err
	}
	folders := map[string]bool{}
	for _, c := range p.changes {
		if err := c.publish(root, p.ix); err != nil {
			return fmt.Errorf("%w (pages before it are written; repeating the call is safe)", err)
		}
		c.markFolders(folders)
	}
	for folder := range folders {
		syncFolder(root, folder)
	}
	return nil
}

// stage writes the new text to a temporary file in the page's folder.
func (c *change) stage(root *os.Root) error {
	if c.action() == Unchanged {
		return nil
	}
	c.temp = path.Join(path.Dir(c.page), tempPrefix+rand.Text()+tempSuffix)
	err := root.MkdirAll(path.Dir(c.page), 0o777)
	if err == nil {
		err = writeSynced(root, c.temp, c.after.text, c.before.info)
	}
	return c.writeError(err)
}

func (c *change) writeError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w; check the free space and the folder's permissions", c.page, cause(err))
}

// writeSynced creates a file with the mode and owner of the one it will replace, if any.
func writeSynced(root *os.Root, name, text string, replaced fs.FileInfo) error {
	mode := fs.FileMode(0o666)
	if replaced != nil {
		mode = replaced.Mode().Perm()
	}
	f, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if replaced != nil {
		copyOwner(f, replaced)
		_ = f.Chmod(mode) // undoes the umask; file systems without modes refuse
	}
	if _, err = f.WriteString(text); err == nil {
		err = f.Sync()
	}
	return errors.Join(err, f.Close())
}

// publish moves the staged file into place. Editors do not take our lock, so it
// looks at the page once more, and starts over from what it finds if that changed.
func (c *change) publish(root *os.Root, ix *index) error {
	for range maxRereads {
		if c.action() == Unchanged {
			return nil
		}
		if now, err := ix.snapshot(c.page); err == nil && now.text == c.before.text && (now.info == nil) == (c.before.info == nil) {
			if err = root.Rename(c.temp, c.page); err == nil {
				c.temp = ""
			}
			return c.writeError(err)
		}
		c.discard(root)
		if err := c.prepare(ix); err != nil {
			return err
		}
		if err := c.stage(root); err != nil {
			return err
		}
	}
	return fmt.Errorf("%s keeps changing; try again when the other program is done with it", c.page)
}

func (c *change) discard(root *os.Root) {
	if c.temp != "" {
		_ = root.Remove(c.temp)
		c.temp = ""
	}
}

// markFolders notes the folders whose entries changed. Those above a new page may be new too.
func (c *change) markFolders(folders map[string]bool) {
	if c.action() == Updated {
		folders[path.Dir(c.page)] = true
	}
	for folder := c.page; c.action() == Created && folder != "."; {
		folder = path.Dir(folder)
		folders[folder] = true
	}
}

// syncFolder makes renames durable. Windows and some network file systems cannot, and the page is written either way.
func syncFolder(root *os.Root, folder string) {
	if dir, err := root.Open(folder); err == nil {
		_ = dir.Sync()
		_ = dir.Close()
	}
}
