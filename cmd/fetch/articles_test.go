package main

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
)

// articlePage returns a page whose main text repeats a sentence.
func articlePage(sentence string, times int) string {
	return "<html><body><nav><a href='/'>Site menu</a></nav><article><h1>Title</h1>" +
		strings.Repeat("<p>"+sentence+", told at length, with commas and detail.</p>", times) +
		"</article></body></html>"
}

// linking publishes a post for each path of the site, and returns the posts.
func (s *site) linking(paths ...string) []post {
	posts := series("Post", len(paths), func(i int, p *post) { p.link = s.URL + paths[i] })
	s.publish("/feed", posts...)
	return posts
}

func idsOfItems(items []item) []string {
	ids := make([]string, len(items))
	for i, item := range items {
		ids[i] = item.ID
	}
	return ids
}

func TestAnArticleIsFetchedOnceAndCanThenBeSearched(t *testing.T) {
	w, s := oneFeed(t)
	s.page("/a", articlePage("The zeppelin landed", 20))
	s.linking("/a")
	id := w.fetch().Items[0].ID
	lacks(t, w.ok("search", "zeppelin"), id)

	first := w.ok("show", "--full", id, id)
	equal(t, strings.Count(first, "from the article"), 1)
	equal(t, w.ok("show", "--full", id), first)
	equal(t, len(s.requestsFor("/a")), 1)
	holds(t, w.ok("search", "zeppelin"), id)
	holds(t, w.ok("show", id), "from the feed", "About Post 0.")

	w.ok("vault", "add", "Airships", id)
	holds(t, w.ok("show", id), "recorded in: [[Airships]]")
}

func TestANoteIsCheckedAgainstTheStoredArticle(t *testing.T) {
	w, s := oneFeed(t)
	s.page("/a", articlePage("Version 3.4.7 is out", 20))
	s.linking("/a")
	id := w.fetch().Items[0].ID
	holds(t, w.ok("vault", "add", "Before", id, "--note", "Version 3.4.7 is out."), "3.4.7 is not in")
	w.ok("show", "--full", id)
	lacks(t, w.ok("vault", "add", "After", id, "--note", "Version 3.4.7 is out."), "is not in")
}

func TestSeveralArticlesShareOneDeadlineAndBudget(t *testing.T) {
	w, s := oneFeed(t)
	s.page("/a", articlePage("The first story", 300))
	s.handle("/slow", hang)
	s.page("/b", articlePage("The second story", 300))
	s.linking("/a", "/slow", "/b")
	args := append([]string{"show", "--full", "--deadline", "3"}, idsOfItems(w.fetch().Items)...)

	first := w.exits(0, args...)
	holds(t, first.stderr, "using the stored text", "deadline")
	s.page("/slow", articlePage("The late story", 300))
	rest, _ := w.pages(24000, nextArgs(first.stdout)...)
	all := first.stdout + rest
	same(t, []int{strings.Count(all, "The first story"), strings.Count(all, "The second story")}, []int{300, 300})
	holds(t, all, "About Post 1.")
	same(t, []int{len(s.requestsFor("/a")), len(s.requestsFor("/slow")), len(s.requestsFor("/b"))}, []int{1, 1, 1})
	holds(t, w.ok(args...), "Next: ")
	equal(t, len(s.requestsFor("/slow")), 2)
}

func TestWhatIsNotTheArticleIsNeitherShownNorStored(t *testing.T) {
	w, s := oneFeed(t)
	s.page("/consent", `<html><body><h1>Before you continue</h1>
		<p>We and our partners use cookies and similar technologies to
		store and access information on your device, and process
		personal data for personalised advertising and measurement.
		By clicking accept you consent to this use of cookies.
		You can withdraw your consent in our privacy settings.</p>
		<form><button>Accept all</button><button>Reject all</button></form></body></html>`)
	s.handle("/cut", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		w.Header().Set("Content-Length", "999999")
		fmt.Fprint(w, articlePage("Half a story", 20))
	})
	s.reply("/paper", http.StatusOK, "%PDF-1.7", "Content-Type", "application/pdf")
	s.linking("/consent", "/cut", "/paper")
	args := append([]string{"show", "--full"}, idsOfItems(w.fetch().Items)...)

	got := w.exits(0, args...)
	holds(t, got.stderr, "consent", "middle of the page", "application/pdf")
	equal(t, strings.Count(got.stdout, "from the feed"), 3)
	s.page("/consent", articlePage("The real story", 20))
	holds(t, w.ok(args...), "The real story")
}

func TestAPrivateArticleIsRequestedWithItsSecretAndStoredWithout(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.page("/a", articlePage(`For <a href="/b?token=s3cr3t99">members</a> and <a href="#top">guests</a>`, 20))
	s.linking("/a?token=s3cr3t99")
	w := newWorkspace(t, strings.Replace(s.URL, "://", "://ada:hunter22@", 1)+"/feed?token=s3cr3t99")
	id := w.fetch().Items[0].ID
	shown := w.ok("show", "--full", id)
	holds(t, shown, "from the article", "/b?token=redacted")
	equal(t, s.lastRequest("/a").URL.RawQuery, "token=s3cr3t99")
	lacks(t, shown+w.ok("show", "--full", id), "s3cr3t99", "hunter22")
}

const wantArticles = "per_feed:\n  - {feed: Blog, articles: true}\n"

func TestAFeedCanGetItsArticlesByItself(t *testing.T) {
	w, s := oneFeed(t)
	w.configure(wantArticles + "per_host: 2\nfilters:\n  - exclude: Sponsored\n")
	s.reply("/robots.txt", http.StatusOK, "User-agent: *\nDisallow: /closed\n")
	var open, mostOpen atomic.Int32
	paths := []string{"/closed", "/missing", "/history", "/advert"}
	for i := range 8 {
		paths = append(paths, fmt.Sprint("/a", i))
		s.handle(fmt.Sprint("/a", i), func(w http.ResponseWriter, _ *http.Request) {
			mostOpen.Store(max(mostOpen.Load(), open.Add(1)))
			defer open.Add(-1)
			fmt.Fprint(w, articlePage("The zeppelin landed", 20))
		})
	}
	posts := s.linking(paths...)
	posts[2].date = started.Add(-30 * day)
	posts[3].title = "Sponsored"
	s.publish("/feed", posts...)

	got := w.exits(0)
	equal(t, got.stderr, "")
	lacks(t, got.stdout, "zeppelin")
	for range 3 {
		w.prints()
	}
	found := w.fetch("search", "zeppelin").Items
	equal(t, len(found), 8)
	holds(t, w.ok("show", "--full", found[0].ID), "The zeppelin landed")
	requests := map[string]int{"/closed": 0, "/missing": 1, "/history": 0, "/advert": 0, "/a0": 1, "/a7": 1}
	for path, want := range requests {
		equal(t, fmt.Sprint(path, len(s.requestsFor(path))), fmt.Sprint(path, want))
	}
	if mostOpen.Load() > 2 {
		t.Errorf("%d requests were open at once", mostOpen.Load())
	}
}

// The article never comes and no timeout is near, so this test ends only if the heartbeat stops waiting by itself.
func TestAHeartbeatDoesNotWaitForASlowArticle(t *testing.T) {
	w, s := oneFeed(t)
	w.configure(wantArticles + "deadline: 0\ntimeout: 3600\n")
	s.handle("/a", hang)
	s.linking("/a")
	equal(t, w.prints("Post 0").stderr, "")

	s.page("/a", articlePage("The zeppelin landed", 20))
	w.ok("--no-fetch")
	lacks(t, w.ok("search", "zeppelin"), "Post 0")
	w.prints()
	holds(t, w.ok("search", "zeppelin"), "Post 0")
}

func TestArticlesThatKeepFailingAreGivenUp(t *testing.T) {
	w, s := oneFeed(t)
	w.configure(wantArticles)
	s.reply("/a", http.StatusBadGateway, "")
	s.linking("/a")
	for range 5 {
		w.ok()
	}
	equal(t, len(s.requestsFor("/a")), 3)
}

func TestASiteThatLimitsItsArticlesIsLeftAlone(t *testing.T) {
	w, s := oneFeed(t)
	w.configure(wantArticles)
	publisher := newSite(t)
	limited := fresh("Limited")
	limited.link = publisher.reply("/a", http.StatusTooManyRequests, "", "Retry-After", "3600")
	s.publish("/feed", limited)
	w.prints("Limited")
	w.prints()
	equal(t, len(publisher.requestsFor("/a")), 1)
}
