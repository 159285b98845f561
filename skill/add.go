package skill

import (
	"cmp"
	"context"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/feed"
	"github.com/rss-ingest/rss-ingest/internal/link"
	"github.com/rss-ingest/rss-ingest/internal/poll"
	"github.com/rss-ingest/rss-ingest/internal/prose"
	"github.com/rss-ingest/rss-ingest/state"
)

// AddRequest subscribes to a feed, or to the feed of a page.
type AddRequest struct {
	URL, Name string
	NoCheck   bool
}

// Add subscribes. It reads the feed only to name it, so that no item is consumed.
func (s *Skill) Add(ctx context.Context, request AddRequest) (FeedChange, error) {
	spellings, err := spellingsOf(request.URL)
	if err != nil {
		return FeedChange{}, err
	}
	ctx, cancel := withDeadline(ctx, s.Settings.Deadline)
	defer cancel()
	return inWorkspace(ctx, s, func(w *workspace) (FeedChange, error) { return w.add(ctx, request, spellings) })
}

func (w *workspace) add(ctx context.Context, request AddRequest, spellings []state.Subscription) (FeedChange, error) {
	subscription := spellings[0]
	check := !w.list.Has(subscription.ID) && !request.NoCheck
	if check {
		var err error
		subscription, err = w.discover(ctx, w.list, spellings)
		if err != nil {
			return FeedChange{}, err
		}
	}
	subscription.Name = cmp.Or(prose.Clean(request.Name), subscription.Name)

	result := "added"
	err := w.store().EditFeedList(ctx, func(list *state.FeedList) error {
		if !list.Add(subscription) {
			result = "already subscribed"
			subscription, _ = list.Find(subscription.ID)
		}
		return nil
	})
	if err != nil {
		return FeedChange{}, err
	}

	source := w.newSource(subscription, state.Cursor{})
	change := FeedChange{Feed: newFeed(source), Result: result}
	if pasted, _ := state.NewSubscription("", withScheme(request.URL)); pasted.ID != subscription.ID {
		change.FoundAt = prose.Clean(link.Bare(request.URL))
	}
	if check && result == "added" {
		w.noteFirstTry(ctx, source)
	}
	return change, nil
}

// noteFirstTry starts the first-sight window now, however late the first fetch comes, and forgets an old 410.
func (w *workspace) noteFirstTry(ctx context.Context, source *poll.Source) {
	err := w.editCursors(ctx, func(cursors *state.Cursors) {
		cursor := cursors.Edit(source.ID)
		poll.NoteSubscription(cursor, source, w.Now().UTC())
		cursor.Failure = nil
	})
	if err != nil {
		w.Warn(err.Error())
	}
}

func withScheme(address string) string {
	address = strings.Trim(prose.Clean(address), "<>\"'")
	if user, server, isHandle := strings.Cut(strings.TrimPrefix(address, "@"), "@"); isHandle && address[0] == '@' {
		return "https://" + server + "/@" + user // Mastodon
	}
	host, _, _ := strings.Cut(strings.TrimPrefix(address, "//"), "/")
	name, port, _ := strings.Cut(host, ":")
	if strings.HasPrefix(host, "[") || strings.Trim(port, "0123456789") == "" && (name == "localhost" || port != "" || strings.Contains(strings.Trim(name, "."), ".")) {
		return "https://" + strings.TrimPrefix(address, "//")
	}
	if strings.HasPrefix(address, "r/") {
		return "https://www.reddit.com/" + address
	}
	return address
}

// spellingsOf returns the addresses that a pasted one may mean, likeliest first.
func spellingsOf(pasted string) ([]state.Subscription, error) {
	address := withScheme(pasted)
	entry, err := state.NewSubscription("", cmp.Or(feed.KnownFeed(address), address))
	if err != nil {
		return nil, Usagef("%q is %w", link.Bare(pasted), err)
	}
	if strings.Contains(pasted, "://") || entry.URL != address {
		return []state.Subscription{entry}, nil
	}
	plain := entry
	plain.URL = "http" + strings.TrimPrefix(entry.URL, "https")
	return []state.Subscription{entry, plain}, nil
}
