package vault

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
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
	Now       string // as one line of Markdown, cut if it is very long
	NowDate   string // the day of Now's newest source; "" if the page does not say
}

// Catalog is what the vault holds at one moment. It leaves out templates, filed
// digests and the stubs of pages that have moved. It is safe for concurrent use.
type Catalog struct {
	Pages []PageInfo // in the order of their paths
	// Absent says that the vault's folder is not there, as when its disk is not mounted. An empty vault is not absent.
	Absent bool

	mutex     sync.Mutex // guards ix, which fills itself in as it is asked
	ix        *index
	citations func() citationTable
}

// citationTable is a hash table of what the pages cite. A large vault fills it several times faster than a map.
type citationTable [][]citingPage

type citingPage struct {
	hash uint64 // of what it cites
	page int    // its place in Pages
}

func newCitationTable(pages []*description) citationTable {
	const pagesToARow = 10
	table := make(citationTable, 1+len(pages)/pagesToARow)
	for i, d := range pages {
		for _, hash := range d.Cited {
			row := table.rowOf(hash)
			*row = append(*row, citingPage{hash, i})
		}
	}
	return table
}

func (t citationTable) rowOf(hash uint64) *[]citingPage { return &t[hash%uint64(len(t))] }

// Catalog describes the pages of the vault. A missing vault has none.
func (v Vault) Catalog() (*Catalog, error) {
	ix, err := v.list()
	if err != nil {
		return nil, err
	}
	pages := slices.DeleteFunc(slices.Clone(ix.describeAll()), func(d *description) bool { return !d.isTopic })
	companions := ix.companions()
	catalog := &Catalog{ix: ix, Absent: ix.dir == "", Pages: make([]PageInfo, len(pages))}
	for i, d := range pages {
		catalog.Pages[i] = PageInfo{
			Name: ix.name(d.Path), Path: d.Path, Title: d.Title, Aliases: d.Aliases, Tags: d.Tags, Summary: d.Summary,
			Writable: d.isWritable, LastNoted: d.LastNoted, LastNote: d.LastNote, Now: d.Now, NowDate: d.NowDate,
		}
		if companion := companions[d.Path]; companion != "" {
			catalog.Pages[i].Companion = ix.name(companion)
		}
	}
	catalog.citations = sync.OnceValue(func() citationTable { return newCitationTable(pages) })
	return catalog, nil
}

// Address returns what Citing knows a source by: its URL or, if it has none, its date and title.
func (s Source) Address() string {
	if link.IsHTTP(s.URL) {
		return s.URL
	}
	safe, err := newSource(s)
	if err != nil {
		return ""
	}
	return cmp.Or(safe.url, safe.line())
}

// Citing returns the names of the pages that cite the source with this Address. A URL may be in any spelling.
func (c *Catalog) Citing(address string) []string {
	key := strings.TrimSpace(address)
	if key == "" {
		return nil
	}
	if url := prose.URL(key); link.IsHTTP(url) {
		key = urlKey(url)
	}
	hash := xxhash.Sum64String(key)
	var names []string
	for _, citing := range *c.citations().rowOf(hash) {
		if citing.hash == hash {
			names = append(names, c.Pages[citing.page].Name)
		}
	}
	return slices.Compact(names)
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
