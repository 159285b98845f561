package main

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func (s *site) lastRequest(path string) *http.Request {
	requests := s.requestsFor(path)
	return requests[len(requests)-1]
}

func gzipped(text string) string {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write([]byte(text))
	_ = writer.Close()
	return packed.String()
}

func TestValidatorsFollowTheServer(t *testing.T) {
	w, s := oneFeed(t)
	const modified = "Fri, 01 Jan 2027 00:00:00 GMT"
	s.reply("/feed", http.StatusOK, gzipped(rss(fresh("First"))), "Content-Encoding", "gzip", "ETag", `"1"`,
		"Last-Modified", modified)
	w.prints("First")
	holds(t, s.lastRequest("/feed").UserAgent(), "Mozilla/5.0 (compatible; rss-ingest/")
	s.reply("/feed", http.StatusNotModified, "", "ETag", `"2"`)
	w.prints()
	equal(t, s.lastRequest("/feed").Header.Get("If-None-Match"), `"1"`)
	s.reply("/feed", http.StatusOK, rss(fresh("First")), "ETag", `"3"`)
	w.prints()
	equal(t, s.lastRequest("/feed").Header.Get("If-None-Match"), `"2"`)
	equal(t, s.lastRequest("/feed").Header.Get("If-Modified-Since"), modified)
	w.prints()
	equal(t, s.lastRequest("/feed").Header.Get("If-None-Match"), `"3"`)
}

func TestTheCharsetOfTheHeaderIsUsed(t *testing.T) {
	w, s := oneFeed(t)
	s.reply("/feed", http.StatusOK, "<rss><channel><item><title>\xcf\xf0\xe8\xe2\xe5\xf2</title></item></channel></rss>",
		"Content-Type", "text/xml; charset=windows-1251")
	w.prints("Привет")
}

func TestACutDocumentGivesItsWholeItemsAndTheRestLater(t *testing.T) {
	t.Parallel()
	whole := rss(fresh("First"), aged("Second", 2*time.Hour), aged("Old", 9*day))
	cut, _, _ := strings.Cut(whole, "About Second")
	for name, headers := range map[string][]string{"saved so": {"ETag", `"1"`},
		"the connection dropped": {"Content-Length", fmt.Sprint(len(whole))}} {
		t.Run(name, func(t *testing.T) {
			w, s := oneFeed(t)
			s.reply("/feed", http.StatusOK, cut, headers...)
			holds(t, w.prints("First").stderr, "warning: Blog: the feed is cut off")
			s.reply("/feed", http.StatusOK, whole)
			w.prints("Second")
			equal(t, s.lastRequest("/feed").Header.Get("If-None-Match"), "")
		})
	}
}

func TestRetryAfterIsObeyedAcrossRuns(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		status            int
		after             string
		neighbourIsPolled bool
	}{
		"429 in seconds": {http.StatusTooManyRequests, "3600", false},
		"429 for a year": {http.StatusTooManyRequests, "31536000000", false},
		"503 as a date":  {http.StatusServiceUnavailable, started.Add(time.Hour).Format(http.TimeFormat), true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSite(t)
			w := newWorkspace(t, "Busy|"+s.reply("/feed", test.status, "", "Retry-After", test.after), s.publish("/neighbour"),
				newSite(t).publish("/other"))
			holds(t, w.exits(0, "--retries", "2").stderr, "Busy", "left alone until")
			s.publish("/feed", fresh("First"))
			before := len(s.requestsFor("/neighbour"))
			_, until, _ := strings.Cut(w.prints().stderr, "Busy: rate-limited; left alone until ")
			end, err := time.Parse(time.RFC3339, until[:20])
			w.must(err)
			if time.Until(end) > day {
				t.Errorf("held until %q", until)
			}
			equal(t, len(s.requestsFor("/feed")), 1)
			equal(t, len(s.requestsFor("/neighbour")) > before, test.neighbourIsPolled)
			holds(t, w.ok("status"), "Busy: rate-limited until")
			same(t, headings(w.ok("--force")), []string{"First"})
			equal(t, w.prints().stderr, "")
		})
	}
}

func TestA429HoldsTheHostThatSentIt(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	busy := newSite(t).reply("/feed", http.StatusTooManyRequests, "", "Retry-After", "3600")
	w := newWorkspace(t, s.reply("/redirect", http.StatusFound, "", "Location", busy), s.publish("/feed"))
	w.prints()
	s.publish("/feed", fresh("First"))
	w.prints("First")
	equal(t, len(s.requestsFor("/redirect")), 1)
}

func TestOnlyPermanentRedirectsAreRemembered(t *testing.T) {
	t.Parallel()
	for status, requests := range map[int]int{http.StatusMovedPermanently: 2, http.StatusPermanentRedirect: 2,
		http.StatusFound: 3} {
		s := newSite(t)
		w := newWorkspace(t, s.publish("/feed", fresh("First"))+"?token=secret")
		w.prints("First")
		s.reply("/feed", status, "", "Location", s.publish("/new", fresh("Second"), fresh("First")))
		w.prints("Second")
		w.prints()
		equal(t, len(s.requestsFor("/feed")), requests)
		equal(t, s.requestsFor("/new")[0].Referer(), "")
		equal(t, strings.Contains(w.ok("status"), "moved to "+s.URL+"/new"), requests == 2)
	}
}

func TestARedirectToSomethingBrokenIsNotRemembered(t *testing.T) {
	w, s := oneFeed(t)
	s.reply("/feed", http.StatusMovedPermanently, "", "Location", s.page("/parked", "<html>For sale</html>"))
	w.exits(1)
	s.publish("/feed", fresh("First"))
	w.prints("First")
}

func TestAGoneFeedIsLeftAloneUntilForced(t *testing.T) {
	w, s := oneFeed(t)
	s.reply("/feed", http.StatusGone, "")
	holds(t, w.exits(1).stderr, "Blog: HTTP 410")
	s.publish("/feed", fresh("Back"))
	holds(t, w.exits(1).stderr, "Blog: gone", "--force")
	holds(t, w.ok("status"), "Blog: gone since")
	equal(t, len(s.requestsFor("/feed")), 1)
	same(t, headings(w.ok("--force")), []string{"Back"})
	w.prints()

	s.reply("/feed", http.StatusGone, "")
	w.exits(1)
	w.ok("remove", "Blog")
	w.ok("add", s.publish("/feed", fresh("Again")))
	w.prints("Again")
	holds(t, w.ok("add", s.reply("/old", http.StatusMovedPermanently, "", "Location", "/feed")), "already subscribed")
}

func TestAFailingFeedRecoversByItself(t *testing.T) {
	w, s := oneFeed(t)
	s.reply("/feed", http.StatusNotFound, "")
	for range 3 {
		holds(t, w.exits(1, "--retries", "2").stderr, "warning: Blog: HTTP 404", "error: no feed could be reached")
	}
	equal(t, len(s.requestsFor("/feed")), 3)
	holds(t, w.ok("status"), "Blog: failing since", "(3 polls): HTTP 404")
	s.publish("/feed", fresh("Back"))
	w.prints("Back")
	holds(t, w.ok("status"), "No feed needs attention")
}

func TestAFeedThatFailsForDaysIsTriedLessOftenButDaily(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	w := newWorkspace(t, s.URL+"/broken", s.publish("/good"))
	for range 5 {
		w.prints()
	}
	w.backdate("since", 30*day)
	holds(t, w.prints().stderr, "tried less often")
	equal(t, len(s.requestsFor("/broken")), 5)
	w.backdate("last", 23*time.Hour)
	s.publish("/broken", fresh("Back"))
	w.prints("Back")
}

func TestPassingFaultsAreRetried(t *testing.T) {
	w, s := oneFeed(t)
	var tries atomic.Int32
	s.handle("/feed", func(reply http.ResponseWriter, _ *http.Request) {
		switch tries.Add(1) {
		case 1:
			reply.WriteHeader(http.StatusBadGateway)
		case 2:
			panic(http.ErrAbortHandler)
		default:
			_, _ = fmt.Fprint(reply, rss(fresh("First")))
		}
	})
	same(t, headings(w.ok("--retries", "2")), []string{"First"})
}

func TestSlowHostsDoNotHoldUpTheOthers(t *testing.T) {
	t.Parallel()
	slow := newSite(t)
	drip := slow.handle("/drip", func(reply http.ResponseWriter, request *http.Request) {
		_, _ = reply.Write(make([]byte, 3<<20))
		for ; request.Context().Err() == nil; time.Sleep(100 * time.Millisecond) {
			_, _ = reply.Write([]byte(" "))
			reply.(http.Flusher).Flush()
		}
	})
	w := newWorkspace(t, "Hangs|"+slow.handle("/hang", hang), "Drips|"+drip, drip+"?2", drip+"?3",
		newSite(t).reply("/feed", http.StatusOK, rss(fresh("First"))+strings.Repeat(" ", 3<<20)))
	got := w.exits(0, "--deadline", "3s", "--timeout", "1h")
	same(t, headings(got.stdout), []string{"First"})
	holds(t, got.stderr, "Hangs: not finished by the deadline", "Drips: not finished by the deadline")
	holds(t, w.exits(0, "--deadline", "0", "--timeout", "2").stderr, "Hangs: timed out after 2s",
		"Drips: timed out after 2s")
}

func TestFeedsMissedByTheDeadlineGoFirstNextTime(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	w := newWorkspace(t, s.handle("/hang", hang), s.publish("/feed", fresh("First")))
	w.exits(1, "--deadline", "1s", "--per-host", "1")
	same(t, headings(w.ok("--deadline", "3s", "--per-host", "1")), []string{"First"})
}

func TestThePerHostLimitIsKeptAndUsed(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	var open atomic.Int32
	var exceeded atomic.Bool
	var feeds []string
	full := make(chan struct{}) // no request is answered until eight are open
	release := sync.OnceFunc(func() {
		time.Sleep(100 * time.Millisecond) // time for a ninth, if there were one
		close(full)
	})
	for i := range 30 {
		feeds = append(feeds, s.handle(fmt.Sprint("/", i), func(reply http.ResponseWriter, request *http.Request) {
			now := open.Add(1)
			if now > 8 {
				exceeded.Store(true)
			} else if now == 8 {
				release()
			}
			select {
			case <-full:
			case <-request.Context().Done():
			}
			open.Add(-1)
			_, _ = fmt.Fprint(reply, rss())
		}))
	}
	equal(t, newWorkspace(t, feeds...).prints().stderr, "")
	equal(t, exceeded.Load(), false)
}

func TestALargePodcastIsReadAndOversizedBodiesAreRefused(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	notes := strings.Repeat("Show notes. ", 730)
	podcast := series("Episode", 3000, func(_ int, p *post) { p.text, p.date = notes, started.Add(-9*day) })
	endless := s.handle("/endless", func(reply http.ResponseWriter, request *http.Request) {
		for request.Context().Err() == nil {
			_, _ = reply.Write([]byte(notes))
		}
	})
	w := newWorkspace(t, s.publish("/podcast", append(podcast, fresh("Latest"))...), "Endless|"+endless,
		"Bomb|"+s.reply("/bomb", http.StatusOK, strings.Repeat(gzipped(strings.Repeat(" ", 1<<20)), 200), "Content-Encoding",
			"gzip"))
	w.configure("deadline: 0\ntimeout: 5m\n")
	holds(t, w.prints("Latest").stderr, "Endless: larger than the size limit", "Bomb: larger than the size limit")
}

func TestSecretsStayOutOfEveryOutput(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	private := func(address string) string {
		return strings.Replace(address, "://", "://reader:hunter2@", 1) + "?token=s3cr3t&page=2"
	}
	closed := newSite(t)
	closed.Close()
	relative := fresh("Relative")
	relative.link, relative.text = "#top", `<a href="/f?token=s3cr3t">Mine</a>`
	relative.extra = `<enclosure url="/1.mp3?token=s3cr3t"/>`
	w := newWorkspace(t, private(s.reply("/good", http.StatusOK,
		strings.Replace(rss(relative), "Test feed", "Feed of "+s.URL+"/good?token=s3cr3t", 1))),
		private(s.URL+"/missing"), private(closed.URL+"/feed"), private(s.reply("/loop", http.StatusFound, "", "Location",
			"/loop?token=s3cr3t")),
		private(s.reply("/bad", http.StatusFound, "", "Location",
			"%zz?token=s3cr3t")), "ftp://reader:hunter2@files.example/?token=s3cr3t")
	for _, args := range [][]string{
		{"--keep"}, {"--json"}, {"--since", "1d"}, {"list"}, {"list",
			"--json"}, {"status"}, {"digest"}, {"summarize"}, {"search", "relative"},
		{"add", private(s.URL + "/also-missing")}, {"remove", private(s.URL + "/unknown")}, {"list",
			private(s.URL)}, {"--feed", private(s.URL + "/unknown")},
		{"import", private(s.URL)}, {"show", private(s.URL)},
	} {
		got := finish(w.command(args...))
		lacks(t, got.stdout+got.stderr, "hunter2", "s3cr3t")
	}
	lacks(t, w.archiveText()+w.readAll(stateFile("digests"))+w.read(stateFile("state.json")), "hunter2", "s3cr3t")
	holds(t, w.ok("list"), "reader:***@", "token=***&page=2")
	_, password, _ := s.lastRequest("/good").BasicAuth()
	equal(t, password, "hunter2")
}

func TestARedirectToAnotherPrivateHostIsRefused(t *testing.T) {
	w, s := oneFeed(t)
	other := newSiteAt(t, "127.0.0.2")
	s.reply("/feed", http.StatusFound, "", "Location", other.publish("/internal", fresh("Private")))
	w.write(stateFile("feeds.txt"), "Blog|"+s.URL+"/feed\n"+other.publish("/subscribed", fresh("Allowed")))
	holds(t, w.prints("Allowed").stderr, "Blog: refused", "private address")
	equal(t, len(other.requestsFor("/internal")), 0)
}

func TestTheEnvironmentsProxyIsUsed(t *testing.T) {
	t.Parallel()
	proxy := newSite(t)
	proxy.publish("/feed", fresh("Proxied"))
	w := newWorkspace(t, "http://feeds.invalid/feed")
	w.env = append(w.env, "HTTP_PROXY="+proxy.URL)
	w.prints("Proxied")
	equal(t, proxy.lastRequest("/feed").Host, "feeds.invalid")
}

func TestManyFailuresAreSummedUp(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	feeds := []string{s.publish("/feed", fresh("First"))}
	for i := range 40 {
		feeds = append(feeds, fmt.Sprintf("Broken %d|%s/%d", i, s.URL, i))
	}
	equal(t, newWorkspace(t, feeds...).prints("First").stderr,
		"warning: 40 feeds: HTTP 404 Not Found: Broken 0, Broken 1, Broken 2 (+37)\n")
}
