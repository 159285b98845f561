package main

import (
	"net/http"
	"strings"
	"testing"
)

func TestAFeedInALegacyCharacterSetWithNoLabelIsWarnedOf(t *testing.T) {
	w, _ := subscribedTo(t, strings.Replace(rssWith("<title>Caf\xe9</title>"), ` encoding="UTF-8"`, "", 1))
	got := w.prints("Caf\uFFFD")
	holds(t, got.stderr, "Blog", "not valid UTF-8", "character set")
}

func TestAnItemThatIsCutIsWarnedOf(t *testing.T) {
	w, _ := subscribedTo(t, described(strings.Repeat("Many words. ", 200_000)))
	got := w.prints("Report")
	holds(t, got.stderr, "Blog", "limit of 2 MB for one item")
}

func TestStatusReportsWhatAFeedSaysOfItself(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	const announcement = "<itunes:new-feed-url>https://new.example/feed</itunes:new-feed-url><item>"
	moved := strings.Replace(rss(fresh("First")), "<item>", announcement, 1)
	ended := `{"version": "https://jsonfeed.org/version/1.1", "expired": true, "items": [{"id": "1", "title": "Bye"}]}`
	w := newWorkspace(t,
		"Radio|"+s.reply("/moved", http.StatusOK, moved),
		"Diary|"+s.reply("/ended", http.StatusOK, ended))
	w.ok()
	holds(t, w.ok("status"), "Radio: ", "https://new.example/feed", "Diary: ended")
}
