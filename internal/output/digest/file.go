package digest

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// CheckDestination says why a digest may not be written to an absolute path, or
// returns nil. extension is ".md" or ".html".
//
// A digest is strangers' text. So it never replaces a file that is not
// ours, and never becomes a file that a shell or another program would run.
func CheckDestination(path, extension string) error {
	hasExtension := strings.EqualFold(filepath.Ext(path), extension)
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && hasExtension:
		return nil
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("the name of a new digest file must end in %s", extension)
	case err != nil:
		return err
	case info.Mode()&fs.ModeSymlink != 0:
		return errors.New("it is a symbolic link; name the file itself")
	case !info.Mode().IsRegular():
		return errors.New("it is not an ordinary file")
	case info.Size() == 0 && (hasExtension || isTemporary(path, info)):
		return nil
	case holdsDigest(path):
		return nil
	}
	return fmt.Errorf("it exists and is not a digest, so it is left alone; name a new %s file", extension)
}

// isTemporary knows the kind of empty file that mktemp makes. Any other might be a start-up file that is still empty.
func isTemporary(path string, info fs.FileInfo) bool {
	inside, err := filepath.Rel(os.TempDir(), path)
	isHidden := strings.Contains("/"+filepath.ToSlash(inside), "/.") // which "../" is too
	return err == nil && !isHidden && info.Mode()&0o111 == 0
}

func holdsDigest(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 256))
	for _, words := range []*labels{english(), chinese()} {
		if strings.HasPrefix(string(start), "# "+words.title+titleDash) {
			return true
		}
	}
	return strings.Contains(string(start), htmlMark)
}
