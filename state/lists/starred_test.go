package lists

import (
	"testing"

	"github.com/rss-ingest/rss-ingest/internal/source/feed"
)

func TestTheStarredMarkStandsBesideOthers(t *testing.T) {
	const address = "https://a.example/likes"
	for comment, want := range map[string]feed.Outline{
		" #starred":                       {Starred: true},
		" # Starred":                      {Starred: true},
		" #starred # from my phone":       {Starred: true},
		" #starred #page: #likes li # ok": {Starred: true, Page: true, Selector: "#likes li"},
		" #page #starred":                 {Starred: true, Page: true},
		" #page: #starred li":             {Page: true, Selector: "#starred li"},
		" # starred by many":              {},
	} {
		list := ParseFeedList(address + comment + "\r\n")
		got := list.Feeds[0]
		if got.URL != address || got.Starred != want.Starred || got.Page != want.Page || got.Selector != want.Selector {
			t.Errorf("%q: got %+v", comment, got)
		}
		list.SetStarred(got)
		if got := list.Feeds[0]; !got.Starred || got.Page != want.Page || got.Selector != want.Selector {
			t.Errorf("%q, once starred: %q", comment, list)
		}
		list.SetPage(got, "li")
		if got := list.Feeds[0]; !got.Starred || got.Selector != "li" {
			t.Errorf("%q, once a page too: %q", comment, list)
		}
	}
}
