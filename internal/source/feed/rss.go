package feed

import (
	"cmp"
	"net/url"
	"strings"
	"time"

	"github.com/mmcdole/gofeed/rss"

	"github.com/rss-ingest/rss-ingest/internal/content/date"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
)

func readRSS(surveyed *survey, address *url.URL) (*Feed, error) {
	channel, err := (&rss.Parser{}).Parse(&surveyed.pieces)
	if err != nil {
		return nil, err
	}
	more := extensions(channel.Extensions)
	feed := &Feed{
		Title:   prose.Title(cmp.Or(channel.Title, more.text("dc", "title"))),
		MovedTo: more.text("itunes", "new-feed-url"),
		Items:   make([]Item, len(channel.Items)),
	}
	feed.TTL, _ = time.ParseDuration(channel.TTL + "m") // anything but a number of minutes gives 0
	for i, entry := range channel.Items {
		feed.Items[i] = rssItem(entry, surveyed.item(i, len(channel.Items)), address)
	}
	return feed, nil
}

func rssItem(entry *rss.Item, attributes itemAttributes, address *url.URL) Item {
	more := extensions(entry.Extensions)
	base := within(address, attributes.base)
	item := Item{
		Title:   prose.Title(cmp.Or(entry.Title, more.text("dc", "title"), more.text("media", "title"))),
		Link:    Resolve(within(address, attributes.link.base), rssLink(entry)),
		Updated: date.Parse(cmp.Or(more.text("atom", "updated"), more.text("dcterms", "modified"))),
		Body: fullest(
			HTMLBody(entry.Description).under(address, attributes.summary.base),
			HTMLBody(entry.Content).under(address, attributes.content.base)),
	}
	item.Comments = Resolve(base, entry.Comments)
	item.Author = cmp.Or(strings.Join(more.texts("dc", "creator"), ", "), entry.Author, more.text("itunes", "author"))
	item.RawDate = cmp.Or(entry.Custom[renamedDate], entry.PubDate, more.text("dc", "date"),
		more.text("atom", "published"), more.text("atom", "updated"))
	if entry.GUID != nil {
		item.GUID = entry.GUID.Value
	}
	if len(entry.Enclosures) > 0 {
		item.Enclosure = Resolve(base, entry.Enclosures[0].URL)
	}
	for _, category := range entry.Categories {
		item.Categories = append(item.Categories, category.Value)
	}
	item.Categories = append(item.Categories, more.texts("dc", "subject")...)
	more.complete(&item, base)
	return item
}

func rssLink(entry *rss.Item) string {
	atomLink := extensions(entry.Extensions).first("atom", "link").Attrs["href"]
	written := cmp.Or(entry.Link, cmp.Or(entry.Links...), atomLink)
	guid := entry.GUID
	if written == "" && guid != nil && guid.IsPermalink != "false" && strings.HasPrefix(guid.Value, "/") {
		return guid.Value
	}
	return written
}
