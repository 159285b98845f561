package skill

import (
	"cmp"
	"maps"
	"net/http"
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/config"
	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/source/poll"
	"github.com/rss-ingest/rss-ingest/internal/source/secret"
	"github.com/rss-ingest/rss-ingest/internal/source/web"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/state/lists"
)

// PerFeed is what the owner has set for single feeds, in config.yaml and when adding them.
type PerFeed struct {
	entries []perFeedEntry
	headers map[string]lists.FeedHeaders // by feed id
	pool    func() secret.Pool           // of all subscriptions; may be nil
}

// perFeedEntry is an entry of per_feed in config.yaml.
type perFeedEntry struct {
	config.Feed
	name  feedName
	owner web.OwnerCheck
}

// LoadPerFeed warns of stored headers that cannot be read, and goes on: the other feeds do not need them.
func (s *Skill) LoadPerFeed() PerFeed {
	headers, err := s.Store().Headers()
	if err != nil {
		s.Warn(err.Error())
	}
	return PerFeed{entries: s.perFeedEntries(), headers: headers}
}

func (s *Skill) perFeedEntries() []perFeedEntry {
	var entries []perFeedEntry
	for _, entry := range s.Settings.PerFeed {
		entries = append(entries, perFeedEntry{Feed: entry, name: newFeedName(entry.Feed), owner: s.Owner})
	}
	return entries
}

// NewSource returns a subscription with its secrets, headers and user agent.
func (p *PerFeed) NewSource(subscription lists.Subscription, cursor state.Cursor) *poll.FeedSource {
	source := &poll.FeedSource{Subscription: subscription, Cursor: cursor, Pool: p.pool}
	// The secrets come first, since they decide the heading by which other entries may name the feed.
	source.Header = p.headerOf(source)
	source.Secrets = secret.In(subscription.URL, p.isPublic(source)).WithHeader(source.Header)
	source.UserAgent = p.feedSettings(source).UserAgent
	return source
}

func (p *PerFeed) isPublic(source *poll.FeedSource) bool {
	return slices.ContainsFunc(p.entries, func(entry perFeedEntry) bool {
		return entry.Public && entry.appliesTo(source)
	})
}

// headerOf returns nil for most feeds. A header in config.yaml beats a stored one of the same name.
func (p *PerFeed) headerOf(source *poll.FeedSource) http.Header {
	var header http.Header
	if stored, found := p.headers[source.ID]; found && link.AtOrigin(stored.Origin, source.URL) {
		header = stored.Header.Clone()
	}
	for _, entry := range p.entries {
		if len(entry.Headers) == 0 || !entry.appliesTo(source) {
			continue
		}
		if header == nil {
			header = http.Header{}
		}
		maps.Copy(header, entry.Header())
	}
	return header
}

// feedSettings merges the user agents and switches of the entries for a source. A later entry beats an earlier one.
func (p *PerFeed) feedSettings(source *poll.FeedSource) config.Feed {
	var merged config.Feed
	for _, entry := range p.entries {
		if entry.appliesTo(source) {
			merged.Articles = merged.Articles || entry.Articles
			merged.UserAgent = cmp.Or(entry.UserAgent, merged.UserAgent)
		}
	}
	return merged
}

func (e *perFeedEntry) appliesTo(source *poll.FeedSource) bool {
	if !e.NeedsExactFeed() {
		return e.name.covers(source)
	}
	if !e.name.identifies(source) {
		return false
	}
	if len(e.Headers) == 0 {
		return true
	}
	if link.IsHTTP(e.name.typed) {
		// Headers that were meant for an https address must not go out in the clear.
		return link.AtOrigin(e.name.typed, source.URL)
	}
	// An id is short, so a stranger can work out an address of their own that has it, for an agent to add.
	return e.owner.Check(source.URL) == nil
}

// warnOfUnusedEntries names the entries of per_feed that are for no subscribed feed.
func (f *Feeds) warnOfUnusedEntries() {
	for i, entry := range f.entries {
		if slices.ContainsFunc(f.All(), entry.appliesTo) {
			continue
		}
		why := "no feed has that id, URL, name or folder"
		if entry.NeedsExactFeed() {
			why = "with headers or public, feed must be a feed's id or URL"
		}
		if slices.ContainsFunc(f.All(), entry.name.identifies) {
			why = "to send these headers, give the feed's whole URL, as it is subscribed to"
		}
		f.warn.Printf("config.yaml: per_feed entry %d is not used: %s", i+1, why)
	}
}

// UseHeaders gives headers to feeds for the length of this operation.
func (p *PerFeed) UseHeaders(given lists.FeedHeaders, subscriptions ...lists.Subscription) {
	if len(given.Header) == 0 {
		return
	}
	if p.headers == nil {
		p.headers = map[string]lists.FeedHeaders{}
	}
	for _, subscription := range subscriptions {
		p.headers[subscription.ID] = given
	}
}

// HasHeaders reports whether a feed was added with headers.
func (p *PerFeed) HasHeaders(feedID string) bool {
	_, found := p.headers[feedID]
	return found
}
