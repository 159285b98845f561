package poll

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/date"
	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/source/feed"
	"github.com/rss-ingest/rss-ingest/internal/source/secret"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/state/ids"
	"github.com/rss-ingest/rss-ingest/state/novelty"
)

// savedPrefix and the site's host stand for the feed of a saved page, so that each site is an outlet of its own.
const savedPrefix = "saved:"

// writeStar makes an item of a starred feed wanted, whatever its date and the filters say. Readers date a star by
// its post, so an old one may have been starred a minute ago.
func (w *itemWriter) writeStar(item *feed.Item, key uint64, fate novelty.Fate) error {
	stored, err := w.tx.Items.ByKey(ids.Text(key))
	if err != nil {
		return err
	}
	if stored != nil && stored.Wanted && (fate == novelty.Updated || fate == novelty.Edited) {
		return w.writeChange(item, key, fate)
	}
	if stored == nil {
		stored, err = w.originalOf(item)
		if err != nil {
			return err
		}
	}
	if stored == nil {
		stored, _, err = w.tx.AddItem(w.archived(item, key, state.StatusQueued))
		if err != nil {
			return err
		}
	}
	if stored.Wanted {
		return nil
	}
	w.source.Cursor.LastItem = w.now
	w.hadNews = true
	return w.tx.Want(stored, w.now)
}

// originalOf returns the item that a star is for, if a feed has brought it, or nil.
// The title must agree too, since the episodes of a podcast often share one link.
func (w *itemWriter) originalOf(star *feed.Item) (*state.Item, error) {
	items, err := w.tx.Items.ByLink(star.Link)
	title := text.Fold(star.Title)
	items = slices.DeleteFunc(items, func(item *state.Item) bool { return text.Fold(item.Title) != title })
	return PreferredOf(items), err
}

// PreferredOf chooses between copies of one post, given the latest first: a wanted one, else the earliest.
// It returns nil if there is none.
func PreferredOf(copies []*state.Item) *state.Item {
	var preferred *state.Item
	for _, item := range copies {
		if preferred == nil || !preferred.Wanted {
			preferred = item
		}
	}
	return preferred
}

// IsSaved reports whether an item is a page that was saved, and came from no feed.
func IsSaved(item *state.Item) bool { return strings.HasPrefix(item.Feed, savedPrefix) }

// SavedKey returns the key of the item that saving an address makes. It finds the item also if the address redirected.
func SavedKey(address string) string { return ids.Text(savedKey(address)) }

func savedKey(address string) uint64 { return feed.Sum(savedPrefix + link.Canonical(address)) }

// SourceToSave returns the source of a single page. Only what is certainly secret in its address is hidden,
// as the addresses of articles are full of ids.
func SourceToSave(address string, pool func() secret.Pool) *FeedSource {
	source := &FeedSource{Secrets: secret.In(address, true), Pool: pool}
	source.URL = address
	return source
}

// SavePage archives an article that was read from a SourceToSave.
func SavePage(tx *state.Tx, read *Article, now time.Time) (*state.Item, error) {
	source := *read.Source
	site := strings.TrimPrefix(link.HostOf(read.Address), "www.")
	source.ID = savedPrefix + site
	source.Name = prose.Truncate(cmp.Or(read.Site, site), feed.MaxFeedName)

	item := feed.Item{
		Title:     source.Hide(prose.Truncate(cmp.Or(read.Title, prose.Excerpt(read.HTML, 80)), feed.MaxTitle)),
		Link:      read.Address,
		Extras:    feed.Extras{Author: source.Hide(prose.Truncate(read.Author, feed.MaxFeedName))},
		Published: date.Parse(read.Published.Format(time.RFC3339)), // which refuses placeholders such as 1970
		Body:      feed.HTMLBody(read.WithoutHeadline()),
	}
	writer := &itemWriter{tx: tx, source: &source, now: now}
	stored, _, err := tx.AddItem(writer.archived(&item, savedKey(source.URL), state.StatusQueued))
	return stored, err
}
