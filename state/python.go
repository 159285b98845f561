package state

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/url"
	"strings"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/source/feed"
	"github.com/rss-ingest/rss-ingest/internal/source/secret"
)

// pythonMemory is how many printed ids the Python skill kept for each feed.
const pythonMemory = 200

// Inherited is the Python skill's cursor. It decides a feed's first poll, and is dropped after it.
type Inherited struct {
	LastPublished time.Time `json:"last_published,omitzero"`
	Printed       []string  `json:"printed,omitempty"`
}

func decodePythonState(data []byte) (*Cursors, error) {
	var old map[string]struct {
		LastPublished string   `json:"last_published"`
		SeenGUIDs     []string `json:"seen_guids"`
	}
	if err := json.Unmarshal(data, &old); err != nil || old == nil {
		return nil, cmp.Or(err, errors.New("not an object"))
	}
	state := newCursors()
	for address, cursor := range old {
		entry, err := NewSubscription("", address)
		if err != nil {
			continue // it never was a feed that could be polled
		}
		inherited := &Inherited{LastPublished: feed.ParseDate(cursor.LastPublished), Printed: cursor.SeenGUIDs}
		if other := state.Feeds[entry.ID]; other != nil { // the same feed under another spelling
			inherited.Printed = append(inherited.Printed, other.Inherited.Printed...)
			if other.Inherited.LastPublished.After(inherited.LastPublished) {
				inherited.LastPublished = other.Inherited.LastPublished
			}
		}
		state.Feeds[entry.ID] = &Cursor{URL: secret.In(entry.URL, false).Masked(), Inherited: inherited}
	}
	return state, nil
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
		return item.GUID != 0 && guids[item.GUID] || item.GUID == 0 && item.Link != 0 && links[item.Link]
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
