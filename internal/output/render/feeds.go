package render

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/source/feed"
	"github.com/rss-ingest/rss-ingest/internal/source/scrape"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/subscriptions"
)

func nameAndURL(subscription subscriptions.Feed) string {
	if subscription.Name == "" {
		return subscription.URL
	}
	return prose.Escape(subscription.Name) + " — " + subscription.URL
}

// Feeds prints the subscriptions, one line each.
func (p Printer) Feeds(feeds []subscriptions.Feed, from int) error {
	line := func(subscription subscriptions.Feed) string {
		text := subscription.ID + " " + nameAndURL(subscription)
		if subscription.Starred {
			text += " (starred)"
		}
		if subscription.Page {
			text += " (page)"
		}
		if subscription.Disabled {
			text += " (disabled)"
		}
		return text + "\n"
	}
	return list[subscriptions.Feed]{
		key:   "feeds",
		rows:  feeds,
		text:  line,
		empty: "(no feeds) Add one with: " + p.Voice.Say(addCall("URL")),
		again: call("list"),
		from:  from,
	}.print(p)
}

// FeedChange prints the result of an edit to one subscription.
func (p Printer) FeedChange(change subscriptions.FeedChange) error {
	return p.Print(p.changeLine(change), change)
}

// Added prints a new subscription, and the first items of a web page.
func (p Printer) Added(added subscriptions.Added) error {
	draw := func(count int) string {
		shown := added
		shown.First = added.First[:count]
		text := p.changeLine(added.FeedChange)
		if len(added.Headers) > 0 {
			text += "Headers stored: " + strings.Join(added.Headers, ", ") + "\n"
		}
		if added.MayBePublic {
			text += "What looks secret in its URL is hidden in its items' links too. " +
				"If the feed is public, set `public: true` for it under per_feed in config.yaml.\n"
		}
		if added.Starred {
			text += "Everything that it lists is wanted, from the next poll on.\n"
		}
		switch added.Reads {
		case subscriptions.ReadsListMail:
			text += "It is an inbox, so only newsletters and other list mail are read.\n"
		case subscriptions.ReadsAllMail:
			text += "Every message in this folder is read, personal ones too.\n"
		}
		if added.OwnFeed != "" {
			text += "The page advertises a feed, which is surer to follow: " +
				p.Voice.Say(addCall(added.OwnFeed)) + "\n"
		}
		if added.Found > 0 {
			text += "Found " + prose.Count(added.Found, "item") + ":\n"
		}
		for _, item := range shown.First {
			text += previewLine(item)
		}
		if count < added.Found {
			text += fmt.Sprintf("… and %d more\n", added.Found-count)
		}
		return p.either(text, shown)
	}
	return p.write(draw(p.fit(len(added.First), draw)))
}

func previewLine(item subscriptions.PreviewItem) string {
	line := "- " + prose.Escape(item.Title)
	if item.Published != nil {
		line += " — " + item.Published.Format(time.DateOnly)
	}
	return line + " — " + prose.URL(item.Link) + "\n"
}

// hintForAdd returns the next step after an address was not found or not subscribed to, or "".
func hintForAdd(err error, voice Voice) string {
	page, hasList := errors.AsType[*subscriptions.HasListError](err)
	missing, isMissing := errors.AsType[skill.NotStoredError](err)
	switch {
	case isMissing:
		return voice.Say(call("save").with("<url>", missing.URL)) + " stores the page, and prints its id"
	case hasList && len(page.Instead.Headers) > 0:
		items := prose.Count(page.Items, "item")
		return "the page lists " + items + "; to follow it, run the same command with " +
			voice.Option("page")
	case hasList:
		instead := call("add").with("--page", page.Instead.Page).with("--starred", page.Instead.Starred).
			with("<url>", page.Instead.URL).with("<name>", page.Instead.Name)
		return "the page lists " + prose.Count(page.Items, "item") + "; to follow it, run: " + voice.Say(instead)
	case errors.Is(err, subscriptions.ErrNoFeedFound):
		return "give the feed's own URL"
	case errors.Is(err, scrape.ErrNoItems):
		return "give " + voice.Option("selector") + " some CSS that matches each item, such as 'main h2'"
	}
	return ""
}

func (p Printer) changeLine(change subscriptions.FeedChange) string {
	line := fmt.Sprintf("%s: %s (id %s)", change.Result, nameAndURL(change.Feed), change.ID)
	switch {
	case change.Disabled && change.Result != "disabled":
		line += ", but disabled; " + p.Voice.Say(enableCall(change.ID))
	case change.FoundAt != "":
		line += ", the feed of " + change.FoundAt
	case change.Queued > 0:
		line += "; the next fetch still prints its " + prose.Count(change.Queued, "queued item")
	}
	return line + "\n"
}

// NoSuchFeed prints a feed that was not found as an answer, where that is no failure.
func (p Printer) NoSuchFeed(err error) error {
	return p.Print(err.Error()+"\n", map[string]string{"result": "not found"})
}

// Imported prints the counts of an import.
func (p Printer) Imported(counts subscriptions.Imported) error {
	line := fmt.Sprintf("imported: %d added, %d already subscribed, %d skipped\n",
		counts.Added, counts.Already, counts.Skipped)
	return p.Print(line, counts)
}

// Exported prints the subscriptions as OPML: whole, whatever the budget, or it could not be imported again.
func (p Printer) Exported(outlines []feed.Outline) error {
	return p.Print(feed.FormatOPML(outlines), map[string]any{"feeds": outlines})
}
