package main

import "testing"

func idsByTitle(w *workspace) map[string]string {
	ids := map[string]string{}
	for _, item := range w.fetch().Items {
		ids[item.Title] = item.ID
	}
	return ids
}

func TestCitingOneEpisodeDoesNotCiteAllThatShareItsLink(t *testing.T) {
	w, _ := oneFeed(t, series("Episode", 3, func(_ int, p *post) { p.link = "https://podcast.example/" })...)
	ids := idsByTitle(w)
	w.ok("vault", "add", "Topic", ids["Episode 0"], "--note", "The first.")
	w.ok("vault", "add", "Topic", ids["Episode 1"], "--note", "The second.")
	holds(t, w.ok("show", ids["Episode 1"]), "recorded in: [[Topic]]")
	lacks(t, w.ok("show", ids["Episode 2"]), "recorded in")

	equal(t, w.exits(0, "vault", "retract", ids["Episode 1"]).stderr, "")
	lacks(t, w.ok("show", ids["Episode 1"]), "recorded in")
	w.ageDatabase(100 * day)
	w.prints()
	holds(t, w.ok("show", ids["Episode 0"]), "recorded in: [[Topic]]")
	w.exits(1, "show", ids["Episode 1"])
	w.exits(1, "show", ids["Episode 2"])
}

func TestAnItemWithNoLinkIsFollowedLikeAnyOther(t *testing.T) {
	prices := fresh("Prices")
	prices.link = ""
	prices.text = "The plan costs 40 euros a month from now on."
	w, s := oneFeed(t, prices)
	id := idsByTitle(w)["Prices"]
	w.ok("vault", "add", "Topic", id, "--note", "It costs €40.")
	holds(t, w.read(topicPage), "It costs €40. (Blog: Prices) ^")
	holds(t, w.ok("show", id), "recorded in: [[Topic]]")

	prices.text = "The plan costs 90 euros a month from now on."
	s.publish("/feed", prices)
	holds(t, w.ok("triage"), "90 euros", "recorded in [[Topic]]")
}

func TestAnItemWithNoLinkIsNotRecordedByItsNamesake(t *testing.T) {
	first := post{guid: "1", title: "Your alert", text: "The north beach is closed.", date: started}
	second := post{guid: "2", title: "Your alert", text: "A builder won the turbine contract.", date: started}
	w, s := oneFeed(t, first)
	id := w.fetch().Items[0].ID
	w.ok("vault", "add", "Reservoir", id, "--note", "The beach is closed.")
	s.publish("/feed", first, second)
	lacks(t, w.ok("show", w.fetch().Items[0].ID), "recorded in:")
	holds(t, w.ok("show", id), "recorded in: [[Reservoir]]")
}

func TestTheItemOfAnEntryThatIsMarkedAsRetractedIsKeptButNotRecorded(t *testing.T) {
	n := newNotedTopic(t)
	n.editTopic("a ferry", "a fast ferry")
	n.ok("vault", "retract", n.item)
	n.ageDatabase(100 * day)
	n.prints()
	shown := n.ok("show", n.item)
	holds(t, shown, "It sails to Skye.")
	lacks(t, shown, "recorded in")
}
