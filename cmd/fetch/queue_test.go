package main

import (
	"strings"
	"testing"
	"time"
)

func statusPost(text string, age time.Duration) post {
	p := aged("Status", age)
	p.text = text
	return p
}

func TestAChangeDuringAKeptBatchIsNotAcknowledgedWithIt(t *testing.T) {
	w, s := oneFeed(t, statusPost("All is well.", 3*time.Hour))
	kept := w.ok("--keep")
	s.publish("/feed", statusPost("The east region is down.", 2*time.Hour))
	both := w.ok("--keep")
	holds(t, both, "### Status", "The east region is down.")
	lacks(t, both, "updated:")

	holds(t, w.ok(nextArgs(kept)...), "acked: 1 item\n1 more item waits.")
	updated := decode[struct{ Items, Updated []item }](t, w.ok("--keep", "--json"))
	same(t, []int{len(updated.Items), len(updated.Updated)}, []int{0, 1})
	holds(t, w.ok(), "- updated: Status, ", "(id "+updated.Updated[0].ID+"); it now says: The east region is down.\n")
	w.prints()
}

func TestANewFilterAppliesToTheQueue(t *testing.T) {
	advert := fresh("Buy now")
	advert.extra = "<category>Sponsored</category>"
	w, _ := oneFeed(t, advert, fresh("News"))
	w.ok("--keep")
	w.configure("filters: [{exclude: sponsored, in: category}]")
	holds(t, w.prints("News").stdout, "1 item filtered out")
	lacks(t, w.ok("digest"), "Buy now")
	holds(t, w.ok("search", "buy"), "Buy now")
}

func TestAFolderChoosesItsFeeds(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	w := newWorkspace(t,
		s.publish("/loose", fresh("Loose")),
		"# folder: Tech", s.publish("/tech", series("Tech", 60, wordy)...), "#disabled "+s.publish("/off", fresh("Off")),
		"# folder: Tech / Data bases", s.publish("/data", fresh("Data")))
	for _, folder := range []string{"data bases", "Tech/Data bases", "Tech / Data bases"} {
		same(t, headings(w.ok("--keep", "--feed", folder)), []string{"Data"})
	}
	all, count := w.pages(24000, "--keep", "--feed", "tech")
	same(t, []int{len(headings(all)), count}, []int{61, 4})
	w.prints("Loose")
	equal(t, len(w.fetch("list", "--items", "--feed", "Data bases").Items), 1)
	equal(t, len(s.requestsFor("/off")), 0)
}

func TestALongBackfillGivesEachItemOnce(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	oneDate := func(_ int, p *post) { p.date = started.Add(-9 * day) }
	first, second := series("A", 2300, oneDate), series("B", 2000, nil)
	w := newWorkspace(t, s.publish("/a", first...), s.publish("/b", second...))
	all, _ := w.pages(99000, "--since", "all", "--brief", "--max-bytes", "99000")
	sameSet(t, headings(all), titlesOf(append(first, second...)...))
	page, _, _ := strings.Cut(all, " more items wait")
	equal(t, len(headings(page))+decode[int](t, page[strings.LastIndex(page, "\n"):]), 4300)
	equal(t, len(w.fetch("--since", "all", "--no-fetch").Items), 4300)
}

func TestToolErrorsAndNextStepsAreInTheToolsOwnWords(t *testing.T) {
	w, _ := oneFeed(t, series("Post", 3, nil)...)
	client := w.connect()
	message := client.call("rss_fetch", `{"since": "soon"}`, true)
	holds(t, message, `"since" "soon" is not`)
	lacks(t, message, "--")

	batch := w.fetch("--keep", "--max-per-feed", "1").Batch
	_, next, _ := strings.Cut(client.use("rss_ack", `{"batch": "`+batch+`"}`), "Next: rss_fetch ")
	holds(t, client.use("rss_fetch", next), "### Post 1")
}
