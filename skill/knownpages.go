package skill

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/judge/rank"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/state/novelty"
	"github.com/rss-ingest/rss-ingest/vault"
)

// maxCitingPages is how many of the pages that cite an item are named.
const maxCitingPages = 5

// KnownPages is the pages of the vault, as they bear on items. A vault that cannot be read has none.
type KnownPages struct {
	Catalog *vault.Catalog // nil if it could not be read
	Err     error          // why not
	All     []vault.PageInfo
}

// ReadPages reads the catalog of a vault.
func ReadPages(pages vault.Vault) KnownPages {
	catalog, err := pages.Catalog()
	if err != nil {
		return KnownPages{Err: err}
	}
	return KnownPages{Catalog: catalog, All: catalog.Pages}
}

// AreThere reports whether the vault's folder exists and could be read. Otherwise it cannot say what it cites.
func (p KnownPages) AreThere() bool { return p.Err == nil && !p.Catalog.Absent }

// AreMissing reports whether the vault cannot be read, or has had notes and is now gone, as when its disk is
// not mounted. It is false for a vault that was never started.
func (p KnownPages) AreMissing(db *state.DB) (bool, error) {
	if p.AreThere() {
		return false, nil
	}
	if p.Err != nil {
		return true, nil //nolint:nilerr // an unreadable vault is the answer, not a failure to find one
	}
	cited, err := db.Items.Cited(1)
	return len(cited) > 0, err
}

// ForRanking describes each page, in the same order.
func (p KnownPages) ForRanking() []rank.PageNames {
	pages := make([]rank.PageNames, len(p.All))
	for i, page := range p.All {
		pages[i].Names = KnownAs(page)
	}
	return pages
}

// KnownAs returns the names by which a text may mention a page. The first is that of its file.
func KnownAs(page vault.PageInfo) []string {
	fileName := strings.TrimSuffix(path.Base(page.Path), path.Ext(page.Path))
	names := append([]string{fileName}, page.Aliases...)
	if page.Title != "" && page.Title != fileName {
		names = append(names, page.Title)
	}
	return names
}

// NamesOf returns the names of the pages at these places in All.
func (p KnownPages) NamesOf(indexes []int) []string {
	names := []string{}
	for _, index := range indexes {
		names = append(names, p.All[index].Name)
	}
	return names
}

// CitedAs returns the address by which a page would cite an item. It is "" if that address stands for another item.
func CitedAs(item *state.Item) string {
	if item.LinkIsAnothers {
		return ""
	}
	address := cmp.Or(item.CitedLink, item.Link)
	return vault.Source{URL: address, Title: citedTitle(item), Date: item.When().Format(time.DateOnly)}.Address()
}

// citedTitle names the sender of a mail that has no address to cite, since many may use one subject on one day.
func citedTitle(item *state.Item) string {
	if item.IsMail() && item.Link == "" {
		return item.FeedName + ": " + cmp.Or(item.Title, "(no subject)")
	}
	return item.Title
}

// Citing returns the names of the first few pages that cite any of these links, or of what CitedAs returns.
func (p KnownPages) Citing(links ...string) []string {
	names := []string{}
	for _, link := range links {
		if link == "" || len(p.All) == 0 {
			continue
		}
		for _, name := range p.Catalog.Citing(link) {
			if len(names) < maxCitingPages && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// Cites reports whether any page cites a link.
func (p KnownPages) Cites(link string) bool {
	return len(p.Citing(link)) > 0
}

// Writable returns the page that takes the notes on a page's topic: itself or its companion. It may be nil.
func (p KnownPages) Writable(page vault.PageInfo) *vault.PageInfo {
	if page.Writable {
		return &page
	}
	if page.Companion == "" {
		return nil
	}
	companion, found := p.Catalog.Find(page.Companion)
	if !found {
		return nil
	}
	return &companion
}

// Named is Writable for a page that is known by a name. One that does not exist yet has only that name.
func (p KnownPages) Named(name string) *vault.PageInfo {
	if p.Catalog != nil {
		page, found := p.Catalog.Find(name)
		if found {
			return p.Writable(page)
		}
	}
	return &vault.PageInfo{Name: name, Writable: true}
}

// ForNotesOn is Named, except that a page of the owner's with no companion gives the one that would be started.
func (p KnownPages) ForNotesOn(name string) *vault.PageInfo {
	page := p.Named(name)
	if page == nil {
		return p.ForNotesOn(name + vault.CompanionSuffix)
	}
	return page
}

// CitedItems returns the items that pages cite today. marked are up to limit of those that the archive knows as
// cited. unmarked were cited by hand, and are looked for only among as many of the latest items as searched says.
func (p KnownPages) CitedItems(db *state.DB, limit, searched int) (marked, unmarked []*state.Item, err error) {
	if len(p.All) == 0 {
		return nil, nil, nil
	}
	marked, err = db.Items.Cited(limit)
	if err != nil {
		return nil, nil, err
	}
	marked = slices.DeleteFunc(marked, func(item *state.Item) bool {
		return item.Link != "" && !p.Cites(item.Link)
	})
	unmarked, err = db.Items.UncitedWithLink(searched, p.Cites)
	unmarked = slices.DeleteFunc(unmarked, func(item *state.Item) bool { return item.LinkIsAnothers })
	return marked, unmarked, err
}

// CitingEither returns the pages that cite a changed item.
// An item with no link is cited by its title, so both its present and its former title are looked for.
func (p KnownPages) CitingEither(item *state.Item, previous novelty.Version) []string {
	former := *item
	former.Title = previous.Title
	return p.Citing(CitedAs(item), CitedAs(&former))
}

// CompanionOf returns the name of the page that takes the notes on one of the owner's, or "" for any other page.
func (p KnownPages) CompanionOf(name string) string {
	if p.Catalog == nil {
		return ""
	}
	page, found := p.Catalog.Find(name)
	if !found || page.Writable {
		return ""
	}
	return p.ForNotesOn(name).Name
}
