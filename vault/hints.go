package vault

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/link"
	"github.com/rss-ingest/rss-ingest/internal/prose"
)

const maxHintPages = 5

// relation ties an item to a page that it mentions, or that cites it.
type relation struct {
	item   int
	page   string
	weight int // of the mention; 0 for a citation
}

// Hints returns, for each item, up to five pages that it mentions, best first,
// and up to five that cite its URL. What cannot be read gives no hints.
func (v Vault) Hints(items []Mention) []Hint {
	hints := make([]Hint, len(items))
	for i := range hints {
		hints[i] = Hint{[]string{}, []string{}}
	}
	if len(items) == 0 {
		return hints
	}
	ix, err := v.list()
	if err != nil || len(ix.pages) == 0 {
		return hints
	}
	words, urls := newConcordance(items), newURLSet(items)
	relations := eachPage(ix, wholePage, func(page string, content parts) []relation {
		if isTemplate(page) {
			return nil
		}
		return append(words.mentions(page, content), urls.citations(page, content.text)...)
	})
	slices.SortFunc(relations, func(a, b relation) int { return cmp.Or(b.weight-a.weight, strings.Compare(a.page, b.page)) })
	for _, r := range relations {
		names := &hints[r.item].Pages
		if r.weight == 0 {
			names = &hints[r.item].RecordedIn
		}
		if len(*names) == maxHintPages {
			continue
		}
		if name := ix.name(r.page); !slices.Contains(*names, name) {
			*names = append(*names, name)
		}
	}
	return hints
}

func isTemplate(page string) bool {
	for folder := range strings.SplitSeq(page, "/") {
		if folder = strings.TrimLeft(folder, "0123456789_-. "); strings.EqualFold(folder, "templates") || strings.EqualFold(folder, "template") {
			return true
		}
	}
	return strings.HasSuffix(stem(page), " Template")
}

// urlSet finds the items' URLs in pages.
type urlSet struct {
	items map[string][]int // by urlKey
	tails map[string]bool  // rule out nearly every other URL without parsing it
}

func newURLSet(items []Mention) urlSet {
	set := urlSet{map[string][]int{}, map[string]bool{}}
	for i, item := range items {
		if address := prose.URL(strings.TrimSpace(item.URL)); link.IsHTTP(address) {
			set.items[urlKey(address)] = append(set.items[urlKey(address)], i)
			set.tails[pathTail(address)] = true
		}
	}
	return set
}

func (s urlSet) citations(page, text string) []relation {
	var found []relation
	for address := range urlsIn(text) {
		if s.tails[pathTail(address)] {
			for _, item := range s.items[urlKey(address)] {
				found = append(found, relation{item: item, page: page})
			}
		}
	}
	return found
}

// pathTail returns the last segment of a URL's path, which all its spellings share.
func pathTail(address string) string {
	address, _, _ = strings.Cut(address, "#")
	address, _, _ = strings.Cut(address, "?")
	_, address, _ = strings.Cut(address, "://")
	_, address, _ = strings.Cut(address, "/")
	if strings.Contains(address, "%") {
		address, _ = url.PathUnescape(address)
	}
	address = strings.TrimRight(address, "/")
	return address[strings.LastIndexByte(address, '/')+1:]
}
