package feed

import (
	"strings"
	"testing"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
)

func TestDatesInOtherLanguages(t *testing.T) {
	for written, want := range map[string]string{
		"Mardi, 24 Février, 2026 - 15:42":     "2026-02-24 15:42",
		"mar, 24 fevr. 2026 15:42:00 +0100":   "2026-02-24 14:42",
		"mardi 1er décembre 2026 à 9h05":      "2026-12-01 09:05",
		"Di, 03 Mär 2026 15:42:00 MEZ":        "2026-03-03 14:42",
		"Dienstag, 24. Februar 2026 um 15:42": "2026-02-24 15:42",
		"mar, 24 de febrero de 2026 3:42 pm":  "2026-02-24 15:42",
		"Ter, 24 Fev 2026 15:42:00 -0300":     "2026-02-24 18:42",
		"Вт, 24 февраля 2026 г., 15:42":       "2026-02-24 15:42",
		"24 de mar. de 2026":                  "2026-03-24 00:00",
		"mar, 24 nonsense 2026":               "0001-01-01 00:00",
		"24 lutego 2026":                      "2026-02-24 00:00",
		"24 Şubat 2026 Salı 15:42":            "2026-02-24 15:42",
		"3 Mart 2026 Salı":                    "2026-03-03 00:00",
		"7 Şubat 2026 Cumartesi":              "2026-02-07 00:00",
		"2026. február 24. 15:42":             "2026-02-24 15:42",
		"2026年2月24日 15:42":                    "2026-02-24 15:42",
		"2026년 2월 24일":                        "2026-02-24 00:00",
		"24 nonsense 2026":                    "0001-01-01 00:00",
	} {
		if got := ParseDate(written).Format("2006-01-02 15:04"); got != want {
			t.Errorf("%s: got %s, want %s", written, got, want)
		}
	}
}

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
		if err != nil || got.MovedTo != want.MovedTo || got.Expired != want.Expired {
			t.Errorf("%s: %+v, %v", document, got, err)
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
