package main

import (
	"strings"
	"testing"
	"time"
)

func TestTheFirstSightOfStarsLosesNone(t *testing.T) {
	t.Parallel()
	s, w := newSite(t), newWorkspace(t)
	w.configure("filters: [{exclude: Star}]")
	stars := series("Star", 30, func(i int, p *post) {
		p.date = started.Add(-400 * day)
		if i < 5 {
			p.date = time.Time{}
		}
	})
	holds(t, w.ok("add", s.publish("/stars", stars...), "Stars", "--starred"), "is wanted")
	holds(t, w.read(stateFile("feeds.txt")), "/stars #starred\n")
	holds(t, w.ok("list"), "(starred)")
	kept := w.fetch("--keep")
	equal(t, len(kept.Items), len(stars))

	w.ok("ack", kept.Batch)
	s.publish("/stars", append(stars, aged("Star of 2019", 2800*day))...)
	w.prints("Star of 2019")
	w.ok("ack", "--feed", "Stars")
	equal(t, len(w.triage().Stories), 0)
}

func TestAStarBringsBackTheItemThatWasSkipped(t *testing.T) {
	liked := fresh("Tide tables for the estuary")
	w, s := oneFeed(t, liked, fresh("Other"))
	w.ok("add", s.publish("/stars"), "--starred")
	skipped := w.triage()
	w.ok("ack", skipped.Batch)

	star := liked
	star.guid = "reader-17"
	star.link += "?utm_source=reader"
	s.publish("/stars", star)
	again := w.triage()
	same(t, again.leads(), []string{liked.title})
	equal(t, again.idOf(liked.title), skipped.idOf(liked.title))

	w.ok("ack", again.Batch)
	s.publish("/stars", fresh("Second star"), star)
	same(t, w.triage().leads(), []string{"Second star"})
}

func TestAFeedThatIsStarredLaterGivesWhatItLists(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	address := s.handle("/stars", withETag(rss(aged("Old star", 50*day)), "same"))
	w := newWorkspace(t, "Stars|"+address+" # from my phone")
	w.prints()
	holds(t, w.ok("add", address, "--starred"), "changed: ")
	equal(t, w.read(stateFile("feeds.txt")), "Stars|"+address+" #starred # from my phone\n")
	w.prints("Old star")

	moved := newWorkspace(t)
	moved.write("feeds.opml", w.ok("export"))
	moved.ok("import", "feeds.opml")
	equal(t, strings.TrimSpace(moved.read(stateFile("feeds.txt"))), "Stars|"+address+" #starred")
}

func TestWhatIsWantedLeadsTheTriageAndIngestRecordsIt(t *testing.T) {
	w, s := oneFeed(t, fresh("Postgres mends index corruption"))
	w.ok("interest", "add", "postgres")
	w.ok("interest", "add", "--not", "football")
	w.ok("add", s.publish("/stars", aged("A history of football boots", 900*day)), "--starred")
	w.save(s.page("/pier", essay("The old pier")))
	sameSet(t, w.triage().leads()[:2], []string{"A history of football boots", "The old pier"})

	w.ok("ingest")
	holds(t, w.readAll("vault/agent/pages"), "a-history-of-football-boots", s.URL+"/pier")
	lacks(t, w.ok("triage"), "football boots", "The old pier")
}

func TestStarsTeachTheRanker(t *testing.T) {
	w, s := oneFeed(t)
	var stars, others []post
	for _, place := range strings.Fields("Orkney Bergen Nantes Gdansk Porto Malmo Cork Split Riga Kiel Brest Vigo") {
		stars = append(stars, report("Lighthouse lens restored in "+place, "Keepers polish the lighthouse."))
		others = append(others, report("Mortgage rates in "+place, "Banks of "+place+" raise mortgage rates."))
	}
	s.publish("/feed", others...)
	w.ok("add", s.publish("/stars", stars...), "--starred")
	w.ok("ack", w.triage().Batch)

	liked := report("A lighthouse gets new keepers", "Volunteers take over the lighthouse and its lens.")
	liked.date = started.Add(-5 * time.Hour)
	s.publish("/feed", fresh("Banks cut savings rates"), fresh("Bakery opens"), liked, fresh("Road closed"))
	equal(t, w.triage().leads()[0], liked.title)
}
