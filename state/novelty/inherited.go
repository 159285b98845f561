package novelty

import (
	"net/url"
	"strings"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/source/feed"
)

// pythonMemory is how many printed ids the Python skill kept for each feed.
const pythonMemory = 200

// Inherited is the Python skill's cursor. It decides a feed's first poll, and is dropped after it.
type Inherited struct {
	LastPublished time.Time `json:"last_published,omitzero"`
	Printed       []string  `json:"printed,omitempty"`
}

// printedBefore returns the test for an item that the Python skill printed, by its guid or else its link.
func (h *Inherited) printedBefore(feedURL string) func(feed.Identity) bool {
	guids, links := map[uint64]bool{}, map[uint64]bool{}
	for _, id := range h.Printed {
		links[feed.Sum(link.Canonical(id))] = true
		for _, guid := range possibleGUIDs(id, feedURL) {
			guids[feed.Sum(guid)] = true
		}
	}
	return func(item feed.Identity) bool {
		if item.GUID != 0 {
			return guids[item.GUID]
		}
		return item.Link != 0 && links[item.Link]
	}
}

// possibleGUIDs returns what a feed may have written for an id of the Python
// skill, whose parser resolved a guid such as "id-1" against the feed's address.
func possibleGUIDs(id, feedURL string) []string {
	guids := []string{id}
	base, err := url.Parse(feedURL)
	if err != nil {
		return guids
	}
	folder := base.ResolveReference(&url.URL{Path: "./"}).String()
	if rest, resolved := strings.CutPrefix(id, folder); resolved {
		guids = append(guids, rest)
	}
	root := base.ResolveReference(&url.URL{Path: "/"}).String()
	if rest, resolved := strings.CutPrefix(id, root); resolved {
		guids = append(guids, "/"+rest)
	}
	return guids
}
