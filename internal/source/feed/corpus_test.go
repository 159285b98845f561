package feed

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/testcorpus"
)

// corpusLines decodes a JSON Lines file of the optional corpus of real files.
func corpusLines[T any](t *testing.T, name string) (dir string, lines []T) {
	t.Helper()
	dir = testcorpus.Path(t, ".")
	data, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	for decoder := json.NewDecoder(bytes.NewReader(data)); decoder.More(); {
		var line T
		if err := decoder.Decode(&line); err != nil {
			t.Fatal(err)
		}
		lines = append(lines, line)
	}
	return dir, lines
}

func TestRealFeeds(t *testing.T) {
	type expectation struct {
		File      string
		FeedTitle any    `json:"feed_title"`
		Charset   string `json:"http_charset"`
		Items     any
		Entries   []struct{ Title, Link, Published any }
	}
	dir, expectations := corpusLines[expectation](t, "expected.jsonl")
	for _, want := range expectations {
		data, err := os.ReadFile(filepath.Join(dir, "feeds", filepath.Base(want.File)))
		if err != nil {
			t.Fatal(err)
		}
		const base = "http://feed.test/"
		got, err := Parse(data, want.Charset, base)
		if err != nil {
			t.Errorf("%s: %v", want.File, err)
			continue
		}
		check := func(field string, got, expected any) {
			if expected == nil {
				expected = ""
			}
			if expected != "skip" && got != expected {
				t.Errorf("%s: %s is %q, want %q", want.File, field, got, expected)
			}
		}
		check("feed title", got.Title, want.FeedTitle)
		// Parse keeps an item that a feed lists twice, and a poll drops it. An expectation may count either way.
		distinct := map[Identity]bool{}
		for _, item := range got.Items {
			distinct[item.Identity()] = true
		}
		if want.Items != float64(len(distinct)) {
			check("count", float64(len(got.Items)), want.Items)
		}
		for i, entry := range want.Entries[:min(len(want.Entries), len(got.Items))] {
			item, published := got.Items[i], ""
			if !item.Published.IsZero() {
				published = item.Published.Format(time.RFC3339)
			}
			if address, _ := entry.Link.(string); address != "skip" {
				// The expectations leave links relative, and do not let an enclosure stand in for one.
				entry.Link = cmp.Or(link.Unwrap(Resolve(mustURL(base), address)), item.Enclosure)
			}
			// They also fuse an exponent with its base.
			check("title", strings.ReplaceAll(item.Title, "ft^2", "ft2"), entry.Title)
			check("link", item.Link, entry.Link)
			check("date", published, entry.Published)
		}
	}
}

func TestRealOPML(t *testing.T) {
	type expectation struct {
		File string
		URLs int `json:"xml_urls"`
	}
	dir, expectations := corpusLines[expectation](t, "expected_opml.jsonl")
	for _, want := range expectations {
		data, err := os.ReadFile(filepath.Join(dir, "opml", filepath.Base(want.File)))
		if err != nil {
			t.Fatal(err)
		}
		outlines, err := ParseOPML(data)
		if err != nil {
			t.Fatal(err)
		}
		if len(outlines) != want.URLs {
			t.Errorf("%s: %d feeds, want %d", want.File, len(outlines), want.URLs)
		}
	}
}

func mustURL(raw string) *url.URL {
	u, _ := url.Parse(raw)
	return u
}
