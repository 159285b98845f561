// Package files holds the file operations that several packages need, such as a
// write that a crash cannot tear, and a read of a file that may be missing.
package files

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// Private is the mode of a file that only its owner may read.
const Private fs.FileMode = 0o600

// Exists reports whether there is a file or a folder at a path, which may be given in parts.
func Exists(path ...string) bool {
	_, err := os.Stat(filepath.Join(path...))
	return err == nil
}

// ReadIfExists returns nil, and no error, for a missing file.
func ReadIfExists(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// AsideName returns the name under which a damaged file is set aside.
func AsideName(name string) string {
	return name + ".corrupt-" + time.Now().UTC().Format("20060102T150405.000Z")
}

// Replace writes a file so that a crash leaves the old or the new one whole. It
// writes through a symlink. A new file gets mode, and an old one keeps its own.
//
// The temporary name is fixed, so that killed runs leave no growing litter.
// Callers that may write different data to one path at once must hold a lock.
func Replace(path string, data []byte, mode fs.FileMode) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if info, err := os.Stat(path); err == nil {
		if !info.Mode().IsRegular() {
			return fmt.Errorf("%s is not a regular file", path)
		}
		mode = info.Mode().Perm()
	}

	temporary := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".new")
	err := writeAndSync(temporary, data, mode)
	if err == nil {
		err = os.Rename(temporary, path)
	}
	if err != nil {
		_ = os.Remove(temporary)
		return err
	}
	syncFolder(filepath.Dir(path))
	return nil
}

func writeAndSync(path string, data []byte, mode fs.FileMode) error {
	// Removing first means that a link left at this name is never followed.
	_ = os.Remove(path)
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	// The umask may have narrowed the mode. Some file systems have no modes, so failure is ignored.
	_ = file.Chmod(mode)
	_, err = file.Write(data)
	if err == nil {
		err = file.Sync()
	}
	return errors.Join(err, file.Close())
}

// syncFolder makes a new name survive a power cut, on the systems that can.
func syncFolder(dir string) {
	folder, err := os.Open(dir)
	if err != nil {
		return
	}
	_ = folder.Sync()
	_ = folder.Close()
}
