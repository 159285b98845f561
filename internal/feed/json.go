package feed

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	jsonfeed "github.com/mmcdole/gofeed/json"
)

func parseJSON(text []byte) (*Feed, error) {
	if bytes.Count(text, []byte("{")) > 4*MaxItems {
		return nil, errTooManyItems
	}
	source, err := (&jsonfeed.Parser{}).Parse(bytes.NewReader(text))
	cut := false
	if err != nil {
		if cut = !json.Valid(text); cut {
			text = wholeJSONItems(text)
		}
		source, err = (&jsonfeed.Parser{}).Parse(bytes.NewReader(withoutMistyped(text)))
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("%w: malformed JSON", ErrNotFeed)
	case !strings.Contains(source.Version, "jsonfeed.org") && (source.Title == "" || len(source.Items) == 0):
		// gofeed takes any object, such as {"error": "rate limited"}, for an empty feed.
		return nil, fmt.Errorf("%w: the reply is JSON, but not JSON Feed", ErrNotFeed)
	case len(source.Items) > MaxItems:
		return nil, errTooManyItems
	}
	feed := &Feed{Title: source.Title, Cut: cut}
	for _, entry := range source.Items {
		if entry != nil {
			feed.Items = append(feed.Items, jsonItem(entry))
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
		Items   []object `json:"items"`
	}
	if json.Unmarshal(text, &document) != nil && document.Items == nil {
		return nil
	}
	for _, item := range document.Items {
		for name, value := range item {
			if field, _ := json.Marshal(object{name: value}); json.Unmarshal(field, &jsonfeed.Item{}) != nil {
				delete(item, name)
			}
		}
	}
	mended, _ := json.Marshal(document)
	return mended
}

// wholeJSONItems closes a cut document after its last whole item. It is nil when there is none.
func wholeJSONItems(text []byte) []byte {
	decoder := json.NewDecoder(bytes.NewReader(text))
	var skipped json.RawMessage
	_, err := decoder.Token()
	for err == nil {
		var key json.Token
		if key, err = decoder.Token(); key == "items" {
			break
		}
		err = cmp.Or(err, decoder.Decode(&skipped))
	}
	end := int64(0)
	for _, err = decoder.Token(); err == nil && decoder.More() && decoder.Decode(&skipped) == nil; {
		end = decoder.InputOffset()
	}
	if end == 0 {
		return nil
	}
	return append(text[:end:end], "]}"...)
}

func jsonItem(entry *jsonfeed.Item) Item {
	item := Item{
		GUID:       entry.ID,
		Title:      entry.Title,
		Link:       cmp.Or(entry.URL, entry.ExternalURL),
		Categories: entry.Tags,
		RawDate:    cmp.Or(entry.DatePublished, entry.DateModified),
		Body: fullest(Body{raw: []byte(entry.ContentHTML)}, Body{raw: []byte(entry.ContentText), plain: true},
			Body{raw: []byte(entry.Summary), plain: true}),
	}
	for _, author := range append(entry.Authors, entry.Author) {
		if author != nil {
			item.Author = cmp.Or(item.Author, author.Name)
		}
	}
	if entry.Attachments != nil && len(*entry.Attachments) > 0 {
		item.Enclosure = (*entry.Attachments)[0].URL
	}
	return item
}
