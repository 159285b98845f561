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
		"a tag's feed by its title": {
			"/tag/Go/", feedLink("Site", "/all") + feedLink("Posts on go", "/t12"), "", "/t12"},
		"a picture as the link":  {"/", `<a href="/posts"><img src="a.png" alt="RSS"></a>`, "", "/posts"},
		"a refresh with a comma": {"/", `<meta http-equiv="Refresh" content="0,URL=/posts">`, "", "/posts"},
		"the Link header":        {"/", "", `</posts>; rel="alternate"; type="application/rss+xml"`, "/posts"},
		"an ordinary link":       {"/", `<a href="/posts">RSS</a>`, "", "/posts"},
		"a refresh to a page":    {"/", refresh("/en/"), "", "/en/posts"},
		"a refresh to a feed":    {"/", refresh("/posts"), "", "/posts"},
		"a refresh to itself":    {"/", refresh("/"), "", "/atom.xml"},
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
		"github.com/ada/loom/discussions":       "https://github.com/ada/loom/discussions.atom",
		"github.com/topics/go":                  "https://github.com/topics/go",
		"www.youtube.com/watch?v=abc&list=WL":   "https://www.youtube.com/watch?v=abc&list=WL",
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
