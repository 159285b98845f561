package subscriptions

import (
	"context"
	"maps"
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/state/lists"
)

// keepHeaders stores the headers that a feed is added with, in place of any that it had, and returns their names.
// A page may name a feed on any server, so it stores none for another origin than the one that was typed.
func keepHeaders(
	ctx context.Context, w *skill.Workspace, given lists.FeedHeaders, feed lists.Subscription,
) ([]string, error) {
	if len(given.Header) == 0 {
		return nil, nil
	}
	if existing, isSubscribed := w.Feeds.List.Find(feed.ID); isSubscribed {
		feed = existing
	}
	if !link.AtOrigin(given.Origin, feed.URL) {
		w.Warn.Printf("the feed is not at %s, so it is read without the headers; to send them, add its own URL",
			given.Origin)
		return nil, nil
	}
	w.Feeds.UseHeaders(given, feed)
	err := w.Store.EditHeaders(ctx, func(byFeed map[string]lists.FeedHeaders) { byFeed[feed.ID] = given })
	return slices.Sorted(maps.Keys(given.Header)), err
}

// forgetHeaders deletes the headers that a feed was added with, if there are any.
func forgetHeaders(ctx context.Context, w *skill.Workspace, feedID string) error {
	if !w.Feeds.HasHeaders(feedID) {
		return nil
	}
	return w.Store.EditHeaders(ctx, func(byFeed map[string]lists.FeedHeaders) { delete(byFeed, feedID) })
}
