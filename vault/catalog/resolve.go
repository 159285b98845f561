package catalog

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/vault/page"
)

const maxNameBytes = 200

// BareName returns the page that a caller means by "Page", "[[Page]]" or "[[Page#Heading|label]]".
func BareName(name string) string {
	name = strings.TrimSpace(name)
	if strings.HasPrefix(name, "[[") && strings.HasSuffix(name, "]]") {
		name, _, _ = strings.Cut(name[2:len(name)-2], "|")
		for at, r := range name {
			if r == '#' && at > 0 && name[at-1] != ' ' && !page.IsSharp(name, at) {
				name = name[:at]
				break
			}
		}
	}
	return strings.TrimPrefix(strings.TrimSpace(name), "./")
}

// byName returns the pages with this path or, failing that, whose path ends this way.
func (ix *Index) byName(name string) []string {
	if pages := ix.byPathEnd(name); len(pages) > 0 || TrimExtension(name) == name {
		return pages
	}
	return ix.byPathEnd(TrimExtension(name))
}

func (ix *Index) byPathEnd(name string) []string {
	folded := text.Fold(name)
	var whole, ending []string
	for _, page := range ix.byStem[text.Fold(path.Base(name))] {
		candidate := TrimExtension(page)
		switch {
		case candidate == name: // tells apart two files that differ only in case
			return []string{page}
		case !strings.Contains(name, "/") && strings.Contains(page, "/"):
			ending = append(ending, page)
		case text.Fold(candidate) == strings.TrimPrefix(folded, "/"):
			whole = append(whole, page)
		case strings.HasSuffix(text.Fold(candidate), "/"+folded):
			ending = append(ending, page)
		}
	}
	if len(whole) > 0 {
		return whole
	}
	return ending
}

// lookup returns the pages that have this path, file name or alias. It needs
// the pages' aliases only when the name is no file's.
func (ix *Index) lookup(name string) []string {
	if pages := ix.byName(name); len(pages) > 0 {
		return pages
	}
	if pages := ix.nameIndex().withAlias(name); len(pages) > 0 {
		return pages
	}
	return ix.nameIndex().withAlias(ix.aliasFor(name))
}

// lookupLoosely is lookup that also allows for other hyphens, spacing or number. Of
// several such pages it takes the first, preferring one that may be written.
func (ix *Index) lookupLoosely(name string) []string {
	if pages := ix.lookup(name); len(pages) > 0 {
		return pages
	}
	pages := ix.nameIndex().variants(TrimExtension(name))
	slices.Sort(pages)
	if i := slices.IndexFunc(pages, ix.IsWritable); i >= 0 {
		return pages[i : i+1]
	}
	return pages[:min(1, len(pages))]
}

// NameKey is equal for names that differ only in case, or in how their letters are encoded.
func NameKey(name string) string { return text.Fold(prose.Clean(name)) }

// Find returns the page that a name means.
func (ix *Index) Find(name string) (string, error) {
	name = BareName(name)
	candidates := ix.lookupLoosely(name)
	if len(candidates) == 0 {
		return "", fmt.Errorf("no page is named %q; look for it with vault search", name)
	}
	return ix.settle(name, candidates)
}

// settle is choose, which then follows the stubs that merges and renames have left.
func (ix *Index) settle(name string, candidates []string) (string, error) {
	const maxStubs = 10
	page, err := ix.choose(name, candidates)
	for range maxStubs {
		if err != nil {
			break
		}
		name = ix.movedTo(page)
		if name == "" || len(ix.lookup(name)) == 0 {
			break
		}
		page, err = ix.choose(name, ix.lookup(name))
	}
	return page, err
}

func (ix *Index) movedTo(page string) string {
	if known := descriptionOf(ix.described, page); known != nil {
		return known.MovedTo
	}
	return BareName(ix.Read(page).Meta().MovedTo)
}

// choose returns the one file behind the candidates for name.
func (ix *Index) choose(name string, candidates []string) (string, error) {
	var pages []string
	for _, candidate := range candidates {
		page, err := ix.Follow(candidate)
		if err != nil {
			return "", err
		}
		if TrimExtension(page) == page || strings.Contains("/"+page, "/.") {
			return "", fmt.Errorf("%s leads to %s, which is not a page; use another name", candidate, page)
		}
		pages = append(pages, page)
	}
	slices.Sort(pages)
	pages = slices.Compact(pages)
	if len(pages) == 1 {
		return pages[0], nil
	}
	const shown = 10
	if len(pages) > shown {
		pages = append(pages[:shown], fmt.Sprintf("and %d more", len(pages)-shown))
	}
	return "", fmt.Errorf("%q names several pages; give one of these paths: %s", name, strings.Join(pages, ", "))
}

// Namesake returns a page, other than the given ones, that one of the names means. It returns "" if there is none.
// A stub that leads to one of the given pages does not count.
func (ix *Index) Namesake(names []string, given ...string) string {
	for _, name := range names {
		for _, other := range ix.lookupLoosely(name) {
			file, _ := ix.settle(name, []string{other})
			if !slices.Contains(given, file) && !slices.Contains(given, other) {
				return other
			}
		}
	}
	return ""
}

// CheckSymlink returns why a symlink leads to no page of the vault, or nil.
func (ix *Index) CheckSymlink(symlink string) error {
	_, err := ix.choose(symlink, []string{symlink})
	return err
}
