package vault

import (
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/prose"
)

const digestFolder = "agent/digests"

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

// Catalog is what the vault holds at one moment. It leaves out templates and filed digests.
type Catalog struct {
	Pages []PageInfo // in the order of their paths

	ix     *index
	citing map[string][]string
}

// Catalog describes the pages of the vault. A missing vault has none.
func (v Vault) Catalog() (*Catalog, error) {
	ix, err := v.list()
	if err != nil {
		return nil, err
	}
	type described struct {
		PageInfo
		urls []string
	}
	pages := eachPage(ix, wholePage, func(page string, content parts) []described {
		if isTemplate(page) || isUnder(page, digestFolder) {
			return nil
		}
		m := readMeta(content.fields("aliases", "alias", "title", "tags"))
		info := PageInfo{
			Name: ix.name(page), Path: page, Title: textOf(&m.Title), Aliases: m.aliases(), Tags: texts(&m.Tags),
			Summary: summaryOf(content), Writable: isUnder(page, agentFolder) || v.checkWritable(ix, page) == nil,
		}
		return []described{{info, slices.Collect(urlsIn(content.text))}}
	})
	slices.SortFunc(pages, func(a, b described) int { return strings.Compare(a.Path, b.Path) })
	catalog := &Catalog{ix: ix, citing: map[string][]string{}}
	for _, page := range pages {
		catalog.Pages = append(catalog.Pages, page.PageInfo)
		for _, url := range page.urls {
			key := urlKey(url)
			if !slices.Contains(catalog.citing[key], page.Name) {
				catalog.citing[key] = append(catalog.citing[key], page.Name)
			}
		}
	}
	return catalog, nil
}

// Citing returns the names of the pages that hold this URL, in any of its spellings.
func (c *Catalog) Citing(url string) []string {
	return c.citing[urlKey(prose.URL(strings.TrimSpace(url)))]
}

// Find returns the one page that has this path, file name or alias.
func (c *Catalog) Find(name string) (PageInfo, bool) {
	name = bareName(name)
	paths := c.ix.lookup(name)[name]
	if len(paths) != 1 {
		return PageInfo{}, false
	}
	at, found := slices.BinarySearchFunc(c.Pages, paths[0], func(page PageInfo, path string) int {
		return strings.Compare(page.Path, path)
	})
	if !found {
		return PageInfo{}, false
	}
	return c.Pages[at], true
}

func isTemplate(page string) bool {
	for folder := range strings.SplitSeq(page, "/") {
		folder = strings.TrimLeft(folder, "0123456789_-. ")
		if strings.EqualFold(folder, "templates") || strings.EqualFold(folder, "template") {
			return true
		}
	}
	return strings.HasSuffix(stem(page), " Template")
}
