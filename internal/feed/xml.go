package feed

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"html"
	"regexp"
	"strings"
	"time"

	"github.com/mmcdole/gofeed/atom"
	ext "github.com/mmcdole/gofeed/extensions"
	"github.com/mmcdole/gofeed/rss"

	"github.com/rss-ingest/rss-ingest/internal/prose"
)

func parseXML(text []byte) (*Feed, error) {
	document, err := trim(text)
	if err != nil {
		return nil, err
	}
	parse := document.parseRSS
	if document.root == "feed" {
		parse = document.parseAtom
	}
	feed, err := parse()
	if err != nil {
		// One character that XML forbids, such as &#8;, makes encoding/xml reject the whole document.
		forbidden := regexp.MustCompile(`(?i)&#0*(?:[0-8]|1[124-9]|2\d|3[01]|6553[45]);|&#x0*(?:[0-8bcef]|1[\da-f]|fff[ef]);|[\x{FFFE}\x{FFFF}]`)
		document.xml = forbidden.ReplaceAll(document.xml, nil)
		feed, err = parse()
	}
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		err = errors.New(syntax.Msg) // its line number is of the trimmed document
	}
	if err != nil {
		return nil, fmt.Errorf("malformed XML: %s", prose.Truncate(prose.Clean(err.Error()), 120))
	}
	feed.Cut = document.cut
	return feed, nil
}

func (t *trimmed) parseRSS() (*Feed, error) {
	channel, err := (&rss.Parser{}).Parse(bytes.NewReader(t.xml))
	if err != nil {
		return nil, err
	}
	feed := &Feed{Title: cmp.Or(channel.Title, extension(channel.Extensions, "dc", "title").Value), Items: make([]Item, len(channel.Items))}
	feed.TTL, _ = time.ParseDuration(channel.TTL + "m")
	for i, entry := range channel.Items {
		feed.Items[i] = t.rssItem(entry)
	}
	return feed, nil
}

func (t *trimmed) rssItem(entry *rss.Item) Item {
	more := entry.Extensions
	item := Item{
		Title:    cmp.Or(t.title(entry.Title), extension(more, "dc", "title").Value, extension(more, "media", "title").Value),
		Link:     cmp.Or(entry.Link, cmp.Or(entry.Links...), extension(more, "atom", "link").Attrs["href"]),
		Comments: entry.Comments,
		Author:   cmp.Or(strings.Join(values(more["dc"]["creator"]), ", "), entry.Author, extension(more, "itunes", "author").Value),
		RawDate: cmp.Or(html.UnescapeString(entry.Custom[dateElement]), entry.PubDate, extension(more, "dc", "date").Value,
			extension(more, "atom", "published").Value, extension(more, "atom", "updated").Value),
		Body: fullest(t.body(entry.Description), t.body(entry.Content)),
	}
	if entry.GUID != nil {
		item.GUID = entry.GUID.Value
		if item.Link == "" && entry.GUID.IsPermalink != "false" && strings.HasPrefix(item.GUID, "/") {
			item.Link = item.GUID
		}
	}
	if len(entry.Enclosures) > 0 {
		item.Enclosure = entry.Enclosures[0].URL
	}
	for _, category := range entry.Categories {
		item.Categories = append(item.Categories, category.Value)
	}
	item.Categories = append(item.Categories, values(more["dc"]["subject"])...)
	t.fillBody(&item, more)
	return item
}

func (t *trimmed) parseAtom() (*Feed, error) {
	source, err := (&atom.Parser{}).Parse(bytes.NewReader(t.xml))
	if err != nil {
		return nil, err
	}
	feed := &Feed{Title: source.Title, Items: make([]Item, len(source.Entries))}
	for i, entry := range source.Entries {
		if len(entry.Authors) == 0 {
			entry.Authors = source.Authors
		}
		feed.Items[i] = t.atomItem(entry)
	}
	return feed, nil
}

func (t *trimmed) atomItem(entry *atom.Entry) Item {
	item := Item{GUID: entry.ID, Title: t.title(entry.Title), RawDate: cmp.Or(entry.Published, entry.Updated), Body: t.body(entry.Summary)}
	if entry.Content != nil {
		item.Body = fullest(item.Body, t.body(entry.Content.Value))
	}
	linksToPage := false
	for _, related := range entry.Links {
		isPage := related.Type == "" || strings.Contains(related.Type, "html")
		switch related.Rel {
		case "", "alternate":
			if item.Link == "" || isPage && !linksToPage {
				item.Link, linksToPage = related.Href, isPage
			}
		case "enclosure":
			item.Enclosure = cmp.Or(item.Enclosure, related.Href)
		case "replies":
			if isPage {
				item.Comments = related.Href
			}
		}
	}
	for _, author := range entry.Authors[:min(len(entry.Authors), 20)] {
		item.Author = strings.TrimPrefix(item.Author+", "+author.Name, ", ")
	}
	for _, category := range entry.Categories {
		item.Categories = append(item.Categories, category.Term, category.Label)
	}
	t.fillBody(&item, entry.Extensions)
	return item
}

// fillBody looks in the extensions when the usual elements hold no text, as on YouTube.
func (t *trimmed) fillBody(item *Item, more ext.Extensions) {
	if len(item.Body.raw) > 0 || len(more) == 0 {
		return
	}
	media := extension(more, "media", "description")
	for _, parent := range []string{"group", "content"} {
		if nested := extension(more, "media", parent).Children["description"]; len(nested) > 0 {
			media = nested[0]
		}
	}
	item.Body = fullest(
		Body{raw: []byte(media.Value), unsure: media.Attrs["type"] != "html"},
		t.body(extension(more, "itunes", "summary").Value),
		t.body(extension(more, "dc", "description").Value),
		t.body(extension(more, "atom", "summary").Value),
		t.body(extension(more, "atom", "content").Value))
}

func extension(all ext.Extensions, prefix, name string) ext.Extension {
	if found := all[prefix][name]; len(found) > 0 {
		return found[0]
	}
	return ext.Extension{}
}

func values(elements []ext.Extension) []string {
	var texts []string
	for _, element := range elements {
		texts = append(texts, element.Value)
	}
	return texts
}
