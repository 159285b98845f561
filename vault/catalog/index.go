package catalog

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

// A temporary file of ours has a name with these ends. It is hidden and not .md, so note apps never show it.
const (
	TempPrefix = ".rss-ingest-"
	TempSuffix = ".tmp"
)

// Index lists the files of a vault. Paths are relative to it, with forward slashes.
// It fills itself in as it is asked, and so is not safe for concurrent use.
type Index struct {
	Folders     Folders
	Root        string // the vault's absolute path, with no symlink in it; "" when the vault does not exist
	Pages       []string
	Symlinks    []string // names for pages that are listed elsewhere, or that lead nowhere
	Attachments []string
	Leftovers   []string         // temporary files of a writer that was killed
	Unreadable  map[string]error // by folder

	byStem    map[string][]string // folded stem to pages and symlinks
	described []*Description
	notes     map[string][]string // the pages, by the ids of their entries
	texts     []string            // of the pages
	names     nameIndex
	writable  map[string]bool // by folder
}

// List walks the vault, skipping what is hidden. A missing vault has no pages.
func List(v Folders) (*Index, error) {
	if v.Dir == "" {
		return nil, errors.New("no vault folder is set; name one with --vault")
	}
	ix := &Index{Folders: v, Unreadable: map[string]error{}, writable: map[string]bool{}}
	dir, err := filepath.Abs(v.Dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err == nil {
		ix.Root = dir
		err = ix.walk("")
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read the vault %s: %w; name a readable folder with --vault", v.Dir, Cause(err))
	}
	slices.Sort(ix.Pages)
	ix.byStem = make(map[string][]string, len(ix.Pages))
	for _, page := range slices.Concat(ix.Pages, ix.Symlinks) {
		key := text.Fold(Stem(page))
		ix.byStem[key] = append(ix.byStem[key], page)
	}
	return ix, nil
}

func (ix *Index) walk(folder string) error {
	dir, err := os.Open(ix.Abs(folder))
	if err != nil {
		return err
	}
	entries, err := dir.ReadDir(-1) // os.ReadDir would sort each folder
	_ = dir.Close()
	for _, entry := range entries {
		name := entry.Name()
		file := folder + name
		switch {
		case strings.HasPrefix(name, TempPrefix) && strings.HasSuffix(name, TempSuffix):
			ix.Leftovers = append(ix.Leftovers, file)
		case name[0] == '.':
		case entry.IsDir():
			if err := ix.walk(file + "/"); err != nil {
				ix.Unreadable[file] = err
			}
		case TrimExtension(name) == name:
			ix.Attachments = append(ix.Attachments, file)
		case entry.Type().IsRegular():
			ix.Pages = append(ix.Pages, file)
		case entry.Type() == fs.ModeSymlink:
			ix.Symlinks = append(ix.Symlinks, file)
		}
	}
	return err
}

// Register makes the index know of a page that is about to be made, and its alias if it has one.
func (ix *Index) Register(page, alias string) {
	if !ix.Has(page) {
		key := text.Fold(Stem(page))
		ix.byStem[key] = append(ix.byStem[key], page)
	}
	ix.nameIndex().add(squeeze(Stem(page)), namedPage{Stem(page), page, false})
	if alias != "" {
		ix.nameIndex().add(squeeze(alias), namedPage{alias, page, true})
	}
}

// Has reports whether a page exists, or has been registered.
func (ix *Index) Has(page string) bool {
	return slices.Contains(ix.byStem[text.Fold(Stem(page))], page)
}

// Abs returns where a file of the vault is.
func (ix *Index) Abs(file string) string {
	return ix.Root + string(filepath.Separator) + filepath.FromSlash(file)
}

// Follow returns where file really is, or will be once it is created.
func (ix *Index) Follow(file string) (string, error) {
	if ix.Root == "" || file == "." {
		return file, nil
	}
	if _, err := os.Lstat(ix.Abs(file)); errors.Is(err, fs.ErrNotExist) {
		folder, err := ix.Follow(path.Dir(file))
		return path.Join(folder, path.Base(file)), err
	}
	target, err := filepath.EvalSymlinks(ix.Abs(file))
	if err != nil {
		return "", fmt.Errorf("%s cannot be followed: %w; mend or remove it", file, Cause(err))
	}
	target, _ = filepath.Rel(ix.Root, target) // a failure gives "", which is not local
	if !filepath.IsLocal(target) {
		return "", fmt.Errorf("%s is a symlink that leaves the vault; move its target into the vault", file)
	}
	return filepath.ToSlash(target), nil
}

// Name returns the shortest sure way to write page inside [[ ]].
func (ix *Index) Name(page string) string {
	if len(ix.byStem[text.Fold(Stem(page))]) <= 1 {
		return Stem(page)
	}
	return TrimExtension(page)
}

// Stem returns the name of a page's file, without folder and extension.
func Stem(page string) string { return TrimExtension(path.Base(page)) }

// TrimExtension takes ".md", in any case, off a name.
func TrimExtension(file string) string {
	if cut := len(file) - len(".md"); cut > 0 && strings.EqualFold(file[cut:], ".md") {
		return file[:cut]
	}
	return file
}

// IsUnder reports whether a file is in a folder or below.
func IsUnder(file, folder string) bool {
	return len(file) > len(folder) && file[len(folder)] == '/' && strings.EqualFold(file[:len(folder)], folder)
}

// Cause drops the operation and the absolute or temporary path from a file error.
func Cause(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	if failure, ok := errors.AsType[*os.LinkError](err); ok {
		return failure.Err
	}
	return err
}
