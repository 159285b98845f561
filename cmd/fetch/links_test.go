package main

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

func TestStoredLinksAreWholeOnceTheirFeedIsPublic(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	const token = "?token=Hn2Pw4Tn9"
	episode := echoing(s, "Episode", pathUUID)
	episode.link += token
	show := s.publish("/shows/"+pathUUID+"/feed.xml", episode) + token
	w := newWorkspace(t, show)
	id := w.fetch().Items[0].ID
	s.publish("/shows/"+pathUUID+"/feed.xml", fresh("Later"))
	w.prints("Later")

	w.configure("per_feed: [{feed: '" + show + "', public: true}]")
	shown := w.ok("show", id)
	holds(t, shown, "/posts/"+pathUUID+"/Episode?token=redacted", "cdn.example/"+pathUUID, "has the key "+pathUUID)
	lacks(t, shown, "redacted1", "Hn2Pw4Tn")
	w.ok("vault", "add", "Show", id)
	holds(t, w.read(ownPage("Show")), "/posts/"+pathUUID+"/Episode")
}

func TestLinksThatFormat2StoredAreWholeOnceTheirFeedIsPublic(t *testing.T) {
	w, _, _ := newFixtureWorkspace(t)
	show := "http://audio.example/shows/" + pathUUID + "/feed.xml"
	w.write(stateFile("feeds.txt"), show+"\n")
	feedID := w.ok("list")[:8]
	w.write(stateFile("state.json"), w.fixtureFile(2, "state.json"))
	w.sql(w.fixtureFile(2, "schema.sql") + w.fixtureFile(2, "rows.sql") +
		"UPDATE items SET feed = '" + feedID + "', link = 'https://audio.example/redacted1/' || number;")
	w.configure("per_feed: [{feed: " + feedID + ", public: true}]")
	holds(t, w.ok("show", "7nj86gzd"), "https://audio.example/"+pathUUID+"/")
}

func TestTheNameOfAYouTubeUserIsShown(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	const name = "xXGr33nTvXx2006"
	video := fresh("Video by " + name)
	w := newWorkspace(t, s.publish("/feeds/videos.xml", video)+"?user="+name)
	w.prints(video.title)
	holds(t, w.ok("list"), "?user="+name)
}

func TestTokensThatAreNotTheFeedsOwnAreHiddenToo(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	signed, shared := fresh("Signed"), fresh("Shared")
	signed.link = s.page("/signed", articlePage("The whole text", 20)) + "?id=7&access_token=Hn2Pw4Tn"
	signed.text = `<p>Get <a href="https://files.example/a?v=1&amp;api_key=Hn2Pw4Tn">the file</a> today.</p>`
	signed.extra = `<enclosure url="https://cdn.example/7.mp3?auth=Hn2Pw4Tn"/>`
	shared.link = "https://members.example/" + pathToken + "/7"
	w := newWorkspace(t, s.publish("/open", signed, shared), s.publish("/feeds/"+pathToken))
	hook := s.record("/hook", always(""))
	w.configure("deliver: {webhook: " + s.URL + "/hook}")

	printed := w.ok("digest") + w.ok("summarize") + w.ok("--keep")
	holds(t, printed, "?id=7&access_token=redacted", "members.example/redacted/7")
	for _, item := range w.fetch().Items {
		printed += w.ok("show", item.ID) + w.ok("vault", "add", "Topic", item.ID)
	}
	holds(t, w.ok("show", "--full", signed.link), "The whole text")
	equal(t, s.lastRequest("/signed").URL.Query().Get("access_token"), "Hn2Pw4Tn")
	holds(t, hook.all(), "Signed")
	leaksNothing(t, printed+hook.all()+w.readAll("vault"))
}

func TestAPrivateFeedIsNotToldToMoveToItsAddressForEverybody(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	announcing := func(path, announced string) string {
		tag := fmt.Sprintf(`<channel><itunes:new-feed-url xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd">`+
			`%s</itunes:new-feed-url>`, announced)
		return s.reply(path, http.StatusOK, strings.Replace(rss(fresh("Episode")), "<channel>", tag, 1))
	}
	w := newWorkspace(t,
		"Query|"+announcing("/a", s.URL+"/a")+"?token="+pathToken,
		"Path|"+announcing("/b/"+pathToken, "https://show.example/feed"),
		"Moved|"+announcing("/c/"+pathToken, "https://new.example/c/"+pathToken))
	w.ok()
	status := w.ok("status")
	holds(t, status, "Moved", "new.example")
	lacks(t, status, "Query", "Path")
}

func TestANoteThatCitesAHiddenLinkCanStillBeRetracted(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	show := s.publish("/shows/"+pathUUID, echoing(s, "Episode", pathUUID))
	w := newWorkspace(t, show)
	id := w.fetch().Items[0].ID
	w.ok("vault", "add", "Show", id, "--note", "The show goes on.")
	w.configure("per_feed: [{feed: '" + show + "', public: true}]")
	w.ok("vault", "retract", id)
	lacks(t, w.readAll("vault"), "The show goes on.")
}

func TestAPageStillCitesAnItemOnceItsFeedIsPublic(t *testing.T) {
	const show = "/shows/9b1deb4d-3b7d-4bad-9bdd-2b0d7b3dcb6d"
	s := newSite(t)
	episode := fresh("Mayor charged")
	episode.link = s.URL + show + "/1"
	address := s.publish(show+"/feed", episode)
	w := newWorkspace(t, address)
	id := w.fetch().Items[0].ID
	w.ok("vault", "add", "Mayor", id, "--note", "The mayor was charged.")

	w.configure("per_feed: [{feed: '" + address + "', public: true}]")
	holds(t, w.ok("show", id), episode.link, "recorded in: [[Mayor]]")
	episode.title = "Mayor cleared"
	s.publish(show+"/feed", episode)
	holds(t, w.ok("--force"), "updated:", "[[Mayor]]")
	holds(t, w.ok("show", id), "recorded in: [[Mayor]]")
}
