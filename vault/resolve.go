package vault

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/prose"
)

const (
	agentFolder   = "agent"
	newPageFolder = "agent/pages/rss"
	maxNameBytes  = 200
)

// bareName returns the page that a caller means by "Page", "[[Page]]" or "[[Page#Heading|label]]".
func bareName(name string) string {
	name = strings.TrimSpace(name)
	if strings.HasPrefix(name, "[[") && strings.HasSuffix(name, "]]") {
		name, _, _ = strings.Cut(name[2:len(name)-2], "|")
		for at := range occurrences(name, "#") {
			if at > 0 && name[at-1] != ' ' && !isSharp(name, at) {
				name = name[:at]
				break
			}
		}
	}
	return strings.TrimPrefix(strings.TrimSpace(name), "./")
}

// byName returns the pages with this path or, failing that, whose path ends this way.
func (ix *index) byName(name string) []string {
	if pages := ix.byPathEnd(name); len(pages) > 0 || trimExtension(name) == name {
		return pages
	}
	return ix.byPathEnd(trimExtension(name))
}

func (ix *index) byPathEnd(name string) []string {
	folded := prose.Fold(name)
	var whole, ending []string
	for _, page := range ix.byStem[prose.Fold(path.Base(name))] {
		switch candidate := trimExtension(page); {
		case candidate == name: // tells apart two files that differ only in case
			return []string{page}
		case !strings.Contains(name, "/") && strings.Contains(page, "/"):
			ending = append(ending, page)
		case prose.Fold(candidate) == strings.TrimPrefix(folded, "/"):
			whole = append(whole, page)
		case strings.HasSuffix(prose.Fold(candidate), "/"+folded):
			ending = append(ending, page)
		}
	}
	if len(whole) > 0 {
		return whole
	}
	return ending
}

// lookup returns the pages that each name may mean. It opens pages, for their
// aliases, only when some name is no file's.
func (ix *index) lookup(names ...string) map[string][]string {
	found := map[string][]string{}
	var unknown []string
	for _, name := range names {
		if found[name] = ix.byName(name); len(found[name]) == 0 {
			unknown = append(unknown, name, aliasFor(name))
		}
	}
	if len(unknown) > 0 {
		owners := ix.aliasOwners(slices.Compact(unknown))
		for _, name := range names {
			for _, alias := range []string{name, aliasFor(name)} {
				if len(found[name]) == 0 {
					found[name] = owners[nameKey(alias)]
				}
			}
		}
	}
	return found
}

func nameKey(name string) string { return prose.Fold(prose.Clean(name)) }

// aliasOwners maps the keys of at least these names to the pages that have them as an alias.
func (ix *index) aliasOwners(names []string) map[string][]string {
	type claim struct{ alias, page string }
	mayHoldName := aliasFilter(names)
	claims := eachPage(ix, headOnly, func(page string, content parts) (claims []claim) {
		if field := content.fields(aliasKeys...); field != "" && mayHoldName(field) {
			for _, alias := range readMeta(field).aliases() {
				claims = append(claims, claim{nameKey(alias), page})
			}
		}
		return claims
	})
	owners := map[string][]string{}
	for _, c := range claims {
		owners[c.alias] = append(owners[c.alias], c.page)
	}
	return owners
}

// aliasFilter spares the YAML parser the fields that lack some word of every name.
func aliasFilter(names []string) func(field string) bool {
	const slowerThanParsing = 200
	words := make([][]string, len(names))
	for i, name := range names {
		words[i] = slices.Collect(prose.Tokens(name))
	}
	return func(field string) bool {
		if len(names) > slowerThanParsing || strings.Contains(field, `\`) { // an escape can spell anything
			return true
		}
		field = prose.Fold(field)
		return slices.ContainsFunc(words, func(name []string) bool {
			return !slices.ContainsFunc(name, func(word string) bool { return !strings.Contains(field, word) })
		})
	}
}

// choose returns the one file behind the candidates for name.
func (ix *index) choose(name string, candidates []string) (string, error) {
	var pages []string
	for _, candidate := range candidates {
		page, err := ix.follow(candidate)
		if err != nil {
			return "", err
		}
		if trimExtension(page) == page || strings.Contains("/"+page, "/.") {
			return "", fmt.Errorf("%s leads to %s, which is not a page; use another name", candidate, page)
		}
		pages = append(pages, page)
	}
	slices.Sort(pages)
	if pages = slices.Compact(pages); len(pages) == 1 {
		return pages[0], nil
	}
	const shown = 10
	if len(pages) > shown {
		pages = append(pages[:shown], fmt.Sprintf("and %d more", len(pages)-shown))
	}
	return "", fmt.Errorf("%q names several pages; give one of these paths: %s", name, strings.Join(pages, ", "))
}
