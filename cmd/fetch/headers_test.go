package main

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const bearer = "Bearer " + headerToken

// forMembers serves a document only to a request that has the token.
func (s *site) forMembers(path, body string) string {
	return s.handle(path, func(reply http.ResponseWriter, request *http.Request) {
		if request.Header.Get("Authorization") != bearer {
			reply.WriteHeader(http.StatusUnauthorized)
			return
		}
		_, _ = io.WriteString(reply, body)
	})
}

func (w *workspace) configureHeader(feed string) {
	w.configure("per_feed:\n  - feed: " + feed + "\n    headers:\n      Authorization: " + bearer + "\n")
}

func TestAHeaderGoesOnlyToItsOwnOrigin(t *testing.T) {
	t.Parallel()
	s, other := newSite(t), newSite(t)
	own, foreign := fresh("Own"), fresh("Foreign")
	own.link = s.page("/article", "<p>Ours.</p>")
	foreign.link = other.page("/article", "<p>Theirs.</p>")
	away := other.reply("/away", http.StatusFound, "", "Location", s.forMembers("/back", rss(own, foreign)))
	feed := s.reply("/feed", http.StatusMovedPermanently, "", "Location", away)
	w := newWorkspace(t, feed, s.publish("/neighbour"))
	w.configureHeader(feed)

	items := w.fetch().Items
	w.prints() // this poll starts at the other origin, where the feed has moved
	w.ok("show", "--full", items[0].ID, items[1].ID)
	equal(t, s.lastRequest("/article").Header.Get("Authorization"), bearer)
	equal(t, len(other.requestsFor("/away")), 2)
	strangers := append(other.requestsFor("/away"), other.lastRequest("/article"), s.lastRequest("/neighbour"))
	for _, request := range strangers {
		equal(t, request.Header.Get("Authorization"), "")
	}
}

func TestAHeaderIsNotGivenByNameNorDowngradedNorTakenFromTheEnvironment(t *testing.T) {
	w, s := oneFeed(t)
	for _, feed := range []string{"Blog", strings.Replace(s.URL, "http:", "https:", 1) + "/feed"} {
		w.configureHeader(feed)
		holds(t, w.prints().stderr, "per_feed entry 1 is not used")
		equal(t, s.lastRequest("/feed").Header.Get("Authorization"), "")
	}
	w.env = append(w.env, "TOKEN="+headerToken)
	w.configure("per_feed: [{feed: '" + s.URL + "/feed', headers: {X-Key: '$TOKEN ${TOKEN}'}}]")
	w.prints()
	equal(t, s.lastRequest("/feed").Header.Get("X-Key"), "$TOKEN ${TOKEN}")
}

func TestAMistakeInConfiguredHeadersIsNamedWithoutTheValue(t *testing.T) {
	t.Parallel()
	for headers, want := range map[string]string{
		"{X-Key: *TOKEN}":                     "must be in quotes",
		"{X-Key: &TOKEN }":                    "a name, a colon and a value",
		"{X-Key:TOKEN}":                       "a name, a colon and a value",
		"{Accept: text/xml, TOKEN}":           "a name, a colon and a value",
		"{X-Key TOKEN: yes}":                  "a name, a colon and a value",
		`{X-Key: "TOKEN\nX-Other: 1"}`:        "line break",
		"{X-Key: TOKEN, x-key: TOKEN}":        "X-Key twice",
		"{Host: TOKEN}":                       "cannot set Host",
		"{X-Key: [TOKEN]}":                    `"Name: value" lines`,
		"'X-Key: TOKEN'":                      `"Name: value" lines`,
		"\n      X-Key: a: TOKEN":             "line 4",
		"\n    Authorization: Bearer TOKEN":   "unknown key",
		"\n    Authorization:Bearer TOKEN\n ": "line",
	} {
		w := newWorkspace(t)
		w.configure("per_feed:\n  - feed: abcd1234\n    headers: " + strings.ReplaceAll(headers, "TOKEN", headerToken))
		message := w.exits(2, "list").stderr
		holds(t, message, "config.yaml", want)
		leaksNothing(t, message)
	}
}

func TestAddStoresHeadersForItsOwnerAlone(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	w := newWorkspace(t)
	feed := s.forMembers("/feed", rss(echoing(s, "First", headerToken)))
	added := w.exits(0, "add", feed, "--header", "Authorization: "+bearer, "--header", "accept: text/xml, */*")
	holds(t, added.stdout, "added: Test feed")
	equal(t, added.stderr, "")
	printed := w.ok()
	holds(t, printed, "### First")
	equal(t, s.lastRequest("/feed").Header.Get("Accept"), "text/xml, */*")
	holds(t, w.ok("summarize", feed), "First")
	leaksNothing(t, added.stdout+printed+w.ok("list", "--json")+w.ok("status")+w.ok("export"))
	leaksNothing(t, w.read(stateFile("feeds.txt"))+w.read(stateFile("state.json"))+w.archiveText())
	info, err := os.Stat(filepath.Join(w.dir, stateFile("headers.json")))
	w.must(err)
	equal(t, info.Mode().Perm(), 0o600)

	holds(t, w.ok("add", feed, "--header", "Authorization: Bearer renewed"), "already subscribed", "Authorization")
	holds(t, w.exits(1).stderr, "HTTP 401")
	equal(t, s.lastRequest("/feed").Header.Get("Authorization"), "Bearer renewed")
	w.ok("remove", feed)
	lacks(t, w.read(stateFile("headers.json")), "renewed")
}

func TestAddUsesConfiguredHeaders(t *testing.T) {
	t.Parallel()
	feed := newSite(t).forMembers("/feed", rss(fresh("First")))
	w := newWorkspace(t)
	w.configureHeader(feed)
	holds(t, w.ok("add", feed), "added: Test feed")
	w.prints("First")
}

func TestHeadersDoNotFollowAPageToAFeedElsewhere(t *testing.T) {
	t.Parallel()
	s, other := newSite(t), newSite(t)
	advertise := func(feed string) string {
		return `<html><link rel="alternate" type="application/rss+xml" href="` + feed + `"></html>`
	}
	w := newWorkspace(t)
	page := s.forMembers("/own", advertise(s.forMembers("/feed", rss(fresh("Own")))))
	w.ok("add", page, "--header", "Authorization: "+bearer)
	page = s.forMembers("/foreign", advertise(other.publish("/feed", fresh("Foreign"))))
	holds(t, w.exits(0, "add", page, "--header", "Authorization: "+bearer).stderr, "without the headers")
	w.prints("Own", "Foreign")
	for _, request := range other.requestsFor("/feed") {
		equal(t, request.Header.Get("Authorization"), "")
	}
}

func TestAMistypedHeaderAddsNothing(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	w := newWorkspace(t)
	for _, words := range [][]string{
		{headerToken}, {"Authorization " + bearer}, {"Authorization:", "Bearer", headerToken},
		{"Authorization:Bearer", headerToken}, {"X-Key: " + headerToken + "\r\nX-Other: 1"},
	} {
		message := w.exits(2, append([]string{"add", s.publish("/feed"), "--header"}, words...)...).stderr
		holds(t, message, "--header")
		leaksNothing(t, message)
	}
	equal(t, len(s.requestsFor("/feed")), 0)
}
