package feed

import (
	"errors"
	"reflect"
	"slices"
	"testing"
)

func TestOPMLInALegacyCharacterSet(t *testing.T) {
	body := "<opml><body>\r<outline text='Caf\xe9' xmlUrl='https://a.example/'/></body></opml>"
	outlines, err := ParseOPML([]byte(`<?xml version="1.0" encoding="ISO-8859-1"?>` + body))
	if err != nil || outlines[0].Name != "Café" {
		t.Errorf("%v, %v", outlines, err)
	}
	if _, err := ParseOPML([]byte(body)); err == nil || err.Error() != "line 1: not UTF-8 text; save the file as UTF-8" {
		t.Errorf("with no label: %v", err)
	}
}

func FuzzOPML(f *testing.F) {
	f.Add(`<opml><outline text="A &amp; B"><outline title="x|y" xmlUrl="https://a.example/?a&b" isComment="true"/></outline><outline xmlUrl="u">`)
	f.Add(`<outline text="a" description="<a href="x">b</a>" xmlUrl="https://a.example/"/>`)
	f.Add(`<outline type="page" xmlUrl="https://a.example/news" selector='main > a[href^="/p"]'/>`)
	f.Fuzz(func(t *testing.T, text string) {
		outlines, err := ParseOPML([]byte(text))
		if err != nil && !errors.Is(err, ErrCutOPML) {
			return
		}
		outlines = slices.DeleteFunc(outlines, func(outline Outline) bool { return outline.URL == "" })
		again, err := ParseOPML([]byte(FormatOPML(outlines)))
		equal := func(a, b Outline) bool {
			return a.Name == b.Name && a.URL == b.URL && a.Disabled == b.Disabled && slices.Equal(a.Folder, b.Folder) &&
				a.Page == b.Page && a.Selector == b.Selector
		}
		if err != nil || !slices.EqualFunc(outlines, again, equal) {
			t.Errorf("%+v came back as %+v, %v", outlines, again, err)
		}
	})
}

func TestKnownFeed(t *testing.T) {
	for page, want := range map[string]string{
		"https://www.youtube.com/channel/UC1/videos":      "https://www.youtube.com/feeds/videos.xml?channel_id=UC1",
		"https://m.youtube.com/playlist?list=PL1":         "https://www.youtube.com/feeds/videos.xml?playlist_id=PL1",
		"https://www.youtube.com/@handle":                 "", // its page advertises the feed
		"https://github.com/golang/go.git":                "https://github.com/golang/go/releases.atom",
		"https://github.com/golang/go/releases/tag/v1":    "https://github.com/golang/go/releases.atom",
		"https://github.com/golang/go/commits/main.atom":  "",
		"https://old.reddit.com/r/golang/top":             "https://www.reddit.com/r/golang/.rss",
		"https://www.reddit.com/r/golang/top/.rss?t=week": "",
		"https://site.example/r/golang":                   "",
	} {
		if got := KnownFeed(page); got != want {
			t.Errorf("%s: %q", page, got)
		}
	}
}

func TestAdvertised(t *testing.T) {
	posts, comments := Advertised(`<base href="/site/"><link rel=alternate type=application/json href=/wp-json/1>
		<link rel="alternate" type="application/rss+xml" title="Site » Comments Feed" href="talk"><link rel=stylesheet href=a.css>
		<body><LINK REL="Alternate" TYPE="application/atom+xml" HREF="feed?a=1&amp;b=2">`, "https://site.example/page")
	if want := [][]string{{"https://site.example/site/feed?a=1&b=2"}, {"https://site.example/site/talk"}}; !reflect.DeepEqual([][]string{posts, comments}, want) {
		t.Errorf("%v, %v", posts, comments)
	}
}
