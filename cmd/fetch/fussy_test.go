package main

import (
	"bytes"
	"compress/zlib"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
)

func TestA429WithoutATimeIsRetriedOnceForItsHost(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	feeds := []string{newSite(t).publish("/feed", fresh("Elsewhere"))}
	busy := s.reply("/busy", http.StatusTooManyRequests, "")
	for i := range 20 {
		feeds = append(feeds, fmt.Sprint(busy, "?n=", i))
	}
	w := newWorkspace(t, feeds...)
	got := w.exits(0, "--retries", "2", "--per-host", "1")
	same(t, headings(got.stdout), []string{"Elsewhere"})
	holds(t, got.stderr, "left alone until")
	w.prints()
	equal(t, len(s.requestsFor("/busy")), 2)
}

func TestAFutureLastModifiedIsNotSentBack(t *testing.T) {
	w, s := oneFeed(t)
	stuck := func(posts ...post) {
		s.handle("/feed", func(reply http.ResponseWriter, request *http.Request) {
			http.ServeContent(reply, request, "feed.xml", started.AddDate(14, 0, 0), strings.NewReader(rss(posts...)))
		})
	}
	stuck(fresh("First"))
	w.prints("First")
	stuck(fresh("Second"), fresh("First"))
	w.prints("Second")
}

func TestACookieLastsForOneAttempt(t *testing.T) {
	w, s := oneFeed(t)
	s.handle("/feed", func(reply http.ResponseWriter, request *http.Request) {
		if _, err := request.Cookie("visit"); err == nil {
			_, _ = io.WriteString(reply, rss(fresh("First")))
			return
		}
		http.SetCookie(reply, &http.Cookie{Name: "visit", Value: "1", MaxAge: 3600})
		http.Redirect(reply, request, "/feed", http.StatusFound)
	})
	w.write(stateFile("feeds.txt"), s.URL+"/feed\n"+s.publish("/neighbour"))
	same(t, headings(w.ok("--per-host", "1")), []string{"First"})
	equal(t, s.lastRequest("/neighbour").Header.Get("Cookie"), "")
	w.prints()
	equal(t, len(s.requestsFor("/feed")), 4)
}

func TestCodingsThatWeDidNotAskForAreRead(t *testing.T) {
	t.Parallel()
	var packed bytes.Buffer
	zstdWriter, _ := zstd.NewWriter(&packed)
	s := newSite(t)
	var feeds []string
	for coding, writer := range map[string]io.WriteCloser{
		"deflate": zlib.NewWriter(&packed), "zstd": zstdWriter, "br": brotli.NewWriter(&packed),
	} {
		packed.Reset()
		_, _ = io.WriteString(writer, rss(fresh(coding)))
		_ = writer.Close()
		feeds = append(feeds, s.reply("/"+coding, http.StatusOK, packed.String(), "Content-Encoding", coding))
	}
	sameSet(t, headings(newWorkspace(t, feeds...).ok()), []string{"deflate", "zstd", "br"})
}

func TestABrowserChallengeIsNamedAndNotRetried(t *testing.T) {
	for _, status := range []int{http.StatusForbidden, http.StatusServiceUnavailable} {
		t.Run(http.StatusText(status), func(t *testing.T) {
			w, s := oneFeed(t)
			s.reply("/feed", status, "<html>Just a moment</html>", "cf-mitigated", "challenge")
			holds(t, w.exits(1, "--retries", "2").stderr, "Cloudflare challenge")
			holds(t, w.ok("status"), "Cloudflare challenge")
			equal(t, len(s.requestsFor("/feed")), 1)
		})
	}
}

func TestTwoVendorsIncidentsAreTwoItems(t *testing.T) {
	t.Parallel()
	incident := func(vendor, text string) post {
		p := fresh("Increased error rates and latency for API requests")
		p.link = "https://" + vendor + ".example/updates/1"
		p.text = text
		return p
	}
	s := newSite(t)
	w := newWorkspace(t,
		"Mail|"+s.publish("/mail", incident("mail", "Outgoing messages are queued in Frankfurt.")),
		"Pay|"+s.publish("/pay", incident("pay", "Card payments are declined after a deploy.")))
	output := w.ok()
	equal(t, len(headings(output)), 2)
	holds(t, output, "queued in Frankfurt", "Card payments are declined")
}

func TestARedirectorsLinkIsOneStoryWithItsTarget(t *testing.T) {
	t.Parallel()
	direct := fresh("Harbour bridge opens")
	alert := fresh("Your alert for bridges")
	alert.link = "https://www.google.com/url?rct=j&url=" + url.QueryEscape(direct.link) + "&ct=ga"
	s := newSite(t)
	w := newWorkspace(t, "Alerts|"+s.publish("/alerts", alert), "Blog|"+s.publish("/blog", direct))
	items := w.fetch().Items
	equal(t, len(items), 1)
	equal(t, items[0].Link, direct.link)
}

func TestAPasswordNeedNotBeEscaped(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	w := newWorkspace(t)
	holds(t, w.ok("add", strings.Replace(s.publish("/feed", fresh("First")), "://", "://me:spaß@", 1)), "me:***@")
	w.prints("First")
	for _, request := range s.requestsFor("/feed") {
		_, password, _ := request.BasicAuth()
		equal(t, password, "spaß")
	}
}

func TestUserAgentsForAllFeedsAndForOne(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	w := newWorkspace(t, s.publish("/plain"), "Fussy|"+s.publish("/fussy"))
	w.configure("user_agent: Reader/1\nper_feed:\n  - feed: Fussy\n    user_agent: Browser/2\n")
	equal(t, w.prints().stderr, "")
	equal(t, s.lastRequest("/plain").UserAgent(), "Reader/1")
	equal(t, s.lastRequest("/fussy").UserAgent(), "Browser/2")
}

func TestA429RestsTheWholeRegistrableDomain(t *testing.T) {
	t.Parallel()
	proxy := newSite(t)
	proxy.reply("/a", http.StatusTooManyRequests, "")
	proxy.publish("/b", fresh("Neighbour"))
	proxy.publish("/c", fresh("Stranger"))
	w := newWorkspace(t, "http://a.blogs.invalid/a")
	w.env = append(w.env, "HTTP_PROXY="+proxy.URL)
	w.exits(1)
	w.write(stateFile("feeds.txt"), "http://b.blogs.invalid/b\nhttp://other.invalid/c\n")
	holds(t, w.prints("Stranger").stderr+w.ok("status"), "rate-limited")
	equal(t, len(proxy.requestsFor("/b")), 0)
}
