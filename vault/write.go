package vault

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/rss-ingest/rss-ingest/vault/catalog"
	"github.com/rss-ingest/rss-ingest/vault/history"
	"github.com/rss-ingest/rss-ingest/vault/page"
)

var errOutdated = errors.New("a page keeps changing; try again when the other program is done with it")

// commit carries out an operation in three stages. It writes each new text beside its page, so that a
// full disk changes nothing. It saves the update as pending. Then it moves the texts into place and
// enters the update in the log, which the next writer can do if this one is killed. The caller holds the lock.
func (op *operation) commit(ctx context.Context, root *os.Root) error {
	for _, leftover := range op.ix.Leftovers {
		_ = root.Remove(leftover)
	}
	err := cmp.Or(op.stage(root), ctx.Err())
	update := op.update
	for _, file := range update.Files {
		if err == nil && !isAsRead(root, file.Page, file.Before) {
			err = errOutdated
		}
	}
	if err == nil && len(update.Files)+len(update.Writes)+len(update.Revised) == 0 && update.Undoes == "" {
		return nil
	}
	if err == nil {
		err = op.log.Begin(update)
	}
	if err != nil {
		discard(root, update.Files)
		return err
	}
	return publish(root, op.log, update, update.Files)
}

// stage writes the new texts to temporary files, and lists them in the order for publishing.
// A page that is to go gets one too, as the sign that this is still to be done.
func (op *operation) stage(root *os.Root) error {
	var last []history.File
	var staging errgroup.Group
	staging.SetLimit(8) // the file system can then flush several pages at once
	for _, e := range op.editors {
		if e.action() == Unchanged {
			continue
		}
		file := history.File{
			Page: e.path, Before: e.before.checksum(), Remove: e.action() == Removed,
			Temp: path.Join(path.Dir(e.path), catalog.TempPrefix+rand.Text()+catalog.TempSuffix),
		}
		staging.Go(func() error { return writeError(e.path, writeSynced(root, file.Temp, e.Text(), e.like)) })
		if e.isLast {
			last = append(last, file)
		} else {
			op.update.Files = append(op.update.Files, file)
		}
	}
	op.update.Files = append(op.update.Files, last...)
	return staging.Wait()
}

// writeSynced creates a file, with the mode, owner and extended attributes of another if one is named.
func writeSynced(root *os.Root, name, content, like string) error {
	if err := root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	mode := fs.FileMode(0o666)
	model, _ := root.Stat(like)
	if model != nil {
		mode = model.Mode().Perm()
	}
	f, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if model != nil {
		copyOwner(f, model)
		copyAttributes(f, filepath.Join(root.Name(), like))
		_ = f.Chmod(mode) // undoes the umask; file systems without modes refuse
	}
	_, err = f.WriteString(content)
	if err == nil {
		err = f.Sync()
	}
	return errors.Join(err, f.Close())
}

// publish moves some files of a pending update into place, and finishes it. Editors do not take our
// lock, so it looks at each page once more. If one has changed, their text wins, and the rest is left undone.
func publish(root *os.Root, log *history.Log, update history.Update, files []history.File) error {
	var failure error
	var unwritten []history.File
	for i, file := range files {
		switch {
		case file.Remove && isAsRead(root, file.Page, ""):
		case !isAsRead(root, file.Page, file.Before):
			failure = errOutdated
		case file.Remove:
			syncFolders(root, files[:i]) // its text must be safe in its new place first
			failure = writeError(file.Page, root.Remove(file.Page))
		default:
			failure = writeError(file.Page, root.Rename(file.Temp, file.Page))
		}
		if failure != nil {
			unwritten = files[i:]
			break
		}
	}
	syncFolders(root, files)
	if err := log.Finish(update, unwritten); err != nil {
		return fmt.Errorf("the pages are written, and the next command that writes will log them: %w", err)
	}
	discard(root, files)
	return failure
}

// finishPending completes the work of a writer that was killed. The caller holds the lock.
//
// An agent may be able to write the log, so it moves only what this call could have written itself. Otherwise, as
// when the update was for another vault, the pages that are not yet in place count as unwritten.
func (v Vault) finishPending(log *history.Log, root *os.Root) error {
	update, isPending := log.Pending()
	if !isPending {
		return nil
	}
	ix, err := v.list()
	if err != nil {
		return err
	}
	isHere := update.Change.Vault == "" || log.IsHere(update.Change)
	dir := v.Dir
	if !isHere {
		dir = update.Change.Vault
	}
	waiting := slices.DeleteFunc(slices.Clone(update.Files), func(file history.File) bool {
		_, err := os.Lstat(filepath.Join(dir, file.Temp))
		return err != nil
	})
	isForbidden := func(file history.File) bool {
		return !slices.Contains(ix.Leftovers, file.Temp) || ix.CheckWritable(file.Page) != nil
	}
	if !isHere || slices.ContainsFunc(waiting, isForbidden) {
		return log.Finish(update, waiting)
	}
	if err := publish(root, log, update, waiting); !errors.Is(err, errOutdated) {
		return err
	}
	return nil
}

func writeError(page string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w; check the free space and the folder's permissions",
		page, catalog.Cause(err))
}

// isAsRead reports whether a page still has this checksum, which is "" for one that did not exist.
func isAsRead(root *os.Root, file, sum string) bool {
	text, err := root.ReadFile(file)
	if err != nil {
		return sum == "" && errors.Is(err, fs.ErrNotExist)
	}
	return page.Checksum(string(text)) == sum
}

func discard(root *os.Root, files []history.File) {
	for _, file := range files {
		_ = root.Remove(file.Temp)
	}
}

// syncFolders makes renames durable. The folders above a new page may be new too.
// Windows and some network file systems cannot do it, and the page is written either way.
func syncFolders(root *os.Root, files []history.File) {
	folders := map[string]bool{}
	for _, file := range files {
		folder := path.Dir(file.Page)
		folders[folder] = true
		for file.Before == "" && folder != "." {
			folder = path.Dir(folder)
			folders[folder] = true
		}
	}
	for folder := range folders {
		dir, err := root.Open(folder)
		if err == nil {
			_ = dir.Sync()
			_ = dir.Close()
		}
	}
}
