package main

import (
	"strings"
	"testing"
	"time"
)

// citedOnce returns a workspace in which [[Topic]] cites the one item of a feed, and nothing waits.
func citedOnce(t *testing.T, item post) (*workspace, *site) {
	w, s := oneFeed(t, item)
	w.ok("vault", "add", "Topic", w.fetch().Items[0].ID, "--note", "It was reported.")
	return w, s
}

func TestAnyChangeOfACitedItemIsToldWithItsPage(t *testing.T) {
	t.Parallel()
	type version struct{ title, text string }
	for name, test := range map[string]struct {
		before, after version
		was           string
	}{
		"a title": {
			version{"Mayor charged with fraud", harbourText}, version{"Mayor cleared of fraud", harbourText},
			"Mayor charged with fraud",
		},
		"a small word": {version{"Shares", "They fell 3%."}, version{"Shares", "They fell to 3%."}, "They fell 3%."},
		"a letter":     {version{"Port", "Ms Olsen spoke."}, version{"Port", "Ms Olson spoke."}, "Ms Olsen spoke."},
		"a sign":       {version{"Fares", "Now $ 40."}, version{"Fares", "Now £ 40."}, "40."},
		"title and text": {
			version{"Toll hits 12", "Gales sank 12 boats."}, version{"Toll hits 15", "Gales sank 15 boats."},
			"Toll hits 12; Gales sank 12 boats.",
		},
		"a counter and an age": {
			version{"Pier", "Open. 3 comments, 1 hour ago"}, version{"Pier", "Open. 41 comments, 2 days ago"}, "",
		},
	} {
		for _, command := range [][]string{{"triage"}, {}} {
			t.Run(name+" "+strings.Join(command, ""), func(t *testing.T) {
				w, s := citedOnce(t, underOneGUID(test.before.title, test.before.text, time.Hour))
				s.publish("/feed", underOneGUID(test.after.title, test.after.text, time.Hour))
				output := w.ok(command...)
				if test.was == "" {
					equal(t, output, "(no new items)\n")
					return
				}
				holds(t, output, "- updated: "+test.after.title, "recorded in [[Topic]]")
				_, was, _ := strings.Cut(output, "it no longer says: ")
				holds(t, was, test.was)
			})
		}
	}
}

func TestACitedItemIsFollowedToANewHeadlineAndAddress(t *testing.T) {
	item := underOneGUID("Mayor charged with fraud", harbourText, time.Hour)
	w, s := citedOnce(t, item)
	item.title = "Mayor cleared of fraud"
	item.link = "https://blog.example/mayor-cleared"
	s.publish("/feed", item)
	holds(t, w.ok(), "Mayor cleared of fraud", "recorded in [[Topic]]")
	w.staysSilent()
}

func TestAChangeSaysThatANowMayRestOnIt(t *testing.T) {
	w, s := oneFeed(t, underOneGUID("Mayor charged with fraud", harbourText, time.Hour))
	w.ok("vault", "add", "Topic", w.fetch().Items[0].ID, "--note", "She was charged.", "--now", "She awaits trial.")
	s.publish("/feed", underOneGUID("Mayor cleared of fraud", harbourText, time.Hour))
	holds(t, w.ok("triage"), "recorded in [[Topic]], whose Now may rest on it;")
}

func TestIngestDoesNotPassOverAChangeToACitedItem(t *testing.T) {
	w, s := citedOnce(t, underOneGUID("Mayor charged with fraud", harbourText, time.Hour))
	s.publish("/feed", underOneGUID("Mayor cleared of fraud", harbourText, time.Hour))
	holds(t, w.ok("ingest"), "cited on Topic, has changed from “Mayor charged with fraud” to “Mayor cleared of fraud”")
	holds(t, w.ok("triage"), "recorded in [[Topic]]")
}

func TestAMaterialChangeUnderTheSameDateIsToldOnlyForAnInterest(t *testing.T) {
	const report = "We are looking into failed uploads."
	for _, command := range [][]string{{"triage"}, {}} {
		t.Run(strings.Join(command, ""), func(t *testing.T) {
			posts := []post{fresh("Storage outage"), fresh("Billing outage"), fresh("Storage is slow")}
			for i := range posts {
				posts[i].text = report
			}
			w, s := oneFeed(t, posts...)
			w.ok("interest", "add", "storage")
			w.ok()
			posts[0].text += " Resolved: all is well again."
			posts[1].text += " Resolved: all is well again."
			posts[2].text = "We are looking into faild uploads."
			s.publish("/feed", posts...)
			output := w.ok(command...)
			holds(t, output, "- updated: Storage outage", "Resolved: all is well again.")
			equal(t, strings.Count(output, "updated:"), 1)
		})
	}
}

func TestAnAdvertThatRotatesUnderFollowedItemsIsSilent(t *testing.T) {
	build := func(advert string) []post {
		return series("Harbour", 5, func(_ int, p *post) { p.text = p.title + ". " + harbourText + " " + advert })
	}
	w, s := oneFeed(t, build("Buy our shoes.")...)
	w.ok("interest", "add", "harbour")
	w.ok()
	s.publish("/feed", build("Try this mattress.")...)
	w.staysSilent()
}

func TestOneHeadlineWithOurInItIsOneStory(t *testing.T) {
	w, s := oneFeed(t)
	for _, outlet := range []string{"a", "b", "c"} {
		item := fresh("Astronomers find a new black hole in our galaxy")
		item.link = "https://" + outlet + ".example/black-hole"
		item.text = "So says " + outlet + "."
		w.ok("add", s.publish("/"+outlet, item))
	}
	equal(t, strings.Count(w.ok("triage"), "in our galaxy"), 1)
}
