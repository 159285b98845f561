package main

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

type savedPage struct {
	item
	Author, Result string
}

func (w *workspace) save(address string) savedPage {
	w.Helper()
	return decode[savedPage](w, w.ok("save", address, "--json"))
}

// essay returns a page whose article is years old.
func essay(title string) string {
	return `<html><head><title>` + title + ` | Harbour Review</title><meta name="author" content="The desk">
		<meta property="og:site_name" content="Harbour Review">
		<meta property="article:published_time" content="2019-05-06T07:00:00Z"></head>
		<body><nav><a href="/">Site menu</a></nav><article><h1>` + title + `</h1>` +
		strings.Repeat("<p>"+title+" is measured at 37 metres, the survey says, with commas and detail.</p>", 12) +
		"</article></body></html>"
}

func TestASavedPageIsAnItemLikeAnyOther(t *testing.T) {
	t.Parallel()
	s, w := newSite(t), newWorkspace(t)
	address := s.page("/pier", essay("The old pier"))
	holds(t, w.exits(1, "show", address).stderr, "no item has the address", "hint: fetch.sh save "+address)
	holds(t, w.exits(1, "vault", "add", "Pier", address).stderr, "fetch.sh save "+address)

	saved := w.save(address + "?utm_source=mail#comments")
	same(t, []string{saved.Result, saved.Title, saved.Author, saved.Feed, *saved.Published, saved.Link},
		[]string{"saved", "The old pier", "The desk", "Harbour Review", "2019-05-06T07:00:00Z", address})
	holds(t, saved.Excerpt, "37 metres")
	holds(t, w.ok("save", strings.TrimPrefix(address, "http://")+"/"), "already saved: "+saved.ID, "> The old pier is")
	shown := w.ok("show", "--full", address)
	holds(t, shown, saved.ID, "from the article", "37 metres")
	lacks(t, shown, "Site menu")
	equal(t, len(s.requestsFor("/pier")), 1)
	holds(t, w.ok("search", "survey"), saved.ID)
	same(t, w.triage().leads(), []string{"The old pier"})

	holds(t, w.ok("vault", "add", "Pier", address, "--note", "It is 73 metres long.", "--dry-run"), "unverified")
	w.ok("vault", "add", "Pier", address, "--note", "It is 37 metres long.")
	holds(t, w.read(ownPage("Pier")), "[Harbour Review]("+address+")")
	holds(t, w.ok("save", address), "recorded in: [[Pier]]")
	holds(t, w.ok("status"), "queued: 0")
}

func TestSavingWhatAFeedBroughtGivesItsID(t *testing.T) {
	w, s := oneFeed(t)
	teaser := fresh("The old pier")
	teaser.link = s.page("/pier", essay(teaser.title))
	s.publish("/feed", teaser)
	skipped := w.triage()
	w.ok("ack", skipped.Batch)

	short := s.reply("/s/1", http.StatusFound, "", "Location", teaser.link)
	for _, address := range []string{short, teaser.link} {
		saved := w.save(address)
		equal(t, saved.ID, skipped.idOf(teaser.title))
		holds(t, saved.Excerpt, "37 metres")
	}
	same(t, w.triage().leads(), []string{teaser.title})
}

func TestASavedItemWaitsUntilItIsAcknowledgedAndIsKept(t *testing.T) {
	w, s := oneFeed(t, fresh("Ordinary"))
	short := s.reply("/s/1", http.StatusFound, "", "Location", s.page("/pier", essay("The old pier")))
	id := w.save(short).ID
	sameSet(t, headings(w.ok()), []string{"Ordinary", "The old pier"})
	w.prints()
	w.configure("filters: [{exclude: pier}]")
	w.ok("ack", "--older-than", "1s")
	for range 3 {
		w.ageDatabase(100 * day)
		w.prints()
	}
	waiting := w.triage()
	same(t, waiting.leads(), []string{"The old pier"})

	w.ok("ack", waiting.Batch)
	w.ageDatabase(100 * day)
	equal(t, len(w.triage().Stories), 0)
	holds(t, w.ok("show", short), id, "37 metres")
}

func TestSaveRefusesWithTheCauseAndStoresNothing(t *testing.T) {
	t.Parallel()
	s, w := newSite(t), newWorkspace(t)
	inside := newSiteAt(t, "127.0.0.2")
	for address, cause := range map[string]string{
		s.reply("/a.pdf", http.StatusOK, "%PDF-1.7", "Content-Type", "application/pdf"): "application/pdf",
		s.page("/mislabelled", "%PDF-1.7"+strings.Repeat(" stream", 99)):                "application/pdf",
		s.page("/app", `<div id="root"></div><script src="app.js"></script>`):           "no article text",
		s.publish("/feed", fresh("First")):                                              "not a web page",
		s.URL + "/missing?token=" + pathToken:                                           "HTTP 404",
		s.reply("/in", http.StatusFound, "", "Location", inside.page("/", essay("In"))): "private address",
	} {
		refusal := w.exits(1, "save", address).stderr
		holds(t, refusal, cause, "nothing was saved")
		leaksNothing(t, refusal)
	}
	holds(t, w.exits(2, "save", "file:///notes.html").stderr, "not an http(s) URL")
	holds(t, w.ok("status"), "queued: 0")
	equal(t, len(inside.requestsFor("/")), 0)
}

func TestSaveKeepsSecretsOutAndLendsNone(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	feed := s.publish("/feeds/" + pathToken)
	w := newWorkspace(t, feed)
	w.configure("per_feed: [{feed: '" + feed + "', headers: {X-Api-Key: " + headerToken + "}}]")
	path := "/posts/" + pathToken
	address := s.page(path, essay("For members")) + "?access_token=Hn2Pw4Tn"
	printed := w.ok("save", address) + w.ok("show", address) + w.ok("vault", "add", "Club", address)
	leaksNothing(t, printed+w.readAll("vault")+w.archiveText())
	equal(t, s.lastRequest(path).Header.Get("X-Api-Key"), "")
}

func TestAnAddressThatEpisodesShareNamesThem(t *testing.T) {
	w, _ := oneFeed(t, series("Episode", 2, func(_ int, p *post) { p.link = "https://show.example/" })...)
	items := w.fetch().Items
	holds(t, w.exits(2, "show", "https://show.example").stderr, "use an id", items[0].ID, items[1].ID)
}

func TestTheAgentSavesOnlyWhatTheGuardAllows(t *testing.T) {
	w, s := oneFeed(t)
	inside := newSiteAt(t, "127.0.0.2")
	a := w.installForAgent()
	holds(t, a.does("save", s.page("/pier", essay("The old pier"))), "saved: ")
	holds(t, a.tries("save", inside.page("/admin", essay("Router"))), "nothing was saved")
	equal(t, len(inside.requestsFor("/admin")), 0)
}

func TestSavingAndStarringThroughMCP(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	client := newWorkspace(t).connect()
	address := s.page("/pier", essay("The old pier"))
	withURL := func(format string) string { return fmt.Sprintf(format, address) }
	holds(t, client.call("rss_show", withURL(`{"ids": [%q]}`), true), withURL(`rss_save {"url":%q}`))
	holds(t, client.use("rss_save", withURL(`{"url": %q}`)), "saved: ", "### The old pier")
	holds(t, client.use("vault_add", withURL(`{"page": "Pier", "ids": [%q], "note": "It is 37 metres."}`)), "[[Pier]]")

	client.use("rss_add", fmt.Sprintf(`{"url": %q, "starred": true}`, s.publish("/stars", aged("Tides", 99*day))))
	holds(t, client.use("rss_triage", `{}`), "Tides")
}
