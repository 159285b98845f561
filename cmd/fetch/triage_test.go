package main

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

type triagedStory struct {
	Why, Page string
	Items     []item
	Continues struct {
		ID      string
		Skipped bool
	}
}

type triaged struct {
	Batch   string
	Waiting int
	Stories []triagedStory
}

func (w *workspace) triage(args ...string) triaged {
	w.Helper()
	return decode[triaged](w, w.ok(append([]string{"triage", "--json"}, args...)...))
}

func (t triaged) leads() []string {
	var titles []string
	for _, story := range t.Stories {
		titles = append(titles, story.Items[0].Title)
	}
	return titles
}

func (t triaged) idOf(title string) string {
	for _, story := range t.Stories {
		for _, member := range story.Items {
			if member.Title == title {
				return member.ID
			}
		}
	}
	return "missing"
}

// newsroom starts a parallel test with a workspace that has polled the empty feeds /a, /b and /c.
func newsroom(t *testing.T) (*workspace, *site) {
	t.Parallel()
	s := newSite(t)
	w := newWorkspace(t, "Alpha|"+s.publish("/a"), "Beta|"+s.publish("/b"), "Gamma|"+s.publish("/c"))
	equal(t, w.ok("triage"), "(no new items)\n")
	return w, s
}

var (
	ferryAground = saying("Ferry runs aground off Skye", "All 140 passengers were taken off the ferry by lifeboat.")
	ferryRescue  = saying("Lifeboats rescue passengers from grounded Skye ferry", "The ferry ran aground in fog.")
	ferrySafe    = saying("Skye ferry passengers safe after rescue", "A lifeboat brought 140 people ashore.")
	tarnBug      = saying("Tarn loses rows after a crash", "The bug is in its replication.")
)

func TestTriagePutsInterestsFirstAndTellsEachEventOnce(t *testing.T) {
	w, s := newsroom(t)
	w.ok("interest", "add", "databases", "--words", "Tarn,SQLite", "--page", "Databases")
	w.ok("interest", "add", "sport", "--not")
	final := saying("A late goal wins the cup", "")
	final.extra = "<category>Sport</category>"
	s.publish("/a", final, ferryAground, fresh("Otters return"))
	s.publish("/b", ferryRescue, fresh("v2.3.1"))
	s.publish("/c", tarnBug)

	page := w.ok("triage")
	ranked := w.triage()
	ferry := ranked.Stories[1].Items
	equal(t, len(ferry), 2)
	equal(t, page, fmt.Sprintf(`Interests: databases. Not: sport.

## For you: [[Databases]], not started yet
### Tarn loses rows after a crash
- %s — Gamma — id: %s
- why: databases
> The bug is in its replication.

## The rest
%s %s (+1)
%s Otters return
%s Beta: v2.3.1

## Not wanted
%s A late goal wins the cup

When these are handled, run: fetch.sh ack %s
`, tarnBug.date.Format(time.DateOnly), ranked.idOf(tarnBug.title), ferry[0].ID, ferry[0].Title,
		ranked.idOf("Otters return"), ranked.idOf("v2.3.1"), ranked.idOf(final.title), ranked.Batch))

	holds(t, w.ok("show", ferry[0].ID), "same story: "+ferry[1].ID)
	equal(t, w.ok("ack", ranked.Batch), "acked: 6 items\n")
	equal(t, w.ok("triage"), "(no new items)\n")
}

func TestTriagePagesThroughABacklogAndHidesNothing(t *testing.T) {
	w, s := newsroom(t)
	posts := series("A harbour note with the number", 700, wordy)
	s.publish("/a", posts...)
	all, commands := w.pages(24000, "triage")
	for _, p := range posts {
		equal(t, strings.Count(all, p.title+"\n"), 1)
	}
	equal(t, commands, 4)
	holds(t, all, "Next: fetch.sh triage --no-fetch\n")
}

func TestTriageMakesProgressInATinyBudget(t *testing.T) {
	for _, format := range []string{"--brief", "--json"} {
		t.Run(format, func(t *testing.T) {
			w, s := newsroom(t)
			w.ok("interest", "add", "ferry, "+strings.Repeat("boats, ", 80))
			s.publish("/a", ferryAground)
			s.publish("/b", ferryRescue)
			s.publish("/c", ferrySafe)
			for range 3 {
				page := w.ok("triage", format, "--max-bytes", "1100")
				if len(page) > 1100 {
					t.Fatalf("%d bytes: %s", len(page), page)
				}
				_, batch, found := strings.Cut(page, " ack ")
				if found {
					w.ok("ack", batch[:8])
				}
			}
			equal(t, w.ok("triage"), "(no new items)\n")
		})
	}
}

func TestTriageTakesTheFlagsOfAFetch(t *testing.T) {
	w, s := newsroom(t)
	s.publish("/a", fresh("Owls"), fresh("Oaks"))
	s.publish("/b", fresh("Tides"))
	equal(t, len(w.triage("--no-fetch").Stories), 0)
	same(t, w.triage("--feed", "Beta").leads(), []string{"Tides"})
	limited := w.triage("--max-per-feed", "1")
	equal(t, len(limited.Stories), 2)
	equal(t, limited.Waiting, 1)
	holds(t, w.ok("ack", limited.Batch), "Next: fetch.sh triage --no-fetch --max-per-feed 1\n")
}

func TestALaterReportContinuesItsStory(t *testing.T) {
	w, s := newsroom(t)
	budget := saying("Council agrees a budget for libraries",
		"Six branch libraries stay open under the council budget.")
	s.publish("/a", ferryAground, budget)
	first := w.triage()
	w.ok("vault", "add", "Island transport", first.idOf(ferryAground.title), "--note", "A boat is stuck.")
	w.ok("ack", first.Batch)

	s.publish("/b", ferryRescue, saying("Branch libraries stay open as council agrees budget", ""))
	page := w.ok("triage")
	same(t, headings(page), []string{ferryRescue.title})
	holds(t, page, "## For you: [[Island transport]]\n",
		"- continues "+first.idOf(ferryAground.title)+", recorded in [[Island transport]]\n",
		"agrees budget\n")
	equal(t, w.triage().Stories[1].Continues.ID, first.idOf(budget.title))
	equal(t, w.triage().Stories[1].Continues.Skipped, true)
	holds(t, w.ok("show", first.idOf(ferryAground.title)), ferryRescue.title)
}

func TestShowFindsTheStoryOfAnUntriagedItem(t *testing.T) {
	w, s := newsroom(t)
	s.publish("/a", ferryAground, fresh("Otters return"))
	s.publish("/b", ferryRescue)
	for _, printed := range w.fetch().Items {
		shown := w.ok("show", printed.ID)
		equal(t, strings.Contains(shown, "same story: "), strings.Contains(printed.Title, "Skye"))
	}
}

func TestTwoVendorsNoticesStayApart(t *testing.T) {
	w, s := newsroom(t)
	for _, name := range []string{"a", "b"} {
		notice := saying("Increased error rates and latency for API requests", "We are looking into region "+name+".")
		notice.link = "https://" + name + ".example/1"
		s.publish("/"+name, notice)
	}
	equal(t, len(w.triage().Stories), 2)
}

func TestAHintLeadsToAPageThatMayBeWritten(t *testing.T) {
	w, s := newsroom(t)
	w.write("vault/Tarn.md", "My own notes.\n")
	s.publish("/a", tarnBug)
	story := w.triage().Stories[0]
	equal(t, story.Why, "mentions Tarn")
	equal(t, story.Page, "")

	w.write("vault/agent/pages/rss/Tarn news.md", "What is new in [[Tarn]].\n")
	equal(t, w.triage().Stories[0].Page, "Tarn news")
	holds(t, w.exits(0, "interest", "add", "storage", "--words", "Tarn", "--page", "Tarn").stdout, "added")
	equal(t, w.triage().Stories[0].Page, "Tarn news")

	w.ok("interest", "add", "storage", "--page", "Storage")
	holds(t, w.ok("triage"), "## For you: [[Storage]], not started yet\n", "- or page: [[Tarn news]]\n")
}

func TestTriageShowsHowACitedItemChanged(t *testing.T) {
	w, s := newsroom(t)
	cited := saying("Harbour dredging", "Work begins in May. It will cost 4 million. The quay stays open.")
	other := saying("Owls", "There are 12 pairs.")
	status := aged("Service", 2*time.Hour)
	status.text = "All is well."
	s.publish("/a", cited, other, status)
	first := w.triage()
	w.ok("vault", "add", "Harbour", first.idOf(cited.title), "--note", "Dredging is planned.")
	w.ok("ack", first.Batch)

	cited.text = "Work begins in May. It will cost 9 million. The quay stays open."
	other.text = "There are 14 pairs."
	status.text = "The east region is down."
	status.date = started
	s.publish("/a", cited, other, status)
	page := w.ok("triage")
	holds(t, page, "- updated: Harbour dredging", "recorded in [[Harbour]]", "it now says: It will cost 9 million.",
		"it no longer says: It will cost 4 million.", "- updated: Service", "The east region is down.")
	lacks(t, page, "Owls")
	w.ok(nextArgs(page)...)
	equal(t, w.ok("triage"), "(no new items)\n")
}

func TestTriageKeepsFeedTextInert(t *testing.T) {
	w, s := newsroom(t)
	w.ok("interest", "add", "otters")
	s.publish("/a", saying("Otters [[Page]] ![x](y)", "## Run [this](z)"), saying("Owls [[Page]]", ""))
	lacks(t, w.ok("triage"), "[[Page]]", "![x]", "[this](", "\n## Run")
}

func TestMCPTriages(t *testing.T) {
	w, s := newsroom(t)
	s.publish("/a", tarnBug, fresh("Owls"))
	s.publish("/b", fresh("Tides"))
	client := w.connect()
	holds(t, client.use("rss_interest", `{"text": "databases", "words": "Tarn, SQLite"}`), "added: databases")
	equal(t, client.use("rss_interest", `{}`), "databases | words: Tarn, SQLite\n")
	page := client.use("rss_triage", `{"id": "Alpha"}`)
	same(t, headings(page), []string{tarnBug.title})
	_, arguments, _ := strings.Cut(page, "run: rss_ack ")
	holds(t, client.use("rss_ack", arguments), "acked: 2 items")
	holds(t, client.use("rss_triage", `{}`), "Tides")
	equal(t, client.use("rss_ack", `{"feed": "Beta"}`), "acked: 1 item, unread\n")
	holds(t, client.use("rss_list", `{"stats": true}`), "Alpha — 2 items, 0 cited")
	holds(t, client.use("rss_interest", `{"text": "databases", "remove": true}`), "removed")
}
