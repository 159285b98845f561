package host

import (
	"path/filepath"
	"strings"
)

// IsInside reports whether path is folder or lies below it. Both are absolute.
func IsInside(path, folder string) bool {
	relative, err := filepath.Rel(withoutLinks(folder), withoutLinks(path))
	return err == nil && filepath.IsLocal(relative)
}

// isHiddenIn reports whether the way from a folder down to a path has a name that begins with a dot.
func isHiddenIn(path, folder string) bool {
	below := strings.TrimPrefix(withoutLinks(path), withoutLinks(folder))
	return strings.Contains(filepath.ToSlash(below), "/.")
}

// withoutLinks follows the symbolic links in as much of a path as exists.
func withoutLinks(path string) string {
	resolved, err := filepath.EvalSymlinks(path)
	if err == nil {
		return resolved
	}
	parent := filepath.Dir(path)
	if parent == path {
		return path
	}
	return filepath.Join(withoutLinks(parent), filepath.Base(path))
}
