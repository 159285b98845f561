package skill

import (
	"path"
	"slices"
	"strings"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/judge/rank"
	"github.com/rss-ingest/rss-ingest/internal/judge/tfidf"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/vault"
)

// maxCitingPages is how many of the pages that cite an item are named.
const maxCitingPages = 5

// knownPages is the vault as hints see it. A vault that cannot be read has no pages.
type knownPages struct {
	catalog *vault.Catalog // nil if it could not be read
	all     []vault.PageInfo
}

func (s *Skill) readPages() knownPages {
	catalog, err := s.vault().Catalog()
	if err != nil {
		return knownPages{}
	}
	return knownPages{catalog: catalog, all: catalog.Pages}
}

// forRanking describes each page, in the same order.
func (p knownPages) forRanking() []rank.Page {
	pages := make([]rank.Page, len(p.all))
	for i, page := range p.all {
		fileName := strings.TrimSuffix(path.Base(page.Path), path.Ext(page.Path))
		pages[i].Names = append([]string{fileName}, page.Aliases...)
		if page.Title != "" && page.Title != fileName {
			pages[i].Names = append(pages[i].Names, page.Title)
		}
		pages[i].About = strings.TrimSpace(page.Summary + " " + page.LastNote)
	}
	return pages
}

func (p knownPages) namesOf(indexes []int) []string {
	names := []string{}
	for _, index := range indexes {
		names = append(names, p.all[index].Name)
	}
	return names
}

// citedAs returns the address by which a page would cite an item. It is "" if that address stands for another item.
func citedAs(item *state.Item) string {
	if item.LinkIsAnothers {
		return ""
	}
	return vault.Source{URL: item.Link, Title: item.Title, Date: item.When().Format(time.DateOnly)}.Address()
}

// citing returns the names of the first few pages that cite any of these links, or of what citedAs returns.
func (p knownPages) citing(links ...string) []string {
	names := []string{}
	for _, link := range links {
		if link == "" || len(p.all) == 0 {
			continue
		}
		for _, name := range p.catalog.Citing(link) {
			if len(names) < maxCitingPages && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

func (p knownPages) cites(link string) bool {
	return len(p.citing(link)) > 0
}

// writable returns the page that takes the notes on a page's topic: itself or its companion. It may be nil.
func (p knownPages) writable(page vault.PageInfo) *vault.PageInfo {
	if page.Writable {
		return &page
	}
	if page.Companion == "" {
		return nil
	}
	companion, found := p.catalog.Find(page.Companion)
	if !found {
		return nil
	}
	return &companion
}

// named is writable for a page that is known by a name. One that does not exist yet has only that name.
func (p knownPages) named(name string) *vault.PageInfo {
	if p.catalog != nil {
		page, found := p.catalog.Find(name)
		if found {
			return p.writable(page)
		}
	}
	return &vault.PageInfo{Name: name, Writable: true}
}

// addHints names the pages that each item mentions, and those that cite it or a copy of it.
func (w *workspace) addHints(items []ListedItem) {
	if len(items) == 0 {
		return
	}
	pages := w.readPages()
	if len(pages.all) == 0 {
		return
	}
	texts := make([]tfidf.Text, len(items))
	for i, item := range items {
		texts[i] = tfidf.Text{Title: item.Title, Lead: withoutAddresses(item.Opening)}
	}
	for i, mentioned := range rank.Hints(texts, pages.forRanking()) {
		links := []string{items[i].citedAs}
		for _, other := range items[i].AlsoIn {
			links = append(links, other.Link)
		}
		items[i].Pages = pages.namesOf(mentioned)
		items[i].RecordedIn = pages.citing(links...)
	}
}
