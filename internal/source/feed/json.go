package feed

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"strings"

	jsonfeed "github.com/mmcdole/gofeed/json"

	"github.com/rss-ingest/rss-ingest/internal/content/date"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
)

// parseJSON reads a JSON Feed. address is the base of relative links.
func parseJSON(text []byte, address *url.URL) (*Feed, error) {
	const objectsPerItem = 4 // the item, and a few authors and attachments
	if bytes.Count(text, []byte("{")) > objectsPerItem*MaxItems {
		return nil, errTooManyItems
	}
	document, err := (&jsonfeed.Parser{}).Parse(bytes.NewReader(text))
	cut := err != nil && !json.Valid(text)
	if err != nil {
		document = salvageJSON(text)
	}
	switch {
	case cut && len(document.Items) == 0:
		return nil, fmt.Errorf("%w: malformed JSON", ErrNotFeed)
	case !strings.Contains(document.Version, "jsonfeed.org") && (document.Title == "" || len(document.Items) == 0):
		// gofeed takes any object, such as {"error": "rate limited"}, for an empty feed.
		return nil, fmt.Errorf("%w: the reply is JSON, but not JSON Feed", ErrNotFeed)
	case len(document.Items) > MaxItems:
		return nil, errTooManyItems
	}
	feed := &Feed{Title: prose.PlainTitle(document.Title), Cut: cut, Expired: document.Expired}
	for _, entry := range document.Items {
		if entry != nil {
			feed.Items = append(feed.Items, jsonItem(entry, address))
		}
	}
	return feed, nil
}

// salvageJSON reads a document that gofeed rejects, as far as its items are whole.
func salvageJSON(text []byte) *jsonfeed.Feed {
	fields := map[string]json.RawMessage{}
	var items []*jsonfeed.Item
	decoder := json.NewDecoder(bytes.NewReader(text))
	_, err := decoder.Token() // the opening brace
	for err == nil && decoder.More() {
		key, _ := decoder.Token() // after a failure, the next call fails too
		if key != "items" {
			var value json.RawMessage
			err = decoder.Decode(&value)
			fields[fmt.Sprint(key)] = value
			continue
		}
		_, err = decoder.Token() // the opening bracket
		for err == nil && decoder.More() {
			var value json.RawMessage
			var item map[string]json.RawMessage
			err = decoder.Decode(&value)
			if json.Unmarshal(value, &item) == nil && item != nil {
				items = append(items, withoutMistyped[jsonfeed.Item](item))
			}
		}
		if err == nil {
			_, err = decoder.Token() // the closing one
		}
	}
	document := withoutMistyped[jsonfeed.Feed](fields)
	document.Items = items
	return document
}

// withoutMistyped passes over fields such as "author": "Bob", for one of which gofeed rejects the whole feed.
func withoutMistyped[Object any](fields map[string]json.RawMessage) *Object {
	maps.DeleteFunc(fields, func(name string, value json.RawMessage) bool {
		field, _ := json.Marshal(map[string]json.RawMessage{name: value})
		return json.Unmarshal(field, new(Object)) != nil
	})
	object := new(Object)
	mended, _ := json.Marshal(fields) // what was just decoded can be encoded
	_ = json.Unmarshal(mended, object)
	return object
}

func jsonItem(entry *jsonfeed.Item, address *url.URL) Item {
	item := Item{
		GUID:    entry.ID,
		Title:   prose.PlainTitle(entry.Title),
		Link:    Resolve(address, cmp.Or(entry.URL, entry.ExternalURL)),
		Updated: date.Parse(entry.DateModified),
		Extras:  Extras{Categories: entry.Tags, RawDate: cmp.Or(entry.DatePublished, entry.DateModified)},
		Body: fullest(
			HTMLBody(entry.ContentHTML),
			Body{source: entry.ContentText, isText: true},
			Body{source: entry.Summary, isText: true}),
	}
	for _, author := range append(entry.Authors, entry.Author) {
		if author != nil {
			item.Author = cmp.Or(item.Author, author.Name)
		}
	}
	if entry.Attachments != nil && len(*entry.Attachments) > 0 {
		item.Enclosure = Resolve(address, (*entry.Attachments)[0].URL)
	}
	return item
}
