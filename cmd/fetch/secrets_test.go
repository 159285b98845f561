package main

import (
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"
)

const (
	pathToken   = "k7Qx92Lm_Pz4Rt8Vw"
	pathUUID    = "3f2b8c1e-9d4a-4e7b-a6c5-0b1d2e3f4a5b"
	queryToken  = "q7Zk+x9/Hn2Pw4Tn=="
	headerToken = "h3Jd8Wq1Zr5Yc7Ub"
)

// leaksNothing looks for the parts of the secrets that no escaping would change.
func leaksNothing(t testing.TB, text string) {
	t.Helper()
	inBase64 := base64.RawURLEncoding.EncodeToString([]byte(pathToken))[:16]
	lacks(t, text, "k7Qx92Lm", "Pz4Rt8Vw", "0b1d2e3f4a5b", "0B1D2E3F4A5B", "Hn2Pw4Tn", headerToken, inBase64)
}

// echoing returns a post that repeats a secret in each of its fields.
func echoing(s *site, title, secret string) post {
	p := fresh(title)
	p.title += " for " + secret
	p.guid += secret
	p.link = s.URL + "/posts/" + url.PathEscape(secret) + "/" + title
	p.text = fmt.Sprintf(`<p>News of %s. <a href="/account?t=%s">Your account</a> has the key %s.</p>`,
		title, url.QueryEscape(url.QueryEscape(secret)), secret)
	p.extra = fmt.Sprintf(`<enclosure url="https://cdn.example/%s/1.mp3"/><comments>%s#comments</comments>`+
		`<author>%s</author><category>%[3]s</category>`, url.PathEscape(secret), p.link, secret)
	return p
}

// withPrivateFeeds subscribes to feeds that have each kind of secret, working and broken, all without a name.
func withPrivateFeeds(t *testing.T, s *site) *workspace {
	query := "?token=" + url.QueryEscape(queryToken)
	encoded := fresh("Encoded")
	encoded.link = s.URL + "/go/" + base64.RawURLEncoding.EncodeToString([]byte(pathToken+":7"))
	titled := strings.Replace(rss(echoing(s, "Path", pathToken), encoded), "Test feed", "Feed of "+pathToken, 1)
	s.publish("/new/"+pathToken, echoing(s, "Moved", pathToken))
	w := newWorkspace(t,
		s.reply("/feeds/"+pathToken+".xml", http.StatusOK, titled),
		s.publish("/private/"+pathUUID+".rss", echoing(s, "Upper", strings.ToUpper(pathUUID))),
		s.publish("/query", echoing(s, "Query", queryToken))+query,
		s.publish("/header", echoing(s, "Header", headerToken)),
		s.reply("/old/"+pathToken, http.StatusMovedPermanently, "", "Location", "/new/"+pathToken),
		s.URL+"/feeds/"+pathToken,
		s.reply("/broken/"+pathToken, http.StatusOK, "<rss><channel><"+pathToken+" <<"),
		s.reply("/astray/"+pathToken, http.StatusFound, "", "Location", "%zz/"+pathToken))
	w.configure("deliver:\n  webhook: " + s.URL + "/hook\n" +
		"per_feed:\n- feed: " + s.URL + "/header\n  headers: {X-Api-Key: " + headerToken + "}\n")
	return w
}

func TestNoCommandShowsOrStoresASecret(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	posted := make(chan []byte, 9)
	s.handle("/hook", func(_ http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		posted <- body
	})
	w := withPrivateFeeds(t, s)
	items := w.fetch("--keep").Items
	equal(t, len(items), 6)

	commands := [][]string{
		{"--keep"}, {"triage"}, {"--since", "1d"}, {"list"}, {"list", "--items"}, {"status"}, {"digest"},
		{"summarize"}, {"list", "--stats"},
		{"search", "news"}, {"summarize", s.URL + "/feeds/" + pathToken + ".xml", "ftp://a.example/" + pathToken},
	}
	for _, item := range items {
		commands = append(commands,
			[]string{"show", item.ID}, []string{"show", item.ID, "--full"}, []string{"vault", "add", "Topic", item.ID})
	}
	commands = append(commands, []string{"vault", "read", "Topic"})
	for _, args := range commands {
		for _, format := range []string{"--json=false", "--json"} {
			got := w.exits(0, append(args, format)...)
			leaksNothing(t, got.stdout+got.stderr)
		}
	}
	equal(t, len(posted), 1)
	leaksNothing(t, string(<-posted))
	leaksNothing(t, w.readAll("vault")+w.readAll(stateFile("digests")))
	leaksNothing(t, w.archiveText()+w.read(stateFile("items.db"))+w.read(stateFile("state.json")))
	lacks(t, w.ok("export"), headerToken)
}

func TestAnAddressThatIsTypedIsNotRepeatedWithItsSecret(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	w := newWorkspace(t, s.publish("/other"))
	path := "/feeds/" + pathToken
	s.page(path+"/home", `<link rel="alternate" type="application/rss+xml" href="feed.xml">`)
	s.page(path+"/empty", `<link rel="alternate" type="application/rss+xml" href="none.xml">`)
	s.reply(path+"/down", http.StatusBadGateway, "")
	s.reply(path+"/feed.xml", http.StatusOK, strings.Replace(rss(), "Test feed", "Feed of "+pathToken, 1))
	commands := []string{"add", "add --json", "add --page", "disable", "enable", "list", "--feed", "remove"}
	for _, address := range []string{
		s.URL + path + "/home", s.URL + path + "/feed.xml", s.URL + path + "/empty", s.URL + path + "/down",
		s.URL + path + "/missing", strings.TrimPrefix(s.URL, "http://") + path + "/missing", "htp:/" + path,
	} {
		for _, command := range commands {
			got := finish(w.command(append(strings.Fields(command), address)...))
			leaksNothing(t, got.stdout+got.stderr)
		}
	}
}

func TestNoToolShowsASecret(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	w := withPrivateFeeds(t, s)
	id := w.fetch("--keep").Items[0].ID
	client := w.connect()
	for name, arguments := range map[string]string{
		"rss_list": `{}`, "rss_fetch": `{"keep": true}`, "rss_triage": `{}`, "rss_digest": `{}`,
		"rss_summarize": `{}`,
		"rss_search":    `{"query": "news"}`,
		"rss_show":      `{"ids": ["` + id + `"], "full": true}`,
		"vault_add":     `{"page": "Topic", "ids": ["` + id + `"]}`,
		"rss_add":       `{"url": "` + s.URL + "/private/" + pathUUID + `.rss"}`,
	} {
		leaksNothing(t, client.use(name, arguments))
	}
}

func TestAnUnnamedPrivateFeedIsCalledByHostAndID(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	w := newWorkspace(t, s.URL+"/feeds/"+pathToken, s.publish("/private/"+pathUUID+".rss"))
	list := w.ok("list")
	holds(t, list, s.URL+"/feeds/***", s.URL+"/private/***.rss")
	name := s.Listener.Addr().String() + " (" + list[:8] + ")"
	holds(t, w.prints().stderr, name+": HTTP 404")
	holds(t, w.ok("status"), name)
	holds(t, w.ok("remove", name), "removed")
}

func TestShowFullPutsTheSecretBack(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	article := "<article><h1>Whole</h1>" +
		strings.Repeat("<p>The whole article, for members only, at length.</p>", 20) +
		`<p>Read <a href="more">more</a> with the key ` + pathToken + ".</p></article>"
	member := fresh("For members")
	member.link = s.page("/posts/"+pathToken+"/1", article) + "?sig=" + url.QueryEscape(queryToken)
	w := newWorkspace(t, s.publish("/feeds/"+pathToken+".xml", member)+"?token="+url.QueryEscape(queryToken))
	shown := w.ok("show", "--full", w.fetch().Items[0].ID)
	holds(t, shown, "for members only")
	leaksNothing(t, shown+w.archiveText())
	equal(t, s.lastRequest("/posts/"+pathToken+"/1").URL.Query().Get("sig"), queryToken)
}

func TestAMovedFeedKeepsItsSecrets(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	const newToken = "n9Bv4Xs6Ke1Mq3Tz"
	kept := s.publish("/new/"+pathToken, fresh("Kept"))
	changed := s.publish("/new/"+newToken, echoing(s, "Changed", newToken))
	first := s.reply("/a/"+pathToken, http.StatusMovedPermanently, "", "Location", kept)
	w := newWorkspace(t,
		strings.Replace(first, "://", "://me:pw@", 1),
		s.reply("/b/"+pathToken, http.StatusMovedPermanently, "", "Location", changed))
	output := w.ok()
	equal(t, len(headings(output)), 2)
	equal(t, w.prints().stderr, "")
	equal(t, len(s.requestsFor("/a/"+pathToken)), 1)
	_, password, _ := s.lastRequest("/new/" + pathToken).BasicAuth()
	equal(t, password, "pw")
	lacks(t, output+w.ok("status")+w.read(stateFile("state.json")), pathToken, newToken, ":pw")
}

func TestPublicIDsStayWhole(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	const channel = "UC_x5XG1OV2P6uZZ5FSM9Ttw"
	video, episode := fresh("Video"), fresh("Episode")
	video.link = "https://video.example/channel/" + channel + "/7?channel_id=" + channel
	episode.link = "https://audio.example/shows/" + pathUUID + "/1"
	show := s.publish("/shows/"+pathUUID, episode)
	w := newWorkspace(t, s.publish("/videos.xml", video)+"?channel_id="+channel, show)
	holds(t, w.ok("add", show), "public: true")
	w.configure("per_feed: [{feed: '" + show + "', public: true}]")
	lacks(t, w.ok("add", show), "public: true")
	holds(t, w.prints("Video", "Episode").stdout, video.link, episode.link)
	holds(t, w.ok("list"), "channel_id="+channel, show)
}

func TestMarkingAFeedPublicRepeatsNothing(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	posts := variedEchoes(s, pathUUID)
	show := s.publish("/shows/"+pathUUID, posts...)
	w := newWorkspace(t, show)
	leaksNothing(t, w.ok())
	w.configure("per_feed: [{feed: '" + show + "', public: true}]")
	later := echoing(s, "Later", pathUUID)
	s.publish("/shows/"+pathUUID, append(posts, later)...)
	holds(t, w.prints(later.title).stdout, later.link)
}

// variedEchoes returns posts whose guid and link hold a secret, with and without a date and a text.
func variedEchoes(s *site, secret string) []post {
	posts := series("Post", 6, nil)
	for i := range posts {
		p := &posts[i]
		p.link = fmt.Sprint(s.URL, "/posts/", secret, "/", i)
		p.guid = p.link
		switch i % 3 {
		case 0:
			p.text = ""
		case 1:
			p.text += ` <a href="` + p.link + `">Listen</a>`
		case 2:
			p.text += " Your feed is " + p.link
		}
		if i >= 3 {
			p.date = time.Time{}
		}
	}
	return posts
}

func TestItemsThatTheFirstReleaseStoredLoseTheirSecretsAndDoNotRepeat(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	posts := variedEchoes(s, pathToken)
	gone := s.publish("/gone/"+pathUUID, echoing(s, "Gone", pathUUID))
	w := newWorkspace(t, s.publish("/feeds/"+pathToken, posts...), gone)
	holds(t, w.runFirstRelease(0, "--keep").stdout, pathToken)
	w.runFirstRelease(0, "remove", gone)

	s.publish("/feeds/"+pathToken, append(posts, fresh("New"))...)
	output := w.ok()
	equal(t, len(headings(output)), len(posts)+2)
	lacks(t, output, "updated")
	equal(t, len(w.fetch("--since", "all", "--no-fetch").Items), len(posts)+2)
	leaksNothing(t, output+w.archiveText()+w.read(stateFile("state.json")))
}

func TestIngestTellsTheModelNoSecret(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	w := newWorkspace(t, s.publish("/feed-"+pathToken+".xml", echoing(s, "Keep Tides", pathToken)))
	model := w.withScript(diligent)
	got := w.exits(0, "ingest")
	_, asked, _ := model.take()
	holds(t, asked, "Keep Tides")
	leaksNothing(t, asked+got.stdout+got.stderr+w.readAll("vault")+w.ok("vault", "log"))
}

func TestImportNamesTheFeedsThatMayBePublic(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	w := newWorkspace(t)
	w.write("feeds.opml", fmt.Sprintf(`<opml><body><outline xmlUrl="%s/shows/%s"/>`+
		`<outline xmlUrl="%[1]s/paid?token=%[3]s"/></body></opml>`, s.URL, pathUUID, pathToken))
	warning := w.exits(0, "import", "feeds.opml").stderr
	holds(t, warning, "1 feed", w.ok("list")[:8], "public: true")
	leaksNothing(t, warning)
}
