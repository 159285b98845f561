package render

import (
	"fmt"

	"github.com/rss-ingest/rss-ingest/internal/feed"
	"github.com/rss-ingest/rss-ingest/internal/prose"
	"github.com/rss-ingest/rss-ingest/skill"
)

type feedsVoice interface {
	List(from int) string
	Status(from int) string
	Add(url string) string
	Enable(feedID string) string
}

func nameAndURL(subscription skill.Feed) string {
	if subscription.Name == "" {
		return subscription.URL
	}
	return prose.Escape(subscription.Name) + " — " + subscription.URL
}

// Feeds prints the subscriptions, one line each.
func (p Printer) Feeds(feeds []skill.Feed, from int) error {
	line := func(subscription skill.Feed) string {
		if subscription.Disabled {
			return subscription.ID + " " + nameAndURL(subscription) + " (disabled)\n"
		}
		return subscription.ID + " " + nameAndURL(subscription) + "\n"
	}
	return list[skill.Feed]{
		key:   "feeds",
		rows:  feeds,
		text:  line,
		empty: "(no feeds) Add one with: " + p.Voice.Add("URL"),
		next:  p.Voice.List,
		from:  from,
	}.print(p)
}

// FeedChange prints the result of an edit to one subscription.
func (p Printer) FeedChange(change skill.FeedChange) error {
	line := fmt.Sprintf("%s: %s (id %s)", change.Result, nameAndURL(change.Feed), change.ID)
	switch {
	case change.Disabled && change.Result != "disabled":
		line += ", but disabled; " + p.Voice.Enable(change.ID)
	case change.FoundAt != "":
		line += ", the feed of " + change.FoundAt
	case change.Queued > 0:
		line += "; the next fetch still prints its " + prose.Count(change.Queued, "queued item")
	}
	return p.write(p.either(line+"\n", change))
}

// NoSuchFeed prints a feed that was not found as an answer, where that is no failure.
func (p Printer) NoSuchFeed(err error) error {
	return p.write(p.either(err.Error()+"\n", map[string]string{"result": "not found"}))
}

// Imported prints the counts of an import.
func (p Printer) Imported(counts skill.Imported) error {
	line := fmt.Sprintf("imported: %d added, %d already subscribed, %d skipped\n", counts.Added, counts.Already, counts.Skipped)
	return p.write(p.either(line, counts))
}

// Exported prints the subscriptions as OPML: whole, whatever the budget, or it could not be imported again.
func (p Printer) Exported(outlines []feed.Outline) error {
	return p.write(p.either(feed.FormatOPML(outlines), map[string]any{"feeds": outlines}))
}
