package confine

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// NewLinks describes the symbolic links that were not there when the owner approved.
// Through one, a file of our own would be any file, or the agent's folder any folder.
func (a Approval) NewLinks(stateDir string) ([]string, error) {
	links, err := a.findLinks(stateDir)
	return slices.DeleteFunc(links, func(link string) bool { return slices.Contains(a.Links, link) }), err
}

// findLinks describes the links among our own files, and on the way to them or to a folder that may be written.
// Below those folders, the vault itself judges each page by where it really is.
func (a Approval) findLinks(stateDir string) ([]string, error) {
	finder := newLinkFinder()
	finder.along(stateDir)
	finder.along(filepath.Join(a.Vault, cmp.Or(a.AgentFolder, "agent")))
	for _, folder := range a.Writable {
		finder.along(joinRelative(a.Vault, folder))
	}
	err := fs.WalkDir(os.DirFS(stateDir), ".", func(name string, entry fs.DirEntry, err error) error {
		if errors.Is(err, fs.ErrNotExist) {
			return nil // the workspace is new, or another run has just removed this
		}
		if err != nil {
			return err
		}
		if entry.Type() == fs.ModeSymlink {
			finder.along(filepath.Join(stateDir, name))
		}
		return nil
	})
	return finder.links, err
}

type linkFinder struct {
	seen  map[string]bool
	links []string
}

func newLinkFinder() *linkFinder { return &linkFinder{seen: map[string]bool{}} }

// along notes each link that a path passes through, and each link that those lead through.
func (f *linkFinder) along(path string) {
	for ; !f.seen[path]; path = filepath.Dir(path) {
		f.seen[path] = true
		target, err := os.Readlink(path)
		if err != nil {
			continue // it is no link
		}
		f.links = append(f.links, "link "+path+" -> "+target)
		folder, err := filepath.EvalSymlinks(filepath.Dir(path))
		if err == nil {
			f.along(joinRelative(folder, target))
		}
	}
}

func joinRelative(folder, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(folder, path)
}
