package subscriptions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/source/discover"
	"github.com/rss-ingest/rss-ingest/internal/source/feed"
	"github.com/rss-ingest/rss-ingest/internal/source/scrape"
	"github.com/rss-ingest/rss-ingest/internal/source/secret"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/state/lists"
)

// Imported counts the feeds of an OPML file.
type Imported struct {
	Added   int `json:"added"`
	Already int `json:"already_subscribed"`
	Skipped int `json:"skipped"`
}

// Import subscribes to the feeds of an OPML file, without the network.
func Import(ctx context.Context, s *skill.Skill, opml []byte) (Imported, error) {
	var counts Imported
	outlines, err := feed.ParseOPML(opml)
	if errors.Is(err, feed.ErrCutOPML) {
		s.Warn(err.Error())
	} else if err != nil {
		return counts, err
	}

	var warnings, mayBePublic []string
	err = s.Store().EditFeedList(ctx, func(list *lists.FeedList) error {
		for _, outline := range outlines {
			subscription, err := subscriptionOf(outline)
			if err == nil {
				err = s.Owner.CheckNew(subscription.URL)
			}
			switch {
			case err != nil:
				counts.Skipped++
				shown := prose.Truncate(link.Bare(cmp.Or(outline.URL, outline.Name)), 100)
				warnings = append(warnings, fmt.Sprintf("skipped %q: %v", shown, err))
			case list.Has(subscription.ID):
				counts.Already++
			default:
				list.Add(subscription)
				counts.Added++
				if secret.In(subscription.URL, false).MayBePublic() {
					mayBePublic = append(mayBePublic, subscription.ID)
				}
			}
		}
		return nil
	})
	if err != nil {
		return counts, err
	}
	s.Warn.Some(warnings, "more feed")
	if len(mayBePublic) > 0 {
		const mostNamed = 20
		s.Warn(fmt.Sprintf("what looks secret in the URL of %s is hidden in their items' links too: %s. "+
			"Set `public: true` under per_feed in config.yaml for those that are public",
			prose.Count(len(mayBePublic), "feed"), prose.Some(mayBePublic, mostNamed)))
	}
	return counts, nil
}

func subscriptionOf(outline feed.Outline) (lists.Subscription, error) {
	if link.IsMailbox(outline.URL) {
		return lists.Subscription{}, errOwnersMailbox
	}
	address := discover.WithScheme(strings.ReplaceAll(outline.URL, " ", "%20"))
	subscription, err := lists.NewSubscription(outline.Name, address)
	if err == nil && outline.Selector != "" {
		err = scrape.CheckSelector(outline.Selector)
	}
	outline.Name = subscription.Name
	outline.URL = subscription.URL
	subscription.Outline = outline
	return subscription, err
}

// Export returns the subscriptions with their secrets, or they could not be imported again.
// It leaves mailboxes out, since such a list is handed to other readers.
func Export(ctx context.Context, s *skill.Skill) ([]feed.Outline, error) {
	return skill.InWorkspace(ctx, s, func(w *skill.Workspace) ([]feed.Outline, error) {
		w.Feeds.WarnOfProblems()
		outlines := []feed.Outline{}
		for _, source := range w.Feeds.All() {
			if source.IsMailbox() {
				w.Warn.Printf("the mailbox %s is left out", prose.Escape(source.Heading()))
				continue
			}
			outline := source.Outline
			outline.Name = cmp.Or(source.Name, source.Cursor.Title)
			outlines = append(outlines, outline)
		}
		return outlines, nil
	})
}
