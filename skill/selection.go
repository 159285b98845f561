package skill

import (
	"errors"
	"fmt"
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/source/poll"
	"github.com/rss-ingest/rss-ingest/internal/source/secret"
)

// feedSelection is the feeds that an operation is limited to. The zero value is all feeds.
type feedSelection struct {
	ids []string
	// names choose the same feeds again, and hold no secret: an id for each feed, and each folder's name.
	names []string
}

// selectFeeds resolves what was given as feeds: ids, URLs, names and folders.
func (w *workspace) selectFeeds(wanted []string) (feedSelection, error) {
	var selection feedSelection
	for _, typed := range wanted {
		source, err := w.findFeed(typed)
		if err == nil {
			selection.ids = append(selection.ids, source.ID)
			selection.names = append(selection.names, source.ID)
			continue
		}
		if !errors.Is(err, ErrNoSuchFeed) {
			return selection, err
		}
		inFolder := w.sourcesWhere(newFeedName(typed).contains)
		if len(inFolder) == 0 {
			return selection, Usagef("feed %w", err)
		}
		for _, source := range inFolder {
			selection.ids = append(selection.ids, source.ID)
		}
		selection.names = append(selection.names, prose.Clean(typed))
	}
	return selection, nil
}

// findFeed returns the one feed that has this id, URL or name, in that order.
func (w *workspace) findFeed(typed string) (*poll.Source, error) {
	name := newFeedName(typed)
	for _, id := range name.ids {
		if source := w.source(id); source != nil {
			return source, nil
		}
	}
	named := w.sourcesWhere(name.describes)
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

func (w *workspace) sourcesWhere(wanted func(*poll.Source) bool) []*poll.Source {
	return slices.DeleteFunc(w.allSources(), func(source *poll.Source) bool { return !wanted(source) })
}

func (s feedSelection) includes(feedID string) bool {
	return len(s.ids) == 0 || slices.Contains(s.ids, feedID)
}

// pollable returns the selected feeds, without the disabled ones unless they were asked for singly.
func (w *workspace) pollable(selection feedSelection) []*poll.Source {
	return w.sourcesWhere(func(source *poll.Source) bool {
		return selection.includes(source.ID) && (!source.Disabled || slices.Contains(selection.names, source.ID))
	})
}
