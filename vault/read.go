package vault

import (
	"fmt"
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/vault/catalog"
	"github.com/rss-ingest/rss-ingest/vault/page"
)

// Page is the text of a page and the names of the pages that link to it.
type Page struct {
	Page      string   `json:"page"`
	Path      string   `json:"path"`
	Text      string   `json:"text"`
	Backlinks []string `json:"backlinks"`
}

// Read returns the page with this path, file stem or alias, and the pages that link to it.
func (v Vault) Read(name string) (Page, error) {
	ix, err := v.list()
	if err != nil {
		return Page{}, err
	}
	file, p, err := readNamed(ix, name)
	if err != nil {
		return Page{}, err
	}
	names := []string{}
	for _, from := range ix.LinkingTo(file, p.Meta().Aliases) {
		names = append(names, ix.Name(from))
	}
	slices.Sort(names)
	return Page{Page: ix.Name(file), Path: file, Text: p.Text(), Backlinks: names}, nil
}

func readNamed(ix *catalog.Index, name string) (file string, p *page.Page, err error) {
	file, err = ix.Find(name)
	if err != nil {
		return "", nil, err
	}
	raw, _, err := readSnapshot(ix, file)
	if err != nil {
		return "", nil, fmt.Errorf("%s: %w", file, catalog.Cause(err))
	}
	return file, page.Read(string(prose.Decode([]byte(raw.text)))), nil
}
