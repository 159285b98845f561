package subscriptions

import (
	"cmp"
	"context"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/config"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/source/discover"
	"github.com/rss-ingest/rss-ingest/internal/source/poll"
	"github.com/rss-ingest/rss-ingest/internal/source/scrape"
	"github.com/rss-ingest/rss-ingest/internal/source/secret"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/state/lists"
)

// AddRequest subscribes to a feed, to the feed of a page, or to the page itself.
type AddRequest struct {
	URL, Name string
	NoCheck   bool
	Starred   bool     // everything in it is wanted
	Page      bool     // read the page's own list of items
	Selector  string   // CSS that matches each of them; it implies Page
	Headers   []string // each as "Name: value"
}

// Added is a subscription, and for a web page what was found on it.
type Added struct {
	FeedChange
	Found int           `json:"found,omitempty"`
	First []PreviewItem `json:"first,omitempty"`
	// OwnFeed is a feed that the web page advertises. It is "URL" where the real one may not be printed.
	OwnFeed string `json:"own_feed,omitempty"`
	// Headers names the headers that were stored.
	Headers []string `json:"headers,omitempty"`
	// Reads is ReadsListMail or ReadsAllMail, for a mailbox that was checked.
	Reads string `json:"reads,omitempty"`
	// MayBePublic says that a part of the URL is hidden only because it looks like a secret.
	MayBePublic bool `json:"-"`
}

// Add subscribes. It reads the feed only to check and name it, so that no item is consumed.
func Add(ctx context.Context, s *skill.Skill, request AddRequest) (Added, error) {
	if link.IsMailbox(request.URL) {
		return Added{}, skill.Usagef("%w", errOwnersMailbox)
	}
	request.Selector = prose.Clean(request.Selector)
	if request.Selector != "" {
		request.Page = true
		err := scrape.CheckSelector(request.Selector)
		if err != nil {
			return Added{}, skill.Usagef("%w", err)
		}
	}
	typed, err := lists.NewSubscription("", discover.WithScheme(request.URL))
	if err != nil {
		return Added{}, skill.Usagef("%q is %w", secret.In(link.Bare(request.URL), false).Masked(), err)
	}
	spellings, err := spellingsOf(typed, request)
	if err != nil {
		return Added{}, err
	}
	err = s.Owner.CheckNew(spellings[0].URL)
	if err != nil {
		return Added{}, err
	}
	header, err := config.ParseHeaders(request.Headers)
	if err != nil {
		return Added{}, skill.BadOptionf("header", "%w", err)
	}
	// The headers are bound to the origin of the address that was typed.
	scheme, _, _ := strings.Cut(typed.URL, ":")
	headers := lists.FeedHeaders{Origin: strings.ToLower(scheme) + "://" + link.HostOf(typed.URL), Header: header}

	ctx, cancel := skill.WithDeadline(ctx, s.Settings.Deadline)
	defer cancel()
	added, err := skill.InWorkspace(ctx, s, func(w *skill.Workspace) (Added, error) {
		return add(ctx, w, request, spellings, headers)
	})
	if added.ID != typed.ID {
		added.FoundAt = shownAsTyped(typed, request)
	}
	return added, err
}

func add(
	ctx context.Context, w *skill.Workspace,
	request AddRequest, spellings []lists.Subscription, headers lists.FeedHeaders,
) (added Added, err error) {
	w.Feeds.UseHeaders(headers, spellings...)

	found := candidate{Subscription: spellings[0]}
	existing, isSubscribed := w.Feeds.List.Find(found.ID)
	// A page is looked at again, since that is how its owner sees what a selector does.
	check := !request.NoCheck && (!isSubscribed || request.Page)
	if isSubscribed && request.Page {
		existing.Page = true
		existing.Selector = cmp.Or(request.Selector, existing.Selector)
		found.Subscription = existing
		spellings = []lists.Subscription{existing}
	}
	if check {
		found, err = findFeed(ctx, w, request, spellings)
		if err != nil {
			return Added{}, err
		}
	}
	found.Name = cmp.Or(prose.Clean(request.Name), found.Name)
	found.Starred = request.Starred

	// The headers are stored first, so that no poll finds the feed without them.
	added = Added{Found: len(found.items), First: preview(found.items), OwnFeed: found.ownFeed}
	added.Headers, err = keepHeaders(ctx, w, headers, found.Subscription)
	if err != nil {
		return Added{}, err
	}
	source, result, err := subscribe(ctx, w, found.Subscription)
	if err != nil {
		return Added{}, err
	}
	added.FeedChange = FeedChange{Feed: newFeed(source), Result: result}
	added.MayBePublic = source.Secrets.MayBePublic()
	if check && result != alreadySubscribed {
		noteFirstTry(ctx, w, source)
	}
	return added, nil
}

const alreadySubscribed = "already subscribed"

// subscribe writes a subscription to feeds.txt. It returns it as the file has it, and says what was done.
func subscribe(ctx context.Context, w *skill.Workspace, wanted lists.Subscription) (*poll.FeedSource, string, error) {
	var subscription lists.Subscription
	result := alreadySubscribed
	err := w.Store.EditFeedList(ctx, func(list *lists.FeedList) error {
		existing, isSubscribed := list.Find(wanted.ID)
		if !isSubscribed {
			list.Add(wanted)
			result = "added"
		}
		if isSubscribed && wanted.Page && (!existing.Page || existing.Selector != wanted.Selector) {
			list.SetPage(existing, wanted.Selector)
			result = "changed"
		}
		if isSubscribed && wanted.IsMailbox() && existing.URL != wanted.URL {
			list.SetURL(existing, wanted.URL)
			result = "changed"
		}
		if isSubscribed && wanted.Starred && !existing.Starred {
			list.SetStarred(existing)
			result = "changed"
		}
		subscription, _ = list.Find(wanted.ID)
		return nil
	})
	return w.Feeds.NewSource(subscription, state.Cursor{}), result, err
}

// shownAsTyped returns the address that was typed, without its secrets.
func shownAsTyped(typed lists.Subscription, request AddRequest) string {
	shown := secret.Scrub(link.Bare(typed.URL))
	if !strings.Contains(request.URL, "://") {
		return strings.TrimPrefix(shown, "https://")
	}
	return shown
}

// noteFirstTry starts the first-sight window now, however late the first fetch comes, and forgets an old failure.
func noteFirstTry(ctx context.Context, w *skill.Workspace, source *poll.FeedSource) {
	err := w.Feeds.EditCursors(ctx, func(cursors *state.Cursors) {
		cursor := cursors.Edit(source.ID)
		poll.NoteSubscription(cursor, source, w.Now().UTC())
		cursor.Failure = nil
	})
	if err != nil {
		w.Warn(err.Error())
	}
}

// spellingsOf returns the subscriptions that a request may mean, likeliest first.
func spellingsOf(pasted lists.Subscription, request AddRequest) ([]lists.Subscription, error) {
	pasted.Page = request.Page
	pasted.Selector = request.Selector
	spellings := []lists.Subscription{pasted}

	known, err := lists.NewSubscription("", discover.KnownFeed(pasted.URL))
	if err == nil && !request.Page {
		return append([]lists.Subscription{known}, spellings...), nil
	}
	if request.NoCheck && !request.Page && discover.PodcastLookup(pasted.URL) != "" {
		return nil, skill.BadOptionf("no-check",
			"cannot be used for a show on Apple Podcasts, whose feed must be looked up")
	}
	address, isSecure := strings.CutPrefix(pasted.URL, "https")
	if isSecure && !strings.Contains(request.URL, "://") {
		pasted.URL = "http" + address
		spellings = append(spellings, pasted)
	}
	return spellings, nil
}
