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
	"reflect"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/rss-ingest/rss-ingest/vault/history"
)

const (
	tempPrefix = ".rss-ingest-" // hidden and not .md, so note apps never show it
	tempSuffix = ".tmp"
	maxReplans = 6
)

var errOutdated = errors.New("a page keeps changing; try again when the other program is done with it")

// commit carries out a plan in three stages. It writes each new text beside its page, so
// that a full disk changes nothing. It logs the steps. Then it moves the texts into
// place, which the next writer can finish if this one is killed. The caller holds the lock.
func (p *plan) commit(ctx context.Context) error {
	_, err := withLog(p.vault, func(log *history.Log) (any, error) { return nil, p.commitTo(ctx, log) })
	return err
}

func (p *plan) commitTo(ctx context.Context, log *history.Log) error {
	latest, err := log.Pending()
	if err != nil {
		return err
	}
	if !reflect.DeepEqual(latest, p.latest) {
		return errOutdated
	}
	root, err := os.OpenRoot(p.ix.dir)
	if err != nil {
		return fmt.Errorf("cannot open the vault: %w", err)
	}
	defer func() { _ = root.Close() }()
	for _, leftover := range p.ix.leftovers {
		_ = root.Remove(leftover)
	}

	write := history.Write{Change: p.change, Steps: p.steps, Undoes: p.undoes, FirstStep: p.firstStep}
	write.Files, err = p.stage(root)
	defer discard(root, write.Files)
	if err := errors.Join(err, ctx.Err()); err != nil {
		return err
	}
	for _, d := range p.drafts {
		if !isAsRead(root, d.page, d.before.checksum()) {
			return errOutdated
		}
	}
	if len(write.Steps) == 0 && len(write.Files) == 0 && write.Undoes == "" {
		return nil
	}
	if err := log.Append(write); err != nil {
		return err
	}
	return publish(root, log, write, write.Files)
}

// stage writes the new texts to temporary files, and returns them in the order for publishing.
// A page that is to go gets one too, as the sign that this is still to be done.
func (p *plan) stage(root *os.Root) ([]history.File, error) {
	var files, lastFiles []history.File
	var staging errgroup.Group
	staging.SetLimit(8) // the file system can then flush several pages at once
	for _, d := range p.drafts {
		if d.action() == Unchanged {
			continue
		}
		file := history.File{Page: d.page, Temp: tempBeside(d.page), Before: d.before.checksum(), Remove: d.deleted}
		staging.Go(func() error { return writeError(d.page, writeSynced(root, file.Temp, d.text, d.like)) })
		if d.last {
			lastFiles = append(lastFiles, file)
		} else {
			files = append(files, file)
		}
	}
	return append(files, lastFiles...), staging.Wait()
}

func tempBeside(page string) string {
	return path.Join(path.Dir(page), tempPrefix+rand.Text()+tempSuffix)
}

func writeError(page string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w; check the free space and the folder's permissions", page, cause(err))
}

// writeSynced creates a file, with the mode and owner of another if one is given.
func writeSynced(root *os.Root, name, text string, like fs.FileInfo) error {
	if err := root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	mode := fs.FileMode(0o666)
	if like != nil {
		mode = like.Mode().Perm()
	}
	f, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if like != nil {
		copyOwner(f, like)
		_ = f.Chmod(mode) // undoes the umask; file systems without modes refuse
	}
	_, err = f.WriteString(text)
	if err == nil {
		err = f.Sync()
	}
	return errors.Join(err, f.Close())
}

// isAsRead reports whether a page still has this checksum, which is "" for one that did not exist.
func isAsRead(root *os.Root, page, sum string) bool {
	text, err := root.ReadFile(page)
	if err != nil {
		return sum == "" && errors.Is(err, fs.ErrNotExist)
	}
	return checksum(string(text)) == sum
}

// publish moves the files of a logged write into place. Editors do not take our lock, so it
// looks at each page once more. If one has changed, it stops and takes the rest out of the log.
func publish(root *os.Root, log *history.Log, write history.Write, files []history.File) error {
	defer syncFolders(root, files)
	for i, file := range files {
		var err error
		switch {
		case file.Remove && isAsRead(root, file.Page, ""):
		case !isAsRead(root, file.Page, file.Before):
			err = errOutdated
		case file.Remove:
			syncFolders(root, files[:i]) // its text must be safe in its new place first
			err = writeError(file.Page, root.Remove(file.Page))
		default:
			err = writeError(file.Page, root.Rename(file.Temp, file.Page))
		}
		if err != nil {
			return errors.Join(err, log.Abandon(write, files[i:]))
		}
	}
	return nil
}

func discard(root *os.Root, files []history.File) {
	for _, file := range files {
		_ = root.Remove(file.Temp)
	}
}

// unfinished returns the files of a write that have not taken their places.
func unfinished(dir string, write history.Write) []history.File {
	return slices.DeleteFunc(slices.Clone(write.Files), func(file history.File) bool {
		_, err := os.Lstat(filepath.Join(dir, filepath.FromSlash(file.Temp)))
		return err != nil
	})
}

// finishLatestWrite completes the work of a writer that was killed. The caller holds the lock.
func (v Vault) finishLatestWrite() error {
	_, err := withLog(v, func(log *history.Log) (any, error) { return nil, v.finishPending(log) })
	return err
}

func (v Vault) finishPending(log *history.Log) error {
	write, err := log.Pending()
	files := unfinished(v.Dir, write)
	if err != nil || len(files) == 0 {
		return err
	}
	root, err := os.OpenRoot(v.Dir)
	if err != nil {
		return fmt.Errorf("cannot open the vault: %w", err)
	}
	defer func() { _ = root.Close() }()
	defer discard(root, files)
	err = publish(root, log, write, files)
	if errors.Is(err, errOutdated) {
		return nil // somebody has edited the page since, and their text wins
	}
	return err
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
