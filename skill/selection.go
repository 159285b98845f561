package skill

import (
	"errors"
	"fmt"
	"slices"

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
