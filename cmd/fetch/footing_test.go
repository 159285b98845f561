package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestANowThatMayRestOnAWithdrawnNoteIsInDoubtUntilItIsRecordedAgain(t *testing.T) {
	for _, event := range []string{"retracted", "replaced"} {
		t.Run(event, func(t *testing.T) {
			n := newNotedTopic(t)
			n.ok("vault", "add", "Topic", n.other, "--now", "All runs.")
			holds(t, n.read(topicPage), "All runs. (as of "+fresh("Tram").date.Format(time.DateOnly)+")\n")
			args := []string{"vault", "retract", n.note}
			if event == "replaced" {
				args = []string{"vault", "add", "Topic", "--replaces", n.note, "--note", "No ferry."}
			}
			doubt := "Now may rest on note " + n.note + ", which was " + event
			holds(t, n.ok(args...), doubt)
			holds(t, n.exits(1, "vault", "check").stdout, doubt)
			holds(t, n.ok("recall", "Topic"), ", in doubt: All runs.")
			holds(t, n.ok("recall", "--since", "7d", "--json"), `"now_in_doubt":true`)
			holds(t, n.ok("recall"), "; Now in doubt")
			n.ok("vault", "undo")
			lacks(t, n.ok("recall", "Topic")+n.ok("recall"), "doubt")
			n.ok("vault", "check")

			n.ok(args...)
			n.ok("vault", "add", "Topic", n.other, "--now", "All runs.")
			n.ok("vault", "check")
		})
	}
}

func TestRecallKnowsADoubtOnAPageThatTheOwnerRenamed(t *testing.T) {
	n := newNotedTopic(t)
	n.ok("vault", "add", "Topic", n.other, "--now", "All runs.")
	n.ok("vault", "retract", n.note)
	old := filepath.Join(n.dir, topicPage)
	n.must(os.Rename(old, filepath.Join(filepath.Dir(old), "Transport.md")))
	holds(t, n.ok("recall", "Transport"), "in doubt")
}

func TestANowFromBeforeANoteDoesNotRestOnIt(t *testing.T) {
	n := newNotedTopic(t)
	n.ok("vault", "add", "Topic", "--now", "All runs.")
	later := noteIDIn(n.ok("vault", "add", "Topic", n.item, "--note", "It is blue."))
	lacks(t, n.ok("vault", "retract", later), "Now")
	n.ok("vault", "check")
}

func TestCheckTellsOfANowWhoseSourceHasChanged(t *testing.T) {
	prices := fresh("Prices")
	prices.text = "The plan costs 40 euros a month from now on."
	w, s := oneFeed(t, prices)
	id := idsByTitle(w)["Prices"]
	w.ok("vault", "add", "Topic", id, "--note", "It costs €40.", "--now", "It is cheap.")
	prices.text = "The plan costs 90 euros a month from now on."
	s.publish("/feed", prices)
	holds(t, w.ok("triage"), "90 euros")
	holds(t, w.exits(1, "vault", "check").stdout, "Now may rest on item "+id+", which has changed")
	holds(t, w.ok("recall", "Topic"), "in doubt")
	w.ok("vault", "add", "Topic", id, "--now", "It is cheap.")
	lacks(t, w.ok("recall", "Topic"), "in doubt")
	w.ok("vault", "check")
}

func TestACitationNamesTheSiteAndCarriesNoTracking(t *testing.T) {
	report, earlier := fresh("Report"), fresh("Earlier")
	report.link = "https://www.paper.example/report?id=7&utm_source=rss"
	earlier.link = "https://www.paper.example/earlier?utm_source=rss"
	w, _ := oneFeed(t, report, earlier)
	ids := idsByTitle(w)
	w.write(topicPage, "## Sources\n\n- 2027-01-01 — [Earlier]("+earlier.link+")\n")
	w.ok("vault", "add", "Topic", ids["Report"], ids["Earlier"], "--note", "Both say so.")

	holds(t, w.read(topicPage), "([paper.example](https://www.paper.example/report?id=7), ")
	same(t, []int{strings.Count(w.read(topicPage), "utm_"), strings.Count(w.read(topicPage), "[Earlier]")}, []int{1, 1})
	equal(t, strings.Count(w.ok("show", ids["Report"], ids["Earlier"]), "recorded in: [[Topic]]"), 2)
}

func TestANoteStaysTextWhereverItIsWritten(t *testing.T) {
	t.Parallel()
	const live = "![p](https://a.example/p.png) <img src=x> <% tp.x() %> `$= dv.x()`"
	const note = "See [[Topic]] and *this*: " + live + "\n\n```dataviewjs\ndv.x()\n```"
	w := newWorkspace(t)
	add := []string{
		"vault", "add", "Odd " + live, "--note", note, "--now", note, "--summary", live, "--tags", live,
		"--url", "https://a.example/", "--date", "2027-01-01", "--title", live,
	}
	w.ok(add...)
	w.ok("vault", "add", "Prose", "--note", note)
	holds(t, w.ok(add...), "unchanged")

	pages := w.readAll("vault") + strings.Join(w.pageFiles(), "\n")
	holds(t, pages, "See [[Topic]] and *this*: ")
	lacks(t, pages, "![", " <img", "<%", `<\%`, " `$=", "dataviewjs")
}
