package feed

import (
	"strings"
	"testing"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
)

func TestUpdated(t *testing.T) {
	const date = "2027-01-01T00:00:00Z"
	checkField(t, func(item Item) string { return item.Updated.Format(time.RFC3339) }, map[string][2]string{
		"Atom": {inAtom("", "<published>2020-01-01T00:00:00Z</published><updated>"+date+"</updated>"), date},
		"RSS":  {inRSS("<dcterms:modified>" + date + "</dcterms:modified>"), date},
		"JSON": {inJSON(`"id": "1", "date_modified": "` + date + `"`), date},
	})
}

func TestMedia(t *testing.T) {
	const film = `<media:content url="/1.mp4" medium="video">` +
		`<media:description>A storm</media:description></media:content>`
	textAndEnclosure := func(item Item) string { return prose.Text(item.Body.HTML()) + " " + item.Enclosure }
	checkField(t, textAndEnclosure, map[string][2]string{
		"alone":         {inRSS(film), "A storm https://site.example/1.mp4"},
		"after a body":  {inRSS("<description>Look.</description>" + film), "Look. A storm https://site.example/1.mp4"},
		"said already":  {inRSS("<description>A storm.</description>" + film), "A storm. https://site.example/1.mp4"},
		"in a group":    {inAtom("", "<media:group>"+film+"</media:group>"), "A storm https://site.example/1.mp4"},
		"an image only": {inRSS(`<media:content url="/1.png" medium="image"/>`), " "},
	})
}

func TestWhatAFeedSaysOfItself(t *testing.T) {
	moved := func(to string) string {
		return "<rss><channel><itunes:new-feed-url>" + to + "</itunes:new-feed-url></channel></rss>"
	}
	for document, want := range map[string]Feed{
		moved("https://new.example/feed"): {MovedTo: "https://new.example/feed"},
		moved("http://old.example/feed/"): {},
		moved("javascript:x"):             {},
		`{"version": "https://jsonfeed.org/version/1", "expired": true, "items": []}`:              {Expired: true},
		`{"version": "https://jsonfeed.org/version/1", "expired": true, "items": [{"tags": "a"}]}`: {Expired: true},
	} {
		got, err := Parse([]byte(document), "", "https://old.example/feed")
		if err != nil {
			t.Fatal(err)
		}
		if got.MovedTo != want.MovedTo || got.Expired != want.Expired {
			t.Errorf("%s: %+v", document, got)
		}
	}
}

func TestWarnings(t *testing.T) {
	long := "<description>" + strings.Repeat("word ", prose.MaxHTML/4) + "</description>"
	for name, test := range map[string]struct{ document, want string }{
		"Latin-1 with no label": {inRSS("<title>caf\xe9</title>"), "not valid UTF-8"},
		"a long item":           {inRSS(long), "1 item is cut at the limit of 2 MB"},
		"the feed's own U+FFFD": {inRSS("<title>caf\uFFFD</title>"), ""},
		"cut in a character":    {"<rss><channel><item><title>a</title></item><item><title>caf\xc3", ""},
	} {
		parsed, err := Parse([]byte(test.document), "", address)
		if err != nil {
			t.Fatal(name, err)
		}
		got := strings.Join(parsed.Warnings, "\n")
		if !strings.Contains(got, test.want) || (test.want == "" && got != "") {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestAPageNamesItsCharacterSet(t *testing.T) {
	for head, want := range map[string]string{
		`<meta charset=iso-8859-1>`: "é",
		`<META http-equiv="Content-Type" content="text/html; CHARSET=koi8-r">`: "И",
		`<?xml version="1.0" encoding='windows-1251'?>`:                        "й",
		`<meta charset="utf-16">`:                                              "\uFFFD",
		`<p>charset=latin1 `:                                                   "\uFFFD",
	} {
		if got := strings.TrimPrefix(PageText([]byte(head+"\xe9"), ""), head); got != want {
			t.Errorf("%s: got %q, want %q", head, got, want)
		}
	}
}
