package feed

import (
	"github.com/cespare/xxhash/v2"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
)

// Identity is what tells an item from the others of its feed. A field that the item lacks is 0.
type Identity struct {
	GUID, Link        uint64
	Title, Text, Date uint32
}

// Identity returns the item's hashes. They are stored, so how they are made is part of the state format.
func (item *Item) Identity() Identity {
	identity := Identity{GUID: Sum(item.GUID), Link: Sum(link.Canonical(item.Link)), Title: uint32(Sum(item.Title))}
	if !item.Published.IsZero() {
		identity.Date = uint32(item.Published.Unix())
	}
	if item.GUID == "" && item.Link == "" {
		// Here the text alone decides, and a changing tracking pixel must not count.
		identity.Text = uint32(Sum(prose.Text(item.Body.HTML())))
		if identity.Text != 0 {
			return identity
		}
	}
	identity.Text = uint32(Sum(item.Body.Source()))
	return identity
}

// Sum hashes text; the empty text gives 0.
func Sum(text string) uint64 {
	if text == "" {
		return 0
	}
	return xxhash.Sum64String(text)
}
