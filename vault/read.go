package vault

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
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
	page, text, err := ix.read(name)
	if err != nil {
		return Page{}, err
	}
	names := []string{}
	for _, from := range ix.linkingTo(page, readMeta(text).aliases()) {
		names = append(names, ix.name(from))
	}
	slices.Sort(names)
	return Page{Page: ix.name(page), Path: page, Text: text, Backlinks: names}, nil
}

func (ix *index) read(name string) (page, text string, err error) {
	page, err = ix.find(name)
	if err != nil {
		return "", "", err
	}
	raw, err := ix.snapshot(page)
	if err != nil {
		return "", "", fmt.Errorf("%s: %w", page, cause(err))
	}
	return page, string(prose.Decode([]byte(raw.text))), nil
}

// linkingTo returns the other pages that link to a page, by its name or by one of these aliases.
func (ix *index) linkingTo(page string, aliases []string) []string {
	isAlias := map[string]bool{}
	for _, alias := range aliases {
		isAlias[nameKey(alias)] = true
	}
	return eachPage(ix, func(from string, content parts) []string {
		leadsHere := func(l pageLink) bool {
			pages := ix.linked(from, l.target)
			return slices.Contains(pages, page) || len(pages) == 0 && isAlias[nameKey(l.target)]
		}
		// Few pages have even the look of such a link, and only those are worth parsing.
		isLikely := strings.Contains(content.text, ".md") ||
			slices.ContainsFunc(bracketedLinks(content.text), leadsHere)
		if from != page && isLikely && slices.ContainsFunc(content.links(), leadsHere) {
			return []string{from}
		}
		return nil
	})
}
