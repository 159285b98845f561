// Package subscriptions adds, removes, imports and lists feeds, and says how each of them fares.
package subscriptions

import (
	"context"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/source/feed"
	"github.com/rss-ingest/rss-ingest/internal/source/poll"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/state/lists"
)

// Feed is a subscription as it is shown: never with its secrets.
type Feed struct {
	ID string `json:"id"`
	feed.Outline
}

func newFeed(source *poll.FeedSource) Feed {
	shown := Feed{ID: source.ID, Outline: source.Outline}
	shown.Name = source.GivenName()
	shown.URL = source.Secrets.Masked()
	return shown
}

// FeedChange is the result of an edit to one subscription.
type FeedChange struct {
	Feed
	Result string `json:"result"` // added, already subscribed, changed, removed, enabled or disabled
	// FoundAt is the page that was given, if the feed was found through it.
	FoundAt string `json:"-"`
	// Queued counts the items that are still to be printed, of a feed that is no longer polled.
	Queued int `json:"-"`
}

// List returns the subscriptions.
func List(ctx context.Context, s *skill.Skill) ([]Feed, error) {
	return skill.InWorkspace(ctx, s, func(w *skill.Workspace) ([]Feed, error) {
		w.Feeds.WarnOfProblems()
		var feeds []Feed
		for _, source := range w.Feeds.All() {
			feeds = append(feeds, newFeed(source))
		}
		return feeds, nil
	})
}

// Remove unsubscribes. The cursor stays a while, so that subscribing again repeats nothing.
func Remove(ctx context.Context, s *skill.Skill, wanted string) (FeedChange, error) {
	return editFeed(ctx, s, wanted, "removed", (*lists.FeedList).Remove)
}

// Disable pauses a feed.
func Disable(ctx context.Context, s *skill.Skill, wanted string) (FeedChange, error) {
	return editFeed(ctx, s, wanted, "disabled", func(list *lists.FeedList, subscription lists.Subscription) {
		list.SetDisabled(subscription, true)
	})
}

// Enable resumes a feed where it left off.
func Enable(ctx context.Context, s *skill.Skill, wanted string) (FeedChange, error) {
	change, err := editFeed(ctx, s, wanted, "enabled", func(list *lists.FeedList, subscription lists.Subscription) {
		list.SetDisabled(subscription, false)
	})
	change.Queued = 0
	return change, err
}

func editFeed(
	ctx context.Context, s *skill.Skill, wanted, result string, edit func(*lists.FeedList, lists.Subscription),
) (FeedChange, error) {
	return skill.InWorkspace(ctx, s, func(w *skill.Workspace) (FeedChange, error) {
		source, err := w.Feeds.Find(wanted)
		if err != nil {
			return FeedChange{}, err
		}
		change := FeedChange{Feed: newFeed(source), Result: result}
		change.Disabled = result == "disabled"
		change.Queued, err = w.DB.Queue.Count(source.ID)
		if err != nil {
			return change, err
		}
		err = w.Store.EditFeedList(ctx, func(list *lists.FeedList) error {
			// The file may have changed since it was read, so its lines are looked up again.
			if subscription, found := list.Find(source.ID); found {
				edit(list, subscription)
			}
			return nil
		})
		if err == nil && result == "removed" {
			err = forgetHeaders(ctx, w, source.ID)
		}
		return change, err
	})
}

// SubscribeConfigured adds the feeds that config.yaml lists, without the network.
func SubscribeConfigured(ctx context.Context, s *skill.Skill) error {
	if len(s.Settings.Feeds) == 0 {
		return nil
	}
	configured := lists.ParseFeedList(strings.Join(s.Settings.Feeds, "\n"))
	return s.Store().EditFeedList(ctx, func(list *lists.FeedList) error {
		for _, subscription := range configured.Feeds {
			list.Add(subscription)
		}
		return nil
	})
}
