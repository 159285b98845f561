package vault

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/vault/catalog"
	"github.com/rss-ingest/rss-ingest/vault/page"
)

// CompanionSuffix ends the name of a new page that takes the notes on a page of the owner's.
const CompanionSuffix = catalog.CompanionSuffix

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
	LastNoted string // the day of the newest entry that was not taken back or, with none, of the newest source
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
	ix        *catalog.Index
	described []*catalog.Description // one for each of Pages
	citations func() catalog.Citations
}

// Catalog describes the pages of the vault. A missing vault has none.
func (v Vault) Catalog() (*Catalog, error) {
	ix, err := v.list()
	if err != nil {
		return nil, err
	}
	pages := slices.DeleteFunc(slices.Clone(ix.Describe()), func(d *catalog.Description) bool { return !d.IsTopic() })
	companions := ix.Companions()
	c := &Catalog{ix: ix, described: pages, Absent: ix.Root == "", Pages: make([]PageInfo, len(pages))}
	for i, d := range pages {
		c.Pages[i] = PageInfo{
			Name: ix.Name(d.Path), Path: d.Path, Title: d.Title, Aliases: d.Aliases, Tags: d.Tags, Summary: d.Summary,
			Writable: d.IsWritable(), LastNoted: d.LastNoted, LastNote: d.LastNote, Now: d.Now, NowDate: d.NowDate,
		}
		if companion := companions[d.Path]; companion != "" {
			c.Pages[i].Companion = ix.Name(companion)
		}
	}
	c.citations = sync.OnceValue(func() catalog.Citations { return catalog.CitationsOf(pages) })
	return c, nil
}

// Address returns what Citing knows a source by: its URL or, if it has none, its date and title.
func (s Source) Address() string {
	if link.IsHTTP(s.URL) {
		return s.URL
	}
	safe, err := s.reference()
	if err != nil {
		return ""
	}
	return cmp.Or(safe.URL, safe.SourceKey())
}

// Lists reports whether any page has the source with this Address, if only for a note that was retracted.
func (c *Catalog) Lists(address string) bool {
	return len(c.citations().Citing(sourceKey(address))) > 0
}

// Citing returns the names of the pages that rest on the source with this Address. A URL may be in any spelling.
func (c *Catalog) Citing(address string) []string {
	key := sourceKey(address)
	if key == "" {
		return nil
	}
	var names []string
	for _, at := range c.citations().Citing(key) {
		if !slices.Contains(c.described[at].Withdrawn, key) {
			names = append(names, c.Pages[at].Name)
		}
	}
	return names
}

func sourceKey(address string) string {
	address = strings.TrimSpace(address)
	if safe := prose.URL(address); link.IsHTTP(safe) {
		return page.URLKey(safe)
	}
	return address
}

// Find returns the page that Record would take this name to mean, if it exists.
func (c *Catalog) Find(name string) (PageInfo, bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	file, err := c.ix.Find(name)
	at, found := slices.BinarySearchFunc(c.Pages, file, func(info PageInfo, file string) int {
		return strings.Compare(info.Path, file)
	})
	if err == nil && found {
		return c.Pages[at], true
	}
	return PageInfo{}, false
}
