package vault

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// isWritable reports whether a page is under agent/ or one of the folders that the owner has allowed.
func (ix *index) isWritable(page string) bool {
	writable, isKnown := ix.writable[path.Dir(page)]
	if isKnown {
		return writable
	}
	for _, folder := range append([]string{ix.vault.agentFolder()}, ix.vault.Writable...) {
		if inside, err := filepath.Rel(ix.vault.Dir, folder); err == nil && filepath.IsAbs(folder) {
			folder = inside
		}
		folder = strings.Trim(filepath.ToSlash(folder), "/")
		if !filepath.IsLocal(folder) {
			continue
		}
		if target, err := ix.follow(path.Clean(folder)); err == nil && ix.holds(target, page) {
			writable = true
		}
	}
	ix.writable[path.Dir(page)] = writable
	return writable
}

// holds reports whether file is in folder or below. Only the file system knows whether Agent/ is agent/.
func (ix *index) holds(folder, file string) bool {
	want, _ := os.Stat(ix.abs(folder))
	for file != "." {
		file = path.Dir(file)
		if info, err := os.Stat(ix.abs(file)); file == folder || err == nil && os.SameFile(info, want) {
			return true
		}
	}
	return false
}

// notWritable is the refusal for a page of the owner's. It names where notes on its topic go.
func (ix *index) notWritable(page string) error {
	advice := fmt.Sprintf("record on a new page such as %q with [[%s]] in its note", stem(page)+" news", ix.name(page))
	if companion := ix.companions()[page]; companion != "" {
		advice = fmt.Sprintf("record on its companion %q", ix.name(companion))
	}
	return fmt.Errorf("%s is outside %s/; %s, or add %q to vault_writable in the config",
		page, ix.vault.agentFolder(), advice, path.Dir(page))
}
