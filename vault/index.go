package vault

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
)

// index lists the files of a vault. Paths are relative to it, with forward slashes.
type index struct {
	vault       Vault
	dir         string // absolute, with no symlink in it; "" when the vault does not exist
	pages       []string
	symlinks    []string // names for pages that are listed elsewhere, or that lead nowhere
	attachments []string
	leftovers   []string // temporary files of a writer that was killed
	unreadable  []Finding
	byStem      map[string][]string // folded stem to pages and symlinks

	// These are filled in when first needed.
	described []*description
	names     nameIndex
	writable  map[string]bool // by folder

	trusted []*description // made a moment ago, and taken as they are
}

// list walks the vault, skipping what is hidden. A missing vault is an empty one.
func (v Vault) list() (*index, error) {
	if v.Dir == "" {
		return nil, errors.New("no vault folder is set; name one with --vault")
	}
	ix := &index{vault: v, writable: map[string]bool{}}
	dir, err := filepath.Abs(v.Dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err == nil {
		ix.dir = dir
		err = ix.walk("")
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read the vault %s: %w; name a readable folder with --vault", v.Dir, cause(err))
	}
	ix.byStem = make(map[string][]string, len(ix.pages))
	for _, page := range slices.Concat(ix.pages, ix.symlinks) {
		key := text.Fold(stem(page))
		ix.byStem[key] = append(ix.byStem[key], page)
	}
	return ix, nil
}

func (v Vault) notFound() error {
	return fmt.Errorf("the vault %s does not exist; name its folder with --vault", v.Dir)
}

func (ix *index) walk(folder string) error {
	dir, err := os.Open(ix.abs(folder))
	if err != nil {
		return err
	}
	entries, err := dir.ReadDir(-1) // os.ReadDir would sort, which few callers need
	_ = dir.Close()
	for _, entry := range entries {
		name := entry.Name()
		file := folder + name
		switch {
		case strings.HasPrefix(name, tempPrefix) && strings.HasSuffix(name, tempSuffix):
			ix.leftovers = append(ix.leftovers, file)
		case name[0] == '.':
		case entry.IsDir():
			if err := ix.walk(file + "/"); err != nil {
				ix.unreadable = append(ix.unreadable, findingOf(file, err))
			}
		case trimExtension(name) == name:
			ix.attachments = append(ix.attachments, file)
		case entry.Type().IsRegular():
			ix.pages = append(ix.pages, file)
		case entry.Type() == fs.ModeSymlink:
			ix.symlinks = append(ix.symlinks, file)
		}
	}
	return err
}

// register makes the index know of a page that is about to be made, and its alias if it has one.
func (ix *index) register(page, alias string) {
	if !ix.has(page) {
		key := text.Fold(stem(page))
		ix.byStem[key] = append(ix.byStem[key], page)
	}
	ix.nameIndex().add(squeeze(stem(page)), namedPage{stem(page), page, false})
	if alias != "" {
		ix.nameIndex().add(squeeze(alias), namedPage{alias, page, true})
	}
}

func (ix *index) has(page string) bool {
	return slices.Contains(ix.byStem[text.Fold(stem(page))], page)
}

func (ix *index) abs(file string) string {
	return ix.dir + string(filepath.Separator) + filepath.FromSlash(file)
}

// follow returns where file really is, or will be once it is created.
func (ix *index) follow(file string) (string, error) {
	if ix.dir == "" || file == "." {
		return file, nil
	}
	if _, err := os.Lstat(ix.abs(file)); errors.Is(err, fs.ErrNotExist) {
		folder, err := ix.follow(path.Dir(file))
		return path.Join(folder, path.Base(file)), err
	}
	target, err := filepath.EvalSymlinks(ix.abs(file))
	if err != nil {
		return "", fmt.Errorf("%s cannot be followed: %w; mend or remove it", file, cause(err))
	}
	target, err = filepath.Rel(ix.dir, target)
	if err != nil || !filepath.IsLocal(target) {
		return "", fmt.Errorf("%s is a symlink that leaves the vault; move its target into the vault", file)
	}
	return filepath.ToSlash(target), nil
}

// name returns the shortest sure way to write page inside [[ ]].
func (ix *index) name(page string) string {
	if len(ix.byStem[text.Fold(stem(page))]) <= 1 {
		return stem(page)
	}
	return trimExtension(page)
}

func stem(page string) string { return trimExtension(path.Base(page)) }

func trimExtension(file string) string {
	if cut := len(file) - len(".md"); cut > 0 && strings.EqualFold(file[cut:], ".md") {
		return file[:cut]
	}
	return file
}

func isUnder(file, folder string) bool {
	return len(file) > len(folder) && file[len(folder)] == '/' && strings.EqualFold(file[:len(folder)], folder)
}
