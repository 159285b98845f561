package main

import (
	"fmt"
	"strings"
	"testing"
)

func TestAStoryGoesOnThePageOfEachOfItsInterests(t *testing.T) {
	w, _ := ingestFeed(t)
	w.ok("interest", "add", "turbine", "--page", "Tides")
	w.ok("interest", "add", "trials", "--page", "Trials")
	w.write(ownPage("Trials"), "---\nsources: [unclosed\n---\n")
	holds(t, w.exits(1, "ingest").stdout, "created: [[Tides]]", "0 recorded, 0 skipped, 3 still queued")

	w.write(ownPage("Trials"), "Mended.\n")
	holds(t, w.ok("ingest"), "updated: [[Trials]]", "1 recorded, 0 skipped, 2 still queued")
	for _, page := range []string{"Tides", "Trials"} {
		equal(t, strings.Count(w.read(ownPage(page)), "— Keep Tides turbine"), 1)
	}
}

func TestALaterReportGetsAHeadlineOnlyIfItSaysMore(t *testing.T) {
	w, s := oneFeed(t)
	w.ok("interest", "add", "turbine", "--page", "Tides")
	for i, title := range []string{
		"Tidal turbine passes sea trials off Orkney",
		"Tidal turbine passes sea trials off Orkney",
		"Sea trials off Orkney passed, tidal turbine maker said",
		"Tidal turbine sinks after sea trials off Orkney",
	} {
		retold := fresh(title)
		retold.link = fmt.Sprintf("https://outlet%d.example/story", i)
		retold.text = "The tidal turbine made 3.5 megawatts in sea trials off Orkney, its maker said."
		w.ok("add", s.publish(fmt.Sprint("/outlet", i), retold))
		holds(t, w.ok("ingest"), "+1 source", "1 recorded")
	}
	page := w.read(ownPage("Tides"))
	equal(t, strings.Count(page, " ^"), 2)
	holds(t, page, "— Tidal turbine passes", "— Tidal turbine sinks")
}

func TestIngestWithANameThatSeveralPagesHave(t *testing.T) {
	w, _ := ingestFeed(t)
	for _, page := range []string{"Home/Tides", "Work/Tides", "Home/Bees", "Work/Bees"} {
		w.write("vault/"+page+".md", "Mine.\n")
	}
	w.ok("interest", "add", "turbine", "--page", "Tides")
	holds(t, w.exits(1, "ingest").stderr, "names several pages")
	w.ok("interest", "remove", "turbine")
	w.ok("interest", "add", "turbine", "--page", "Turbines")
	holds(t, w.ok("ingest"), "created: [[Turbines]]")

	// A model cannot be asked which it meant.
	w.withScript(diligent)
	holds(t, w.ok("ingest"), "created: [[Bees news]]", "0 still queued")
}

func TestIngestOfOneFeedLeavesAnothersPicks(t *testing.T) {
	w, s := ingestFeed(t)
	w.withScript(diligent)
	w.ok("ingest", "--token-budget", "50")
	w.ok("add", s.publish("/other", report("Keep Kites fly", "High.")), "Other")
	holds(t, w.ok("ingest", "--feed", "Other"), "1 recorded")
	same(t, w.pageFiles(), []string{ownPage("Kites")})
	holds(t, w.ok("ingest"), "2 recorded, 0 skipped, 0 still queued")
}

func TestAnAgentsBatchSurvivesAnIngest(t *testing.T) {
	w, _ := oneFeed(t, fresh("Turbine passes trials"))
	w.ok("interest", "add", "turbine", "--page", "Tides")
	kept := w.fetch("--keep")
	holds(t, w.ok("ingest"), "1 recorded")
	w.write("notes.json", noteOn(kept.Items[0].ID))
	holds(t, w.ok("vault", "apply", "notes.json", "--ack", kept.Batch), "created: [[Topic]]")
}

// With no model, what is not wanted stays queued. It must not keep an older item from being looked at.
func TestIngestGetsThroughAQueueLongerThanOneRanking(t *testing.T) {
	w, s := oneFeed(t, fresh("Tidal turbine passes trials"), fresh("Bees swarm early"))
	w.ok("--keep")
	s.publish("/feed", append(series("Filler", 8000, nil), fresh("Second turbine ordered"))...)
	w.ok("interest", "add", "turbine", "--page", "Tides")
	w.ok("ingest", "--dry-run")
	w.ok("ingest")
	w.ok("ingest")
	holds(t, w.read(ownPage("Tides")), "Tidal turbine passes trials", "Second turbine ordered")
	holds(t, w.ok("ingest"), "(no page changed)", "8001 still queued")

	w.ok("interest", "add", "bees", "--page", "Bees")
	holds(t, w.ok("ingest"), "created: [[Bees]]")
}
