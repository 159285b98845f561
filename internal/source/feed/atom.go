package feed

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/mmcdole/gofeed/atom"

	"github.com/rss-ingest/rss-ingest/internal/content/date"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
)

const maxAuthors = 20

func readAtom(surveyed *survey, address *url.URL) (*Feed, error) {
	document, err := (&atom.Parser{}).Parse(&surveyed.pieces)
	if err != nil {
		return nil, err
	}
	feed := &Feed{
		Title:   prose.Title(document.Title),
		MovedTo: extensions(document.Extensions).text("itunes", "new-feed-url"),
		Items:   make([]Item, len(document.Entries)),
	}
	for i, entry := range document.Entries {
		if len(entry.Authors) == 0 {
			entry.Authors = document.Authors
		}
		feed.Items[i] = atomItem(entry, surveyed.item(i, len(document.Entries)), address)
	}
	return feed, nil
}

func atomItem(entry *atom.Entry, attributes itemAttributes, address *url.URL) Item {
	base := within(address, attributes.base)
	page, enclosure, comments := atomLinks(entry.Links)
	item := Item{
		GUID:    atomID(entry.ID, attributes.base),
		Title:   atomTitle(entry.Title, attributes.title),
		Link:    Resolve(within(address, attributes.link.base), page),
		Updated: date.Parse(entry.Updated),
		Body:    atomBody(entry.Summary, attributes.summary, address),
	}
	item.Enclosure = Resolve(base, enclosure)
	item.Comments = Resolve(base, comments)
	item.RawDate = cmp.Or(entry.Published, entry.Updated)
	if entry.Content != nil {
		item.Body = fullest(item.Body, atomBody(entry.Content.Value, attributes.content, address))
	}
	var names []string
	for _, author := range entry.Authors[:min(len(entry.Authors), maxAuthors)] {
		if author.Name != "" {
			names = append(names, author.Name)
		}
	}
	item.Author = strings.Join(names, ", ")
	for _, category := range entry.Categories {
		item.Categories = append(item.Categories, category.Term, category.Label)
	}
	extensions(entry.Extensions).complete(&item, base)
	return item
}

// atomID resolves a relative id against xml:base only, so that it stays the same when the feed moves.
func atomID(id string, base *url.URL) string {
	if id == "" || base == nil {
		return id
	}
	resolved, err := base.Parse(id)
	if err != nil {
		return id
	}
	return resolved.String()
}

func atomTitle(title string, field fieldAttributes) string {
	if strings.Contains(field.mediaType, "html") {
		return prose.Title(title)
	}
	return prose.PlainTitle(title)
}

func atomBody(content string, field fieldAttributes, address *url.URL) Body {
	// A body with no type, or in a CDATA section, is text by the standard but very often HTML in truth.
	body := untypedBody(content)
	switch {
	case strings.Contains(field.mediaType, "html"):
		body = HTMLBody(content)
	case strings.HasPrefix(field.mediaType, "text") && !field.inCDATA:
		body.isText = true
	}
	return body.under(address, field.base)
}

// atomLinks picks the entry's own link, where a web page wins over other forms such as a PDF.
func atomLinks(links []*atom.Link) (page, enclosure, comments string) {
	otherForm := ""
	for _, related := range links {
		isPage := related.Type == "" || strings.Contains(related.Type, "html")
		switch {
		case related.Rel == "alternate" && isPage:
			page = cmp.Or(page, related.Href)
		case related.Rel == "alternate":
			otherForm = cmp.Or(otherForm, related.Href)
		case related.Rel == "enclosure":
			enclosure = cmp.Or(enclosure, related.Href)
		case related.Rel == "replies" && isPage:
			comments = related.Href
		}
	}
	return cmp.Or(page, otherForm), enclosure, comments
}
