package main

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

const harbourText = "The council voted on Monday to rebuild the harbour wall, which the winter storms broke in two " +
	"places. Work starts in spring and the ferry will use the north pier until it is done."

func underOneGUID(title, text string, age time.Duration) post {
	return post{guid: "status", link: "https://blog.example/status", title: title, text: text, date: started.Add(-age)}
}

// staysSilent checks that a fetch has no word of any item.
func (w *workspace) staysSilent() {
	w.Helper()
	equal(w, w.ok(), "(no new items)\n")
}

func TestAReusedGUIDAndLinkIsANewItem(t *testing.T) {
	w, s := oneFeed(t, underOneGUID("Foo 1.0 released", "The first release.", 2*time.Hour))
	first := w.fetch().Items[0]
	s.publish("/feed", underOneGUID("Foo 1.1 security fix", "An overflow is closed.", time.Hour))
	backfilled := w.fetch("--since", "1d").Items
	equal(t, len(backfilled), 2)

	second := w.fetch().Items[0]
	equal(t, second.Title, "Foo 1.1 security fix")
	equal(t, second.ID, backfilled[1].ID)
	holds(t, w.ok("show", first.ID), "The first release.")
	holds(t, w.ok("search", "overflow"), second.ID)
	w.staysSilent()
}

func TestAReusedGUIDThatOnlyBackfillsHaveSeen(t *testing.T) {
	w, s := oneFeed(t, underOneGUID("Foo 1.0 released", "The first release.", 2*time.Hour))
	w.ok("--since", "1d")
	s.publish("/feed", underOneGUID("Foo 1.1 security fix", "An overflow is closed.", time.Hour))
	backfilled := w.fetch("--since", "1d").Items
	equal(t, len(backfilled), 2)
	equal(t, w.fetch().Items[0].ID, backfilled[1].ID)
}

func TestGUIDsByPositionWithNoLinks(t *testing.T) {
	at := func(position, title string) post { return post{guid: position, title: title, text: title + " news."} }
	w, s := oneFeed(t, at("1", "Pier"), at("2", "Ferry"))
	w.prints("Ferry", "Pier")
	s.publish("/feed", at("1", "Storm"), at("2", "Pier"))
	w.prints("Storm")
	s.publish("/feed", at("1", "Market"), at("2", "Tides"))
	w.prints("Tides", "Market")
	w.staysSilent()
}

func TestARebuiltSiteThatReusesItsAddresses(t *testing.T) {
	byNumber := func(i int, p *post) {
		p.link = fmt.Sprint("https://blog.example/?p=", i+1)
		p.guid = p.link
	}
	w, s := oneFeed(t, series("Recipe", 2, byNumber)...)
	w.prints("Recipe 0", "Recipe 1")
	s.publish("/feed", series("Voyage", 2, byNumber)...)
	w.prints("Voyage 0", "Voyage 1")
}

func TestAnUpdateIsOneLineAndATypoFixIsNone(t *testing.T) {
	w, s := oneFeed(t, underOneGUID("Status", "All is well.", 4*time.Hour))
	id := w.fetch().Items[0].ID
	s.publish("/feed", underOneGUID("Status", "The east regoin is down.", 3*time.Hour))
	output := w.ok()
	holds(t, output, id)
	equal(t, strings.Count(output, "updated:"), 1)
	holds(t, w.ok("show", id), "The east regoin is down.")
	holds(t, w.ok("search", "east"), id)

	s.publish("/feed", underOneGUID("Status", "The east region is down.", 2*time.Hour))
	w.staysSilent()
	holds(t, w.ok("show", id), "The east region is down.")

	s.publish("/feed", underOneGUID("Status", "The west region is down.", 2*time.Hour))
	w.staysSilent()
	holds(t, w.ok("show", id), "The west region is down.")
}

func TestAnAtomEntryIsUpdatedByItsUpdatedDate(t *testing.T) {
	w, s := oneFeed(t)
	publish := func(text string, age time.Duration) {
		s.reply("/feed", 200, fmt.Sprintf(`<feed xmlns="http://www.w3.org/2005/Atom">
			<entry><id>1</id><title>Status</title>
			<published>%s</published><updated>%s</updated><summary>%s</summary></entry></feed>`,
			started.Add(-3*time.Hour).Format(time.RFC3339), started.Add(-age).Format(time.RFC3339), text))
	}
	publish("All is well.", 3*time.Hour)
	w.prints("Status")
	publish("The east region is down.", time.Hour)
	holds(t, w.ok(), "updated:")
	w.staysSilent()
}

func TestANewHeadlineSlugAndGUIDIsTheSameItem(t *testing.T) {
	before, after := fresh("Wall to be rebuilt"), fresh("Ferry moves to the north pier")
	before.text = harbourText
	after.text = harbourText
	w, s := oneFeed(t, before)
	id := w.fetch().Items[0].ID
	s.publish("/feed", after)
	w.staysSilent()
	holds(t, w.ok("show", id), after.title)
}

func TestATokenThatChangesOnEachPollIsSilent(t *testing.T) {
	w, s := oneFeed(t)
	for poll := range 3 {
		address := fmt.Sprint("https://blog.example/paid?t=a9f3", poll)
		text := fmt.Sprintf(`<a href="%s">Listen</a>`, address)
		paid := post{guid: address, link: address, title: "Paid", text: text, date: started.Truncate(time.Hour)}
		s.publish("/feed", paid)
		if poll == 0 {
			w.prints("Paid")
		}
		w.staysSilent()
	}
}

func TestItemsAfterAPollWithTheClockAYearAheadAreNotBacklog(t *testing.T) {
	w, s := oneFeed(t, fresh("First"))
	w.prints("First")
	w.backdate("changed", -365*day)
	later := series("Later", 30, nil)
	s.publish("/feed", later...)
	w.prints(titlesOf(later...)...)
}
