package skill

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/source/poll"
	"github.com/rss-ingest/rss-ingest/state"
)

// source returns a subscribed feed with its cursor and settings, or nil if no subscription has this id.
func (w *workspace) source(feedID string) *poll.Source {
	if source := w.sources[feedID]; source != nil {
		return source
	}
	subscription, found := w.list.Find(feedID)
	if !found {
		return nil
	}
	if w.sources == nil {
		w.sources = map[string]*poll.Source{}
	}
	w.sources[feedID] = w.newSource(subscription, w.cursors.Of(feedID))
	return w.sources[feedID]
}

// allSources returns the subscriptions in the order of feeds.txt.
func (w *workspace) allSources() []*poll.Source {
	sources := make([]*poll.Source, len(w.list.Feeds))
	for i, subscription := range w.list.Feeds {
		sources[i] = w.source(subscription.ID)
	}
	return sources
}

// feedName is how someone has named a feed: by id, URL or name, or by its folder.
type feedName struct {
	typed  string
	folded string
	ids    []string // that it is, or that it has as a URL
}

func newFeedName(typed string) feedName {
	name := feedName{typed: typed, folded: text.Fold(prose.Clean(typed)), ids: []string{strings.ToLower(typed)}}
	for _, address := range []string{typed, "https://" + typed} {
		if subscription, err := state.NewSubscription("", address); err == nil {
			name.ids = append(name.ids, subscription.ID)
		}
	}
	return name
}

// identifies reports whether the name is the source's id or URL, which no other feed has.
func (n feedName) identifies(source *poll.Source) bool { return slices.Contains(n.ids, source.ID) }

// describes reports whether the name is one under which we print the source.
func (n feedName) describes(source *poll.Source) bool {
	return text.Fold(source.Heading()) == n.folded || source.Secrets.Masked() == n.typed
}

// contains reports whether the name is that of a folder, or a path of folders, that the source is under.
func (n feedName) contains(source *poll.Source) bool {
	asPath := func(names []string) string {
		for i, name := range names {
			names[i] = strings.TrimSpace(name)
		}
		return "/" + strings.Trim(strings.Join(names, "/"), "/") + "/"
	}
	if len(source.Folder) == 0 {
		return false
	}
	folders := strings.Split(text.Fold(strings.Join(source.Folder, "/")), "/")
	return strings.Contains(asPath(folders), asPath(strings.Split(n.folded, "/")))
}

// covers reports whether the name takes in the source in any way.
func (n feedName) covers(source *poll.Source) bool {
	return n.identifies(source) || n.describes(source) || n.contains(source)
}

// feedNameOf is the name that an item's feed has now or, failing that, had when the item arrived.
func (w *workspace) feedNameOf(item *state.Item) string {
	if source := w.source(item.Feed); source != nil {
		return source.Heading()
	}
	return item.FeedName
}

// feedOrder returns a function that compares feed ids as feeds.txt lists them, with those no longer in it last.
func (w *workspace) feedOrder() func(a, b string) int {
	places := make(map[string]int, len(w.list.Feeds))
	for i, subscription := range w.list.Feeds {
		places[subscription.ID] = i - len(w.list.Feeds)
	}
	return func(a, b string) int { return cmp.Or(places[a]-places[b], strings.Compare(a, b)) }
}
