package vault

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/rss-ingest/rss-ingest/internal/prose"
)

// PageInfo describes a page without its text.
type PageInfo struct {
	Name      string // resolves to this page inside [[ ]]
	Path      string // relative to the vault, with forward slashes
	Title     string // from the frontmatter; most pages have none
	Aliases   []string
	Tags      []string
	Summary   string // from the frontmatter, else the first line of prose
	Writable  bool   // Record may change it
	Companion string // for a page that is not writable: the name of the page under agent/ that takes its notes
	LastNoted string // the day of the newest Timeline entry, as YYYY-MM-DD
	LastNote  string // that entry's text, without its citations
}

// Catalog is what the vault holds at one moment. It leaves out templates, filed
// digests and the stubs of pages that have moved. It is safe for concurrent use.
type Catalog struct {
	Pages []PageInfo // in the order of their paths

	mutex     sync.Mutex // guards ix, which fills itself in as it is asked
	ix        *index
	citations func() []citedURL // sorted
}

type citedURL struct {
	hash uint64
	page int // its place in Pages
}

// Catalog describes the pages of the vault. A missing vault has none.
func (v Vault) Catalog() (*Catalog, error) {
	ix, err := v.list()
	if err != nil {
		return nil, err
	}
	slices.Sort(ix.pages)
	descriptions := ix.describeAll()
	companions := ix.companions()
	catalog := &Catalog{ix: ix, Pages: make([]PageInfo, 0, len(ix.pages))}
	for _, page := range ix.pages {
		d := descriptions[page]
		if !ix.isTopicPage(d) {
			continue
		}
		info := PageInfo{
			Name: ix.name(page), Path: page, Title: d.Title, Aliases: d.Aliases, Tags: d.Tags, Summary: d.Summary,
			Writable: ix.isWritable(page), LastNoted: d.LastNoted, LastNote: d.LastNote,
		}
		if companion := companions[page]; companion != "" {
			info.Companion = ix.name(companion)
		}
		catalog.Pages = append(catalog.Pages, info)
	}
	catalog.citations = sync.OnceValue(func() []citedURL {
		var citations []citedURL
		for i, page := range catalog.Pages {
			for _, hash := range descriptions[page.Path].URLs {
				citations = append(citations, citedURL{hash, i})
			}
		}
		slices.SortFunc(citations, compareCited)
		return slices.Compact(citations)
	})
	return catalog, nil
}

func compareCited(a, b citedURL) int {
	if a.hash != b.hash {
		return cmp.Compare(a.hash, b.hash)
	}
	return a.page - b.page
}

// Citing returns the names of the pages that hold this URL, in any of its spellings.
func (c *Catalog) Citing(url string) []string {
	url = prose.URL(strings.TrimSpace(url))
	if url == "" {
		return nil
	}
	hash := urlHash(url)
	citations := c.citations()
	first, _ := slices.BinarySearchFunc(citations, citedURL{hash: hash}, compareCited)
	var names []string
	for _, citation := range citations[first:] {
		if citation.hash != hash {
			break
		}
		names = append(names, c.Pages[citation.page].Name)
	}
	return names
}

// Find returns the page that Record would take this name to mean, if it exists.
func (c *Catalog) Find(name string) (PageInfo, bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	path, err := c.ix.find(name)
	at, found := slices.BinarySearchFunc(c.Pages, path, func(page PageInfo, path string) int {
		return strings.Compare(page.Path, path)
	})
	if err != nil || !found {
		return PageInfo{}, false
	}
	return c.Pages[at], true
}
