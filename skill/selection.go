package skill

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/state/lists"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/source/poll"
	"github.com/rss-ingest/rss-ingest/internal/source/secret"
)

// Selection is the feeds that an operation is limited to. The zero value is all feeds.
type Selection struct {
	IDs []string
	// Names choose the same feeds again, and hold no secret: an id for each feed, and each folder's name.
	Names []string
}

// Select resolves what was given as feeds: ids, URLs, names and folders.
func (f *Feeds) Select(wanted []string) (Selection, error) {
	var selection Selection
	for _, typed := range wanted {
		source, err := f.Find(typed)
		if err == nil {
			selection.IDs = append(selection.IDs, source.ID)
			selection.Names = append(selection.Names, source.ID)
			continue
		}
		if !errors.Is(err, ErrNoSuchFeed) {
			return selection, err
		}
		inFolder := f.where(newFeedName(typed).contains)
		if len(inFolder) == 0 {
			return selection, Usagef("feed %w", err)
		}
		for _, source := range inFolder {
			selection.IDs = append(selection.IDs, source.ID)
		}
		selection.Names = append(selection.Names, prose.Clean(typed))
	}
	return selection, nil
}

// Find returns the one feed that has this id, URL or name, in that order.
func (f *Feeds) Find(typed string) (*poll.FeedSource, error) {
	name := newFeedName(typed)
	for _, id := range name.ids {
		if source := f.Source(id); source != nil {
			return source, nil
		}
	}
	named := f.where(name.describes)
	switch len(named) {
	case 0:
		return nil, fmt.Errorf("%w: %s", ErrNoSuchFeed, prose.Clean(secret.In(typed, false).Masked()))
	case 1:
		return named[0], nil
	}
	var choices []string
	for _, source := range named {
		choices = append(choices, source.ID+" ("+source.Secrets.Masked()+")")
	}
	return nil, Usagef("several feeds have that name; use an id: %s", prose.Some(choices, 10))
}

func (f *Feeds) where(wanted func(*poll.FeedSource) bool) []*poll.FeedSource {
	return slices.DeleteFunc(f.All(), func(source *poll.FeedSource) bool { return !wanted(source) })
}

// Includes reports whether a feed is among the selected.
func (s Selection) Includes(feedID string) bool {
	return len(s.IDs) == 0 || slices.Contains(s.IDs, feedID)
}

// Pollable returns the selected feeds, without the disabled ones unless they were asked for singly.
func (f *Feeds) Pollable(selection Selection) []*poll.FeedSource {
	return f.where(func(source *poll.FeedSource) bool {
		return selection.Includes(source.ID) && (!source.Disabled || slices.Contains(selection.Names, source.ID))
	})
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
		if subscription, err := lists.NewSource("", address); err == nil {
			name.ids = append(name.ids, subscription.ID)
		}
	}
	return name
}

// identifies reports whether the name is the source's id or URL, which no other feed has.
func (n feedName) identifies(source *poll.FeedSource) bool { return slices.Contains(n.ids, source.ID) }

// describes reports whether the name is one under which we print the source.
func (n feedName) describes(source *poll.FeedSource) bool {
	return text.Fold(source.Heading()) == n.folded || source.Secrets.Masked() == n.typed
}

// contains reports whether the name is that of a folder, or a path of folders, that the source is under.
func (n feedName) contains(source *poll.FeedSource) bool {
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
func (n feedName) covers(source *poll.FeedSource) bool {
	return n.identifies(source) || n.describes(source) || n.contains(source)
}

// IDsOf returns the ids that a feed would have if typed were its id or its URL, whether or not it is subscribed.
func IDsOf(typed string) []string { return newFeedName(typed).ids }
