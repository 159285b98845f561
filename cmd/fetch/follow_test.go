package main

import "testing"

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
