package main

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestTheOverviewEscapesAPageWithoutANowOnlyOnce(t *testing.T) {
	w, _ := oneFeed(t, fresh("Tram"))
	w.ok("vault", "add", "Topic", idsByTitle(w)["Tram"], "--note", `Line \[4\] is **shut**.`)
	holds(t, w.ok("recall"), `[[Topic]]: Line \[4\] is shut. (`)
}

// prosePage is a page as the first release wrote it.
func prosePage() string {
	today := time.Now().UTC().Format(time.DateOnly)
	return "---\nsources:\n  - url: https://blog.example/ferry\n    date: " + today + "\n    added_by: rss-ingest\n---\n\n" +
		"Skye gets a ferry.\n\n## Sources\n\n- " + today + " — " + ferryListed + "\n"
}

func TestRecallGivesTheSourcesOfAPageThatIsProse(t *testing.T) {
	w, _ := oneFeed(t, fresh("Ferry"))
	w.ok("fetch")
	w.write(topicPage, prosePage())
	for _, question := range [][]string{{"recall", "Topic"}, {"recall", "ferry"}, {"recall", "--since", "7d"}} {
		holds(t, w.ok(question...), "[[Topic]]", "Ferry (headline)", "https://blog.example/ferry", "vault read Topic")
	}
	holds(t, w.ok("recall"), "Skye gets a ferry. (noted ")
}

func TestAVaultThatIsAwayDoesNotTurnRecordedIntoSkipped(t *testing.T) {
	w := newNewsWeek(t)
	w.must(os.Rename(filepath.Join(w.dir, "vault"), filepath.Join(w.dir, "away")))
	got := w.exits(0, "recall", "Oil")
	holds(t, got.stderr, "is not there")
	holds(t, got.stdout, oilRises)
	lacks(t, got.stdout, "skipped")
	holds(t, w.ok("show", w.ids[oilRises]), "status: recorded")
}

func TestShowFindsTheSourceOfANoteThatTheLogLacks(t *testing.T) {
	w, _ := oneFeed(t, saying("Ferry", "It sails to Skye."))
	w.ok("fetch")
	w.write(topicPage, "## Timeline\n\n- 2027-01-01 — Skye has one. ([Blog](https://blog.example/ferry)) ^abcdef\n")
	holds(t, w.ok("show", "abcdef"), "> It sails to Skye.")
}

func TestShowTakesABlockLinkAndExplainsAMixOfIDs(t *testing.T) {
	n := newNotedTopic(t)
	holds(t, n.ok("show", "[[Topic#^"+n.note+"]]"), "Skye gets a ferry.")
	holds(t, n.exits(2, "show", n.note, n.item).stderr, "separate commands")
}

func TestAnAdvertIsNotAmongTheBiggestStories(t *testing.T) {
	w, _ := oneFeed(t, fresh(lampsAdvert), fresh(quietPost))
	w.ok("fetch", "--keep")
	answer := w.ok("recall", "--since", "7d")
	holds(t, answer, quietPost)
	lacks(t, answer, lampsAdvert)
}
