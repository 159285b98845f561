package catalog

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// IsWritable reports whether a page is under agent/ or one of the folders that the owner has allowed.
func (ix *Index) IsWritable(page string) bool {
	writable, isKnown := ix.writable[path.Dir(page)]
	if isKnown {
		return writable
	}
	for _, folder := range append([]string{ix.Folders.Agent}, ix.Folders.Writable...) {
		if inside, err := filepath.Rel(ix.Folders.Dir, folder); err == nil && filepath.IsAbs(folder) {
			folder = inside
		}
		folder = strings.Trim(filepath.ToSlash(folder), "/")
		if !filepath.IsLocal(folder) {
			continue
		}
		if target, err := ix.Follow(path.Clean(folder)); err == nil && ix.holds(target, page) {
			writable = true
		}
	}
	ix.writable[path.Dir(page)] = writable
	return writable
}

// holds reports whether file is in folder or below. Only the file system knows whether Agent/ is agent/.
func (ix *Index) holds(folder, file string) bool {
	want, _ := os.Stat(ix.Abs(folder))
	for file != path.Dir(file) {
		file = path.Dir(file)
		if info, err := os.Stat(ix.Abs(file)); file == folder || (err == nil && os.SameFile(info, want)) {
			return true
		}
	}
	return false
}

// CheckPath refuses what List could not name as a page or a canvas. A path from the log may be anything.
func (ix *Index) CheckPath(file string) error {
	isPage := TrimExtension(file) != file || strings.EqualFold(path.Ext(file), ".canvas")
	if isPage && fs.ValidPath(file) {
		folder, _ := ix.Follow(path.Dir(file)) // a failure gives ""
		if folder == path.Dir(file) {
			return nil
		}
	}
	return fmt.Errorf("%q is no page of this vault", file)
}

// CheckWritable refuses a page of the owner's, and names where notes on its topic go.
func (ix *Index) CheckWritable(page string) error {
	if err := ix.CheckPath(page); err != nil {
		return err
	}
	if isInstructions(Stem(page)) {
		return fmt.Errorf("%s holds instructions for agents; use another page", page)
	}
	if ix.IsWritable(page) {
		return nil
	}
	advice := fmt.Sprintf("record on a new page such as %q with [[%s]] in its note",
		Stem(page)+CompanionSuffix, ix.Name(page))
	if companion := ix.Companions()[page]; companion != "" {
		advice = fmt.Sprintf("record on its companion %q", ix.Name(companion))
	}
	return fmt.Errorf("%s is outside %s/; %s, or add %q to vault_writable in the config",
		page, ix.Folders.Agent, advice, path.Dir(page))
}
