package confine

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rss-ingest/rss-ingest/internal/files"
)

// WriteReadOnly gives a file of an install this content and mode, and reports whether it had another.
// Its folder stays writable, so that an owner who is not root can still replace and remove it.
func WriteReadOnly(path string, content []byte, mode fs.FileMode) (changed bool, err error) {
	info, err := os.Stat(path)
	if err == nil && info.Mode().Perm() != mode {
		// Replace keeps the mode that it finds, so the mode is set first.
		changed = true
		if err := os.Chmod(path, mode); err != nil {
			return false, err
		}
	}
	old, err := files.ReadIfExists(path)
	if err != nil {
		return false, err
	}
	if bytes.Equal(old, content) {
		return changed, nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return false, err
	}
	return true, files.Replace(path, content, mode)
}
