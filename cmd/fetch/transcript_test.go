package main

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

const spokenVTT = "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Host>The dredger moved\n\n" +
	"00:02.000 --> 00:03.000\n<v Host>4,200 tonnes.\n\n00:03.000 --> 00:04.000\n<v Guest>In one week?\n"

func transcriptTag(address, kind string) string {
	return fmt.Sprintf(`<podcast:transcript xmlns:podcast="https://podcastindex.org/namespace/1.0" url=%q type=%q/>`,
		address, kind)
}

func TestShowFullReadsATranscriptWhateverItsType(t *testing.T) {
	w, s := oneFeed(t)
	episode := fresh("Episode")
	episode.link = s.page("/notes", articlePage("The show notes", 20))
	s.publish("/feed", episode)
	id := w.fetch().Items[0].ID
	holds(t, w.ok("show", "--full", id), "The show notes")

	// The transcript comes later, and is no news.
	mislabelled := s.reply("/7.srt", http.StatusOK, spokenVTT, "Content-Type", "audio/mpeg")
	episode.extra = transcriptTag(mislabelled, "text/html")
	s.publish("/feed", episode)
	w.prints()
	holds(t, w.ok("show", "--full", id), "from the transcript",
		"> Host: The dredger moved 4,200 tonnes.\n>\n> Guest: In one week?\n")
	lacks(t, w.ok("vault", "add", "Dredging", id, "--note", "It moved 4,200 tonnes."), "unverified")
	holds(t, w.connect().use("rss_show", `{"ids": ["`+id+`"], "full": true}`), "Guest: In one week?")
}

func TestAFeedCanGetItsTranscriptsByItself(t *testing.T) {
	t.Parallel()
	s, files := newSite(t), newSite(t)
	episode, broken := fresh("Episode"), fresh("Broken")
	episode.extra = transcriptTag(files.URL+"/7.txt", "text/plain") +
		transcriptTag(files.reply("/"+pathToken+"/7.vtt", http.StatusOK, spokenVTT), "text/vtt")
	broken.extra = transcriptTag(files.reply("/8.vtt", http.StatusOK, "%PDF-1.7"), "text/vtt")
	w := newWorkspace(t, "Show|"+s.publish("/feeds/"+pathToken, episode, broken))
	w.configure("per_feed: [{feed: Show, articles: true}]")
	ids := map[string]string{}
	for _, item := range w.fetch().Items {
		ids[item.Title] = item.ID
	}
	holds(t, w.ok("search", "dredger"), ids["Episode"])
	leaksNothing(t, w.read(stateFile("items.db")))

	got := w.exits(0, "show", "--full", ids["Broken"])
	holds(t, got.stdout, "About Broken.")
	holds(t, got.stderr, "application/pdf, not a transcript")
}

func TestShowHasTheEnclosureAsItWasLastSigned(t *testing.T) {
	w, s := oneFeed(t)
	sign := func(signature string) {
		s.publish("/feed", series("Episode", 2, func(i int, p *post) {
			p.extra = fmt.Sprintf(`<enclosure url="https://cdn.example/%d.mp3?Signature=%s"/>`, i, signature)
			if i == 1 {
				p.link = ""
			}
		})...)
	}
	sign("expired")
	ids := idsOfItems(w.fetch().Items)
	sign("renewed")
	w.prints()
	shown := w.ok(append([]string{"show"}, ids...)...)
	lacks(t, shown, "expired")
	equal(t, strings.Count(shown, "Signature=renewed"), 3)
}

func TestATranscriptThatCanBeReadIsPreferredToAPDF(t *testing.T) {
	w, s := oneFeed(t)
	episode := fresh("Episode")
	episode.extra = transcriptTag(s.reply("/7.pdf", http.StatusOK, "%PDF-1.7"), "application/pdf") +
		transcriptTag(s.reply("/7.txt", http.StatusOK, "Host: The dredger is back."), "text/plain")
	s.publish("/feed", episode)
	holds(t, w.ok("show", "--full", w.fetch().Items[0].ID), "The dredger is back.")
}
