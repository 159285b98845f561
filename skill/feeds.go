package skill

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/rss-ingest/rss-ingest/internal/source/poll"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/state/lists"
)

// Feeds is the subscriptions, with their cursors and what the owner has set for each.
type Feeds struct {
	List    *lists.FeedList
	Cursors *state.Cursors
	PerFeed

	db       *state.DB
	listPath string
	warn     Warner
	// cursorsCorrupt is set until a poll has set a corrupt state.json aside.
	cursorsCorrupt bool
	sources        map[string]*poll.FeedSource // by feed id, made when first needed
}

// loadFeeds reads feeds.txt, the stored headers and state.json.
func (s *Skill) loadFeeds(db *state.DB) (*Feeds, error) {
	list, err := s.Store().FeedList()
	if err != nil {
		return nil, err
	}
	feeds := &Feeds{List: list, PerFeed: s.LoadPerFeed(), db: db, listPath: s.Store().FeedListPath(), warn: s.Warn}
	feeds.pool = sync.OnceValue(feeds.poolSecrets)
	db.HideKnown = func(text string) string { return feeds.pool().Hide(text) }
	feeds.Cursors, feeds.cursorsCorrupt, err = db.Cursors()
	return feeds, err
}

// Source returns a subscribed feed with its cursor and settings, or nil if no subscription has this id.
func (f *Feeds) Source(feedID string) *poll.FeedSource {
	if source := f.sources[feedID]; source != nil {
		return source
	}
	subscription, found := f.List.Find(feedID)
	if !found {
		return nil
	}
	if f.sources == nil {
		f.sources = map[string]*poll.FeedSource{}
	}
	f.sources[feedID] = f.NewSource(subscription, f.Cursors.Of(feedID))
	return f.sources[feedID]
}

// All returns the subscriptions in the order of feeds.txt.
func (f *Feeds) All() []*poll.FeedSource {
	sources := make([]*poll.FeedSource, len(f.List.Feeds))
	for i, subscription := range f.List.Feeds {
		sources[i] = f.Source(subscription.ID)
	}
	return sources
}

// NameOf is the name that an item's feed has now or, failing that, had when the item arrived.
// A mail has its sender's.
func (f *Feeds) NameOf(item *state.Item) string {
	if item.IsMail() {
		return item.FeedName
	}
	source := f.Source(item.Feed)
	// A backfill stores items without saving their feed's title.
	if source == nil || (source.GivenName() == "" && item.FeedName != "") {
		return item.FeedName
	}
	return source.Heading()
}

// Order returns a function that compares feed ids as feeds.txt lists them, with those no longer in it last.
func (f *Feeds) Order() func(a, b string) int {
	places := make(map[string]int, len(f.List.Feeds))
	for i, subscription := range f.List.Feeds {
		places[subscription.ID] = i - len(f.List.Feeds)
	}
	return func(a, b string) int { return cmp.Or(places[a]-places[b], strings.Compare(a, b)) }
}

// IsPrivate reports whether not everybody can read an item's source. Of a removed feed or a saved page we cannot tell.
func (f *Feeds) IsPrivate(item *state.Item) bool {
	source := f.Source(item.Feed)
	return source == nil || source.IsPrivate()
}

// EditCursors changes state.json, and makes the workspace see the change.
func (f *Feeds) EditCursors(ctx context.Context, edit func(*state.Cursors)) error {
	cursors, err := f.db.EditCursors(ctx, edit)
	if err != nil {
		return err
	}
	f.Cursors = cursors
	f.cursorsCorrupt = false
	f.sources = nil
	return nil
}

// WarnOfProblems tells of the lines of feeds.txt that cannot be used.
func (f *Feeds) WarnOfProblems() { f.warn.Some(f.List.Problems, "more line") }

// NoneToPoll is the error for an operation that has no feed to poll.
func (f *Feeds) NoneToPoll() error {
	if len(f.List.Feeds) > 0 {
		return fmt.Errorf("%w in %s", ErrAllDisabled, f.listPath)
	}
	return fmt.Errorf("%w in %s", ErrNoFeeds, f.listPath)
}
