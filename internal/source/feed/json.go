package feed

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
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
	parser := &jsonfeed.Parser{}
	document, err := parser.Parse(bytes.NewReader(text))
	cut := err != nil && !json.Valid(text)
	if cut {
		text = wholeJSONItems(text)
	}
	if err != nil {
		document, err = parser.Parse(bytes.NewReader(withoutMistyped(text)))
	}
	switch {
	case err != nil:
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

// withoutMistyped drops fields such as "author": "Bob", for one of which gofeed rejects the whole feed.
func withoutMistyped(text []byte) []byte {
	type object = map[string]json.RawMessage
	var document struct {
		Version string   `json:"version"`
		Title   string   `json:"title"`
		Expired bool     `json:"expired"`
		Items   []object `json:"items"`
	}
	err := json.Unmarshal(text, &document) // it skips a mistyped field, and still fills the others
	if err != nil && document.Items == nil {
		return nil
	}
	for _, item := range document.Items {
		for name, value := range item {
			field, _ := json.Marshal(object{name: value})
			err := json.Unmarshal(field, &jsonfeed.Item{})
			if err != nil {
				delete(item, name)
			}
		}
	}
	mended, _ := json.Marshal(document) // what was just decoded can be encoded
	return mended
}

// wholeJSONItems closes a cut document after its last whole item. It is nil when there is none.
func wholeJSONItems(text []byte) []byte {
	decoder := json.NewDecoder(bytes.NewReader(text))
	err := enterItems(decoder)
	var end int64
	for err == nil && decoder.More() {
		err = decoder.Decode(&json.RawMessage{})
		if err == nil {
			end = decoder.InputOffset()
		}
	}
	if end == 0 {
		return nil
	}
	return append(bytes.Clone(text[:end]), "]}"...)
}

// enterItems reads a document up to its first item.
func enterItems(decoder *json.Decoder) error {
	_, err := decoder.Token() // the opening brace
	for err == nil {
		var key json.Token
		key, err = decoder.Token()
		if key == "items" {
			_, err = decoder.Token() // the opening bracket
			return err
		}
		if err == nil {
			err = decoder.Decode(&json.RawMessage{})
		}
	}
	return err
}

func jsonItem(entry *jsonfeed.Item, address *url.URL) Item {
	item := Item{
		GUID:       entry.ID,
		Title:      prose.PlainTitle(entry.Title),
		Link:       Resolve(address, cmp.Or(entry.URL, entry.ExternalURL)),
		Categories: entry.Tags,
		Updated:    date.Parse(entry.DateModified),
		RawDate:    cmp.Or(entry.DatePublished, entry.DateModified),
		Body: fullest(
			HTMLBody(entry.ContentHTML),
			Body{source: entry.ContentText, format: textFormat},
			Body{source: entry.Summary, format: textFormat}),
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
