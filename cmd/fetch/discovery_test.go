package main

import (
	"net/http"
	"testing"
)

func TestAddFindsAFeedHoweverThePageNamesIt(t *testing.T) {
	t.Parallel()
	refresh := func(to string) string { return `<meta http-equiv="refresh" content="0; url=` + to + `">` }
	for name, test := range map[string]struct{ page, html, header, feed string }{
		"a tag's own feed": {"/tag/go/", feedLink("Site", "/all") + feedLink("Go", "/tag/go/posts"), "",
			"/tag/go/posts"},
		"the Link header":     {"/", "", `</posts>; rel="alternate"; type="application/rss+xml"`, "/posts"},
		"an ordinary link":    {"/", `<a href="/posts">RSS</a>`, "", "/posts"},
		"a refresh to a page": {"/", refresh("/en/"), "", "/en/posts"},
		"a refresh to a feed": {"/", refresh("/posts"), "", "/posts"},
		"a refresh to itself": {"/", refresh("/"), "", "/atom.xml"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSite(t)
			s.publish("/all")
			s.page("/en/", feedLink("Posts", "posts"))
			page := s.reply(test.page, http.StatusOK, "<html>"+test.html, "Content-Type", "text/html", "Link",
				test.header)
			address := s.publish(test.feed)
			holds(t, newWorkspace(t).ok("add", page), "added: Test feed — "+address+" (id ", "the feed of "+page)
		})
	}
}

func TestAnAddressThatIsDefinitelyMissingIsNotSubscribed(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	w := newWorkspace(t)
	holds(t, w.exits(1, "add", s.URL+"/missing").stderr, "HTTP 404", "nothing was added")
	holds(t, w.exits(1, "add", s.reply("/gone", http.StatusGone, "")).stderr, "HTTP 410", "nothing was added")
	holds(t, w.ok("list"), "(no feeds)")
}

func TestSiteRulesNeedNoNetwork(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	for page, want := range map[string]string{
		"github.com/orgs/community/discussions": "https://github.com/orgs/community/discussions.atom",
		"medium.com/@ada":                       "https://medium.com/feed/@ada",
		"arxiv.org/list/cs.DB/new":              "https://rss.arxiv.org/rss/cs.DB",
		"www.reddit.com/r/golang":               "https://www.reddit.com/r/golang",
	} {
		holds(t, w.ok("add", "--no-check", page), "added: "+want+" (id ")
	}
	holds(t, w.exits(2, "add", "--no-check", "podcasts.apple.com/us/podcast/a/id1").stderr, "must be looked up")
}

func TestExportGivesAnUnnamedFeedItsTitle(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, newSite(t).publish("/feed", fresh("First")))
	w.prints("First")
	holds(t, w.ok("export"), `text="Test feed" title="Test feed"`)
}
