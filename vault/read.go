package vault

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/prose"
)

// Read returns the page with this path, file stem or alias, and the pages that link to it.
func (v Vault) Read(page string) (Page, error) {
	ix, err := v.list()
	if err != nil {
		return Page{}, err
	}
	name := bareName(page)
	candidates := ix.lookup(name)[name]
	if len(candidates) == 0 {
		return Page{}, fmt.Errorf("no page is named %q; look for it with vault search", name)
	}
	file, err := ix.choose(name, candidates)
	if err != nil {
		return Page{}, err
	}
	raw, err := ix.snapshot(file)
	if err != nil {
		return Page{}, fmt.Errorf("%s: %w", file, cause(err))
	}
	content, _ := split(string(prose.Decode([]byte(raw.text))))
	aliases := readMeta(content.fields(aliasKeys...)).aliases()
	return Page{ix.name(file), file, content.text, ix.backlinks(file, aliases)}, nil
}

func (ix *index) backlinks(page string, aliases []string) []string {
	isAlias := map[string]bool{}
	for _, alias := range aliases {
		isAlias[nameKey(alias)] = true
	}
	names := eachPage(ix, wholePage, func(from string, content parts) []string {
		leadsHere := func(l pageLink) bool {
			pages := ix.linked(from, l.target)
			return slices.Contains(pages, page) || len(pages) == 0 && isAlias[nameKey(l.target)]
		}
		// Few pages have even the look of such a link, and only those are worth parsing.
		likely := strings.Contains(content.text, ".md") || slices.ContainsFunc(bracketedLinks(content.text), leadsHere)
		if from != page && likely && slices.ContainsFunc(content.links(), leadsHere) {
			return []string{ix.name(from)}
		}
		return nil
	})
	slices.Sort(names)
	return append([]string{}, names...)
}
