package skill

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/link"
	"github.com/rss-ingest/rss-ingest/internal/prose"
	"github.com/rss-ingest/rss-ingest/state"
)

// nameOf is a feed's heading: the user's name for it, else its own title, else its bare address.
func nameOf(entry state.Subscription, cursor *state.Cursor) string {
	switch {
	case entry.Name != "":
		return prose.Truncate(link.Scrub(entry.Name), 200)
	case cursor != nil && cursor.Title != "":
		return cursor.Title
	case entry.URL == "" && cursor != nil:
		return cursor.URL
	}
	return prose.Truncate(link.Bare(entry.URL), 200)
}

// findFeed resolves an id, a URL or a name, in that order.
func findFeed(list *state.FeedList, known *state.State, wanted string) (state.Subscription, error) {
	ids := []string{strings.ToLower(wanted)}
	for _, address := range []string{wanted, "https://" + wanted} {
		if entry, err := state.NewSubscription("", address); err == nil {
			ids = append(ids, entry.ID)
		}
	}
	for _, id := range ids {
		if entry, found := list.Find(id); found {
			return entry, nil
		}
	}
	var named []state.Subscription
	var choices []string
	name := prose.Fold(prose.Clean(wanted))
	for _, entry := range list.Feeds {
		if prose.Fold(nameOf(entry, known.Feeds[entry.ID])) == name || link.Masked(entry.URL) == wanted {
			named, choices = append(named, entry), append(choices, entry.ID+" ("+link.Bare(entry.URL)+")")
		}
	}
	switch len(named) {
	case 0:
		return state.Subscription{}, fmt.Errorf("%w: %s", ErrNotFound, prose.Clean(link.Masked(wanted)))
	case 1:
		return named[0], nil
	}
	return state.Subscription{}, Usagef("several feeds have that name; use an id: %s", prose.Some(choices, 10))
}

// scope is the subscriptions and state as an operation found them, and the feeds it was limited to.
type scope struct {
	list   *state.FeedList
	known  *state.State
	chosen []string // ids; empty for all feeds
}

func (s *Skill) scope(load func() (*state.State, error), wanted []string) (scope, error) {
	list, err := s.feedList()
	if err != nil {
		return scope{}, err
	}
	known, err := load()
	if err != nil {
		return scope{}, err
	}
	found := scope{list: list, known: known}
	for _, name := range wanted {
		entry, err := findFeed(list, known, name)
		if err != nil {
			return scope{}, Usagef("feed %w\nhint: %s shows the ids", err, s.Spell(Call{Name: "list"}))
		}
		found.chosen = append(found.chosen, entry.ID)
	}
	return found, nil
}

func (c scope) includes(feedID string) bool {
	return len(c.chosen) == 0 || slices.Contains(c.chosen, feedID)
}

// pollable leaves out disabled feeds, unless they were asked for by name.
func (c scope) pollable() []state.Subscription {
	return slices.DeleteFunc(slices.Clone(c.list.Feeds), func(entry state.Subscription) bool {
		return !c.includes(entry.ID) || entry.Disabled && len(c.chosen) == 0
	})
}

// feedName is the name that an item's feed has now, or had when the item arrived.
func (c scope) feedName(item *state.Item) string {
	if entry, found := c.list.Find(item.Feed); found && (entry.Name != "" || c.known.Feeds[item.Feed] != nil && c.known.Feeds[item.Feed].Title != "") {
		return nameOf(entry, c.known.Feeds[item.Feed])
	}
	return item.FeedName
}
