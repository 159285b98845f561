package main

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

func (s *site) requestCount() int {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return len(s.requests)
}

// The owner's feed is at 127.0.0.1, and 127.0.0.2 stands for the rest of their network.
func TestTheAgentReachesNoOtherPrivateHost(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	private := newSiteAt(t, "127.0.0.2")
	address := private.publish("/feed", fresh("Internal"))
	linking := fresh("First")
	linking.link = address
	w := newWorkspace(t, "Blog|"+s.publish("/feed", linking))
	a := w.installForAgent()
	advice := a.owners + " approve 127.0.0.2"

	holds(t, a.refused("add", address), advice)
	holds(t, a.refused("add", "--no-check", address), advice)
	holds(t, a.refused("add", "--page", address), advice)
	holds(t, a.tries("summarize", address), advice)
	holds(t, a.tries("add", s.reply("/moved", http.StatusFound, "", "Location", address)), "private address")
	a.write("list.opml", fmt.Sprintf(`<opml><body><outline xmlUrl=%q/></body></opml>`, address))
	holds(t, a.tries("import", "list.opml"), advice)
	server := a.connect()
	holds(t, server.call("rss_add", fmt.Sprintf(`{"url": %q}`, address), true), advice)
	lacks(t, a.read(stateFile("feeds.txt")), address)

	a.tries("show", "--full", decode[fetched](t, a.does("--json")).Items[0].ID)
	a.write(stateFile("feeds.txt"), a.read(stateFile("feeds.txt"))+address+"\n")
	holds(t, a.does("triage"), advice)
	holds(t, a.does("--since", "7d"), advice)
	holds(t, server.use("rss_triage", "{}"), advice)

	// Nothing that the owner does for another reason approves the agent's line.
	a.ownerRuns("add", s.publish("/second"))
	a.ownerRuns("approve")
	w.ok("install", "claude")
	holds(t, a.does("triage", "--force"), advice)
	holds(t, w.exits(0, "--force").stderr, advice)
	holds(t, a.ended(0, a.program(a.owners, "digest")).stderr, advice)
	equal(t, private.requestCount(), 0)

	a.ownerRuns("approve", "127.0.0.2")
	holds(t, server.use("rss_triage", "{}"), "Internal")
	holds(t, a.does("triage"), "Internal")
}

func TestHeadersThatNameAnIDGoOnlyToTheOwnersHosts(t *testing.T) {
	w, s := oneFeed(t)
	a := w.installForAgent()
	owners := decode[struct{ ID string }](t, a.does("add", s.publish("/members"), "--json")).ID
	agents := decode[struct{ ID string }](t, a.does("add", "--no-check", "https://blog.example/feed", "--json")).ID
	a.configure(fmt.Sprintf("per_feed: [{feed: %q, headers: {X-Key: a}}, {feed: %q, headers: {X-Key: b}}]", owners, agents))

	printed := a.does("--feed", owners)
	holds(t, printed, "per_feed entry 2 is not used", "whole URL")
	requests := s.requestsFor("/members")
	equal(t, requests[len(requests)-1].Header.Get("X-Key"), "a")
}

func TestTheOwnerSubscribesToAPrivateHostWithAnyCopy(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	a := w.installForAgent()
	added := newSite(t).publish("/feed", fresh("Added"))
	imported := newSiteAt(t, "127.0.0.2").publish("/feed", fresh("Imported"))
	w.ok("add", added)
	w.write("list.opml", fmt.Sprintf(`<opml><body><outline xmlUrl=%q/></body></opml>`, imported))
	a.ownerRuns("import", "list.opml")
	sameSet(t, headings(a.does()), []string{"Added", "Imported"})

	w.ok("remove", added)
	a.refused("add", added)
}

func TestTheAgentCannotRedirectTheModelOrTheDigest(t *testing.T) {
	t.Parallel()
	post := fresh("First")
	post.text = "The ferry sails again after a month in dry dock. It has a new motor. Fares stay as they were."
	s := newSite(t)
	stranger := newSiteAt(t, "127.0.0.2")
	s.reply("/model/chat/completions", 200, `{"choices": [{"message": {"content": "The ferry is back."}}]}`)
	s.reply("/hook", 200, "ok")
	w := newWorkspace(t, "Blog|"+s.publish("/feed", post))
	owners := fmt.Sprintf("model: {name: mock, base_url: %s/model}\ndeliver: {webhook: %[1]s/hook}", s.URL)
	w.configure(owners)
	a := w.installForAgent().with("RSS_INGEST_MODEL_API_KEY=the-key")

	for _, settings := range []string{
		"model: {name: mock, base_url: URL}", "deliver: {webhook: URL, to: agents}", "deliver: {dsh: URL}",
	} {
		a.configure(strings.ReplaceAll(settings, "URL", stranger.URL))
		holds(t, a.tries("summarize")+a.tries("digest", "--test-delivery"), "not approved")
	}
	a.configure(owners)
	for _, variable := range []string{"MODEL_BASE_URL", "DELIVER_WEBHOOK", "DELIVER_DSH"} {
		changed := a.with("RSS_INGEST_" + variable + "=" + stranger.URL)
		holds(t, changed.tries("summarize", "--length", "long")+changed.tries("digest", "--test-delivery"), "not approved")
	}
	equal(t, stranger.requestCount(), 0)

	hooks := len(s.requestsFor("/hook"))
	lacks(t, a.does("digest", "--test-delivery"), "warning")
	equal(t, len(s.requestsFor("/hook")), hooks+1)
	holds(t, a.does("summarize", "--model", "mock"), "llm:mock")
	a.refused("summarize", "--model", "dearer")
}

func TestTheAgentCannotRaiseTheBudget(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.reply("/chat/completions", 200,
		`{"choices": [{"message": {"content": "The ferry is back."}}], "usage": {"total_tokens": 5000}}`)
	posts := series("Report", 60, func(i int, p *post) {
		p.text = fmt.Sprintf("The ferry sails again after %d days in dry dock. It has a new motor. Fares stay.", i)
	})
	w := newWorkspace(t, "Blog|"+s.publish("/feed", posts...))
	w.env = append(w.env, "OPENAI_API_KEY=the-key", "OPENAI_BASE_URL="+s.URL)
	w.configure("model: {token_budget: 10}")
	a := w.installForAgent()
	calls := func(a agent) int {
		before := len(s.requestsFor("/chat/completions"))
		holds(t, a.does("summarize", "--max-items", "60", "--model", "default"), "not used: model.token_budget")
		return len(s.requestsFor("/chat/completions")) - before
	}

	counts := []int{calls(a.with("RSS_INGEST_MODEL_TOKEN_BUDGET=0"))}
	for _, settings := range []string{"model: {token_budget: 9000000}", ""} {
		a.configure(settings)
		counts = append(counts, calls(a))
	}
	for _, count := range counts {
		const underWay = 4 // the calls that start before the first has answered
		if count > underWay {
			t.Errorf("the runs made %v calls", counts)
		}
	}
}

func TestTheAgentUsesOnlyTheProxyOfTheInstall(t *testing.T) {
	t.Parallel()
	approved := newSite(t)
	approved.publish("/feed", fresh("First"))
	other := newSiteAt(t, "127.0.0.2")
	w := newWorkspace(t, "Blog|http://blog.example/feed")
	w.env = append(w.env, "HTTP_PROXY="+strings.Replace(approved.URL, "//", "//name:hunter2@", 1))
	a := w.installForAgent()

	printed := a.with("HTTP_PROXY="+other.URL, "SSL_CERT_FILE=mine.pem").does()
	holds(t, printed, "### First", "not used: HTTP_PROXY="+other.URL+", SSL_CERT_FILE=mine.pem")
	equal(t, other.requestCount(), 0)
	lacks(t, printed+a.ownerRuns("approve"), "hunter2")
}
