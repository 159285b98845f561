package main

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// rationed returns feeds on one site that answers so many requests in a run, and gives the others to refuse.
func rationed(
	t *testing.T, count int, refuse http.HandlerFunc,
) (w *workspace, allowance *atomic.Int32, titles []string) {
	t.Parallel()
	s := newSite(t)
	allowance = &atomic.Int32{}
	var feeds []string
	for i := range count {
		title := fmt.Sprint("Post ", i)
		titles = append(titles, title)
		name := fmt.Sprint("Feed ", i, "|")
		feeds = append(feeds, name+s.handle(fmt.Sprint("/", i), func(reply http.ResponseWriter, r *http.Request) {
			if allowance.Add(-1) < 0 {
				refuse(reply, r)
				return
			}
			_, _ = fmt.Fprint(reply, rss(fresh(title)))
		}))
	}
	return newWorkspace(t, feeds...), allowance, titles
}

func TestEveryFeedOfASlowHostGetsItsTurn(t *testing.T) {
	w, allowance, titles := rationed(t, 40, hang)
	var printed []string
	for run := range 8 {
		allowance.Store(10)
		printed = append(printed, headings(w.ok("--deadline", "2s", "--per-host", "2"))...)
		if run == 0 {
			holds(t, w.ok("status"), "Feed 39: waiting for its turn")
		}
		if len(printed) >= len(titles) {
			break
		}
	}
	sameSet(t, printed, titles)
}

func TestEveryFeedOfARateLimitedHostGetsItsTurn(t *testing.T) {
	w, allowance, titles := rationed(t, 30, func(reply http.ResponseWriter, _ *http.Request) {
		reply.Header().Set("Retry-After", "60")
		reply.WriteHeader(http.StatusTooManyRequests)
	})
	var printed []string
	for run := 0; run < 8 && len(printed) < len(titles); run++ {
		allowance.Store(10)
		printed = append(printed, headings(w.ok())...)
		w.backdate(strings.TrimPrefix(w.siteOfFirstFeed(), "http://"), time.Minute)
	}
	sameSet(t, printed, titles)
}

func (w *workspace) siteOfFirstFeed() string {
	_, address, _ := strings.Cut(w.read(stateFile("feeds.txt")), "|")
	site, _, _ := strings.Cut(address, "/0")
	return site
}

func TestAFeedThatAlwaysAnswers429DoesNotStarveItsHost(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	w := newWorkspace(t, s.reply("/busy", http.StatusTooManyRequests, "", "Retry-After", "60"),
		s.publish("/feed", fresh("First")))
	w.exits(1, "--per-host", "1")
	same(t, headings(w.ok("--per-host", "1", "--force")), []string{"First"})
}

func TestACorrectedURLGoesOnFromTheOldOne(t *testing.T) {
	t.Parallel()
	for name, lines := range map[string][2]string{
		"the same name":   {"Blog|SITE/feed", "Blog|SITE/moved"},
		"a rotated token": {"SITE/feed?token=a1b2c3d4e5", "SITE/feed?token=f6g7h8j9k0"},
	} {
		t.Run(name, func(t *testing.T) {
			read := []post{fresh("Read"), aged("History", 9*day)}
			w, s := oneFeed(t, read...)
			w.write(stateFile("feeds.txt"), strings.ReplaceAll(lines[0], "SITE", s.URL))
			w.prints("Read")

			posts := append([]post{aged("Missed", 3*day), aged("Missed too", 6*day)}, read...)
			s.publish("/feed", posts...)
			s.publish("/moved", posts...)
			w.write(stateFile("feeds.txt"), strings.ReplaceAll(lines[1], "SITE", s.URL))
			w.prints("Missed too", "Missed")
			w.prints()
			equal(t, len(w.fetch("--since", "all", "--feed", w.ok("list")[:8]).Items), 4)
		})
	}
}

func TestAnotherFeedDoesNotInheritFromARemovedOne(t *testing.T) {
	w, s := oneFeed(t, fresh("First"))
	w.prints("First")
	w.write(stateFile("feeds.txt"), "Other|"+s.publish("/other", fresh("Recent"), aged("History", 9*day)))
	w.prints("Recent")
}

func TestAServerThatAlwaysSaysNotModifiedIsFoundOut(t *testing.T) {
	w, s := oneFeed(t)
	serve := func(posts ...post) {
		s.handle("/feed", func(reply http.ResponseWriter, r *http.Request) {
			http.ServeContent(reply, r, "feed.xml", started.Add(-900*day), strings.NewReader(rss(posts...)))
		})
	}
	serve(fresh("First"))
	w.prints("First")
	serve(fresh("Second"))
	w.prints()
	w.backdate("changed", 2*day)
	w.prints("Second")
	serve(fresh("Third"))
	w.prints("Third")
}

func TestForceIsUnconditional(t *testing.T) {
	w, s := oneFeed(t)
	s.handle("/feed", withETag(rss(fresh("First")), "stuck"))
	w.prints("First")
	s.handle("/feed", withETag(rss(fresh("Second")), "stuck"))
	w.prints()
	same(t, headings(w.ok("--force")), []string{"Second"})
}
