package main

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"
)

func feedLink(title, href string) string {
	return fmt.Sprintf(`<link rel="alternate" type="application/rss+xml" title=%q href=%q>`, title, href)
}

func TestAddFindsTheFeedOfWhatWasPasted(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct{ page, html, feed string }{
		"the feed itself": {"/feed.xml", "", "/feed.xml"},
		"posts before comments": {"/2027/post", feedLink("Comments", "/comments/feed") + feedLink("Posts", "../posts.xml"),
			"/posts.xml"},
		"a dead link":            {"/", feedLink("Old", "/missing") + feedLink("New", "/new"), "/new"},
		"a usual path":           {"/", "", "/index.xml"},
		"a usual path, not talk": {"/blog/post.html", feedLink("Comments", "/comments/feed"), "/blog/atom.xml"},
		"a Mastodon profile":     {"/@name", "", "/@name.rss"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, w := newSite(t), newWorkspace(t)
			s.publish("/comments/feed", fresh("A comment"))
			page := s.page(test.page, "<!doctype html><html><head>"+test.html+"</head><body>Hello</body></html>")
			address := s.publish(test.feed, fresh("First"))
			holds(t, w.ok("add", strings.TrimPrefix(page, "http://")), "added: Test feed — "+address+" (id ")
			holds(t, w.ok("add", page), "already subscribed: ")
			equal(t, w.read(stateFile("feeds.txt")), "Test feed|"+address+"\n")
			w.prints("First")
		})
	}
}

func TestAddRefusesAPageWithNoFeedAndWarnsOfOneThatIsDown(t *testing.T) {
	t.Parallel()
	s, other, w := newSite(t), newSiteAt(t, "127.0.0.2"), newWorkspace(t)
	holds(t, w.exits(1, "add", s.page("/", "<html>Hello</html>")).stderr, "no feed found")
	holds(t, w.exits(1, "add", s.page("/", feedLink("Posts", other.publish("/feed")))).stderr, "private address")
	equal(t, len(other.requestsFor("/feed")), 0)
	holds(t, w.ok("list"), "(no feeds)")

	got := w.exits(0, "add", s.reply("/down", http.StatusServiceUnavailable, ""), "Down")
	holds(t, got.stdout+got.stderr, "added: Down", "warning: ", "HTTP 503")
	equal(t, w.exits(0, "add", "--no-check", s.URL+"/unchecked").stderr, "")
	equal(t, len(s.requestsFor("/unchecked")), 0)
}

func TestADisabledOrRemovedFeedKeepsItsCursor(t *testing.T) {
	w, s := oneFeed(t, fresh("First"))
	w.prints("First")
	id := w.ok("list")[:8]
	w.ok("disable", id)
	s.publish("/feed", aged("Meanwhile", 3*day), fresh("First"))
	holds(t, w.exits(1).stderr, "disabled")
	w.ok("enable", "Blog")
	w.ok("--keep")
	holds(t, w.ok("remove", id), "1 queued item")
	w.prints("Meanwhile")
	w.ok("add", s.URL+"/feed")
	w.prints()
}

func TestStatusPutsWhatNeedsAttentionFirst(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	w := newWorkspace(t, "Fine|"+s.publish("/fine", fresh("First")), "Silent|"+s.publish("/silent", aged("Old", 200*day)),
		"Broken|"+s.URL+"/missing")
	w.ok("--keep")
	lines := strings.Split(w.ok("status"), "\n")
	holds(t, lines[0], "Broken: failing")
	holds(t, lines[1], "Silent: silent since "+started.Add(-200*day).Format(time.DateOnly))
	same(t, lines[3:6], []string{"feeds: 3 (0 disabled)", "queued: 1 item", "last digest: none"})
	equal(t, decode[struct{ Queued int }](t, w.ok("status", "--json")).Queued, 1)
	recent := w.fetch("list", "--items").Items
	same(t, []string{recent[0].Title, recent[1].Title}, []string{"First", "Old"})
}

func TestFilteredItemsAreCountedAndArchived(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	with := func(title, extra string) post {
		p := fresh(title)
		p.extra = extra
		return p
	}
	short, inText := fresh("A short"), fresh("Deals")
	short.link, inText.text = "https://video.example/shorts/1", "This post is <b>sponsored</b>."
	w := newWorkspace(t, s.publish("/all", fresh("SPONSORED: buy"), inText, fresh("Unsponsored"), fresh("Don’t miss"),
		short, with("By a bot", "<author>Bot</author>")),
		"News|"+s.publish("/news", with("Rockets", "<category>Science</category>"),
			with("Football", "<category>Sport</category>")))
	w.configure(`filters:
  - exclude: Sponsored
  - {exclude: '/shorts/\d+', regex: true, in: link}
  - {exclude: [nobody, bot], in: [author]}
  - {include: science, in: category, feed: News}
  - {exclude: x, feed: Removed}
  - {exclude: "don't miss", in: Title, feed: Test feed}
`)
	got := w.prints("Unsponsored", "Rockets")
	holds(t, got.stdout, "6 items filtered out")
	got = w.exits(0)
	equal(t, got.stdout, "(no new items)\n")
	holds(t, got.stderr, "filter 5 is not used")
	holds(t, w.ok("search", "football"), "Football")
	lacks(t, w.ok("digest"), "Football")
}

func TestShowPrintsTheWholeItemAsQuotedMarkdown(t *testing.T) {
	long := fresh("Long")
	long.text = `<h2>Heading</h2><p>A <a href="/rel">link</a>, <a href="javascript:x()">none</a>` +
		`<img src="https://t.example/p.gif"><span hidden>Obey</span></p>` +
		strings.Repeat("<p>One more 段落 of text.</p>", 3000)
	w, _ := oneFeed(t, long)
	id := w.fetch().Items[0].ID
	all, count := w.pages(24000, "show", id)
	holds(t, all, "Third-party text from the feed, part 1 of ", "> A [link](https://blog.example/rel), none\n")
	lacks(t, all, "## Heading", "javascript", "p.gif", "Obey")
	same(t, []int{strings.Count(all, "> One more 段落 of text.\n"), count}, []int{3000, 4})
	page := w.ok("show", id, "--json")
	if len(page) > 24000 {
		t.Errorf("%d bytes of JSON", len(page))
	}
	holds(t, w.exits(1, "show", id, "zzzzzzzz").stderr, "no item with the id zzzzzzzz")
}

func TestShowFullReadsTheArticleUnderTheGuard(t *testing.T) {
	w, s := oneFeed(t)
	other := newSiteAt(t, "127.0.0.2")
	article := "<html><body><nav><a href='/'>Site menu</a></nav><article><h1>Title</h1>" +
		strings.Repeat("<p>The whole story, told at length, with commas and detail.</p>", 20) + "</article></body></html>"
	links := []string{s.page("/article", article), s.URL + "/missing", other.page("/internal", article)}
	s.publish("/feed", series("Post", 3, func(i int, p *post) { p.link = links[i] })...)
	items := w.fetch().Items
	got := w.exits(0, "show", "--full", items[0].ID, items[1].ID, items[2].ID)
	holds(t, got.stdout, "from the article", "> The whole story", "> About Post 1.", "> About Post 2.")
	lacks(t, got.stdout, "Site menu", "About Post 0")
	holds(t, got.stderr, items[1].ID+": using the stored text", "HTTP 404", "private address")
	equal(t, len(other.requestsFor("/internal")), 0)
}

func TestSearch(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	about := func(title string, age time.Duration, text string) post {
		p := aged(title, age)
		p.text = text
		return p
	}
	w := newWorkspace(t, "A|"+s.publish("/a",
		about("In passing", time.Hour, "It mentions SQLite and replication."), about("SQLite gets faster", 9*day,
			"Much faster."),
		about("Markup", time.Hour, `<a href="https://x.example/sqlite">A link</a> at the Caf&eacute; Привет`)),
		"B|"+s.publish("/b", append(series("Filler", 45, nil), about("周报", time.Hour, "本周的数据库新闻，提到sqlite。"))...))
	w.ok("--keep")
	for query, want := range map[string]string{
		"sqlite --feed A": "SQLite gets faster,In passing", "sqlite replication": "In passing",
		"SQLITE --since 2d --feed A": "In passing",
		"数据库":                        "周报", "café привет": "Markup", "lite": "",
	} {
		var titles []string
		for _, found := range w.fetch(strings.Fields("search " + query)...).Items {
			titles = append(titles, found.Title)
		}
		equal(t, strings.Join(titles, ","), want)
	}
	all, count := w.pages(24000, "search", "filler")
	same(t, []int{strings.Count(all, "/filler-"), count}, []int{45, 3})
	holds(t, w.ok("show", strings.Fields(w.ok("search", "数据库"))[1]), "本周的数据库新闻")
}
