package main

import (
	"regexp"
	"testing"
	"time"
)

// wasAskedOutright reports whether the last request for the feed came without its validator.
func wasAskedOutright(s *site) bool {
	return s.lastRequest("/feed").Header.Get("If-None-Match") == ""
}

func TestABackfillDownloadsOnlyWhatTheArchiveLacks(t *testing.T) {
	w, s := oneFeed(t)
	s.handle("/feed", withETag(rss(aged("Today", time.Hour), aged("Old", 20*day)), "1"))
	w.prints("Today")
	same(t, headings(w.ok("--since", "30d")), []string{"Old", "Today"})
	equal(t, wasAskedOutright(s), false)

	w.sql("DELETE FROM items WHERE title = 'Old'")
	same(t, headings(w.ok("--since", "7d")), []string{"Today"})
	equal(t, wasAskedOutright(s), false)
	same(t, headings(w.ok("--since", "30d")), []string{"Old", "Today"})
	equal(t, wasAskedOutright(s), true)

	s.handle("/feed", withETag(rss(aged("Later", time.Minute), aged("Today", time.Hour)), "2"))
	same(t, headings(w.ok("--since", "7d")), []string{"Today", "Later"})
	w.prints("Later")
}

func TestSummariesOfAnUnchangedFeedComeFromTheArchiveAndAreTheSame(t *testing.T) {
	posts := append(series("Post", 4, wordy), post{guid: "a", title: "Undated"}, post{guid: "b", title: "Undated too"})
	w, s := oneFeed(t)
	s.handle("/feed", withETag(rss(posts...), "1"))
	summarize := func(count string) string {
		return regexp.MustCompile(`"scrapedAt": ?".*?"`).ReplaceAllString(w.ok("summarize", "--max-items", count), "")
	}
	live := map[string]string{"3": summarize("3"), "5": summarize("5"), "10": summarize("10")}
	w.ok()
	for count, want := range live {
		equal(t, summarize(count), want)
		equal(t, wasAskedOutright(s), false)
	}

	// A link that changes alone is not stored, so the archive no longer has what is asked for.
	posts[3].link += "-moved"
	s.handle("/feed", withETag(rss(posts...), "2"))
	w.ok()
	holds(t, summarize("10"), "-moved")
}
