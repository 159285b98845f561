package skill

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/feed"
	"github.com/rss-ingest/rss-ingest/internal/link"
	"github.com/rss-ingest/rss-ingest/internal/poll"
	"github.com/rss-ingest/rss-ingest/internal/secret"
	"github.com/rss-ingest/rss-ingest/internal/web"
	"github.com/rss-ingest/rss-ingest/state"
)

// discover returns the feed at, or belonging to, the first spelling that answers, named from its title.
// An address that does not answer is returned as it is, with a warning.
func (s *Skill) discover(ctx context.Context, list *state.FeedList, spellings []state.Subscription) (state.Subscription, error) {
	ctx, cancel := networkTime(ctx)
	defer cancel()
	options := s.webOptions()
	options.Retries = 0 // most guesses fail, and an unreachable feed is added anyway
	client := web.New(options)
	defer client.Close()

	var entry state.Subscription
	var reply *web.Response
	var err error
	for _, entry = range spellings {
		reply, err = client.Get(ctx, web.Request{URL: entry.URL, Home: entry.URL})
		if _, answered := errors.AsType[*web.StatusError](err); err == nil || answered {
			spellings[0] = entry
			break
		}
	}
	if err == nil {
		if moved, _ := state.NewSubscription("", reply.MovedTo); list.Has(moved.ID) {
			return moved, nil
		}
		var document *feed.Feed
		if document, err = parseReply(ctx, reply, entry.URL); err == nil {
			entry.Name = document.Title
			return entry, nil
		}
	}
	if errors.Is(err, feed.ErrNotFeed) {
		page, _ := reply.Body() // it was just read without fault
		reply.Close()
		return feedOfPage(ctx, client, entry.URL, reply.URL, feed.PageText(page, reply.Charset))
	}
	if web.IsRefusal(err) {
		return entry, fmt.Errorf("%s: %w", link.Bare(entry.URL), err)
	}
	s.warnf("%s could not be checked: %v", link.Bare(spellings[0].URL), err)
	return spellings[0], nil
}

func feedOfPage(ctx context.Context, client *web.Client, home, page, pageHTML string) (state.Subscription, error) {
	posts, comments := feed.Advertised(pageHTML, page)
	// What a page advertises is tried one at a time; the guesses, all at once.
	stages := append(slices.Collect(slices.Chunk(posts, 1)), feed.UsualPaths(page), comments)
	why := ""
	for i, candidates := range stages {
		found, failures := make([]state.Subscription, len(candidates)), make([]error, len(candidates))
		client.Each(ctx, candidates, func(i int, _ bool) { found[i], failures[i] = tryFeed(ctx, client, home, candidates[i]) })
		if first := slices.IndexFunc(found, func(entry state.Subscription) bool { return entry.URL != "" }); first >= 0 {
			return found[first], nil
		}
		if i == 0 && len(posts) > 0 {
			why = fmt.Sprintf(" (it names %s: %v)", link.Bare(posts[0]), failures[0])
		}
	}
	if ctx.Err() != nil {
		why = " by the deadline"
	}
	return state.Subscription{}, fmt.Errorf("no feed found at %s%s; nothing was added\nhint: give the feed's own URL", link.Bare(home), why)
}

func tryFeed(ctx context.Context, client *web.Client, home, address string) (state.Subscription, error) {
	// The password that opened the page opens its feed, on the same site.
	if pasted, err := url.Parse(home); err == nil && pasted.User != nil {
		if u, err := url.Parse(address); err == nil && u.Host == pasted.Host && u.Scheme == pasted.Scheme {
			u.User = pasted.User
			address = u.String()
		}
	}
	reply, err := client.Get(ctx, web.Request{URL: address, Home: home})
	if err != nil {
		return state.Subscription{}, err
	}
	defer reply.Close()
	document, err := parseReply(ctx, reply, address)
	if err != nil {
		return state.Subscription{}, err
	}
	return state.NewSubscription(document.Title, address)
}

func parseReply(ctx context.Context, reply *web.Response, address string) (*feed.Feed, error) {
	document, err := poll.Parse(ctx, &poll.Source{Secrets: secret.In(address, false)}, reply)
	return document.Feed, err
}
