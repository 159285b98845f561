package main

import (
	"fmt"
	"slices"
	"testing"
)

func TestTriageTellsGoogleNewsOutletsApart(t *testing.T) {
	w, s := newsroom(t)
	posts := []post{ferryAground, ferryRescue, ferrySafe}
	for i, outlet := range []string{"Island Times", "Coast Radio", "The Ferryman"} {
		posts[i].title += " - " + outlet
		posts[i].link = "https://news.google.com/rss/articles/" + outlet[:3]
	}
	s.publish("/a", posts...)
	stories := w.triage().Stories
	equal(t, len(stories), 1)
	equal(t, stories[0].Why, "3 outlets")
}

func TestTriageLearnsFromACitedItemThatIsStillQueued(t *testing.T) {
	w, s := newsroom(t)
	const cited, alike, other = "Electoral rolls are revised", "An election is called", "Otters return"
	s.publish("/a", saying(cited, ""), saying(alike, ""), saying(other, ""))
	before := w.triage()
	equal(t, before.leads()[0], other)

	w.ok("vault", "add", "Clippings", before.idOf(cited))
	after := w.triage().leads()
	equal(t, slices.Index(after, alike) < slices.Index(after, other), true)
}

func TestTriageLearnsWhichWordsGoTogetherFromOlderItems(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	older := saying("Sport: a quarterback retires", "")
	older.date = older.date.Add(-90 * day)
	w := newWorkspace(t, s.publish("/a", saying("Otters return", ""), saying("Quarterback signs", "")),
		s.publish("/b", older))
	w.ok("interest", "add", "sport")
	equal(t, w.triage().leads()[0], "Quarterback signs")
}

// A triage saves the first words of the items that it learns from. They must not outlive the item's text.
func TestTriageLearnsFromTheTextThatAnItemHasNow(t *testing.T) {
	w, s := newsroom(t)
	continued := func() string {
		for _, story := range w.triage().Stories {
			if story.Items[0].Title == ferryRescue.title {
				return story.Continues.ID
			}
		}
		return "not listed"
	}
	developing := saying("Developing story", "The council has agreed a budget for six branch libraries.")
	s.publish("/a", developing)
	first := w.triage()
	w.ok("ack", first.Batch)
	s.publish("/b", ferryRescue)
	equal(t, continued(), "")

	developing.text = "A Skye ferry ran aground in fog, and lifeboats came to rescue its passengers."
	s.publish("/a", developing)
	equal(t, continued(), first.idOf(developing.title))
}

// Only the latest handled items are read, but a feed's record must not forget the others.
func TestAFeedIsJudgedByItsOlderItemsToo(t *testing.T) {
	w, s := newsroom(t)
	s.publish("/a", series("Offer", 300, nil)...)
	offers := w.triage()
	for _, title := range []string{"Offer 1", "Offer 2", "Offer 3"} {
		w.ok("vault", "add", "Clippings", offers.idOf(title))
	}
	w.ok("ack", offers.Batch)
	s.publish("/b", series("Report", 520, nil)...)
	reports := w.triage()
	for i := range 12 {
		w.ok("vault", "add", "Clippings", reports.idOf(fmt.Sprint("Report ", i)))
	}
	w.ok("ack", reports.Batch)

	s.publish("/a", saying("Owls", ""))
	s.publish("/b", saying("Tides", ""))
	same(t, w.triage().leads(), []string{"Tides", "Owls"})
}
