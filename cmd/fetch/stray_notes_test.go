package main

import (
	"testing"
)

func TestAnEntryThatLeftItsTimelineFailsTheRetraction(t *testing.T) {
	for command, home := range map[string]string{"retract": "vault/Diary.md", "undo": "vault/agent/Diary.md"} {
		t.Run(command, func(t *testing.T) {
			n := newNotedTopic(t)
			diary := "# Diary\n\n" + n.entry()
			n.write(home, diary)
			n.editTopic(n.entry(), "")
			args := map[string][]string{"retract": {"vault", "retract", n.note}, "undo": {"vault", "undo"}}[command]
			got := n.exits(1, args...)
			holds(t, got.stdout, "[[Diary]]", "outside a Timeline")
			lacks(t, got.stdout, "deleted")
			equal(t, n.read(home), diary)
		})
	}
}

func TestNowIsInDoubtWhenItsNoteWasDeletedBeforeTheRetraction(t *testing.T) {
	n := newNotedTopic(t)
	n.ok("vault", "add", "Topic", n.other, "--now", "Skye has a ferry.")
	n.editTopic(n.entry(), "")
	holds(t, n.ok("vault", "retract", n.note), "Now may rest on note "+n.note)
}

func TestANowThatIsConfirmedKeepsItsDate(t *testing.T) {
	n := newNotedTopic(t)
	n.ok("vault", "add", "Topic", n.other, "--now", "The tram stops.")
	n.ok("vault", "retract", n.note)
	n.exits(1, "vault", "check")
	n.ok("vault", "add", "Topic", "--now", "The tram stops.")
	holds(t, n.read(topicPage), "The tram stops. (as of ")
	n.ok("vault", "check")
}

func TestAChangeIsToldOfAnItemThatWasRecordedAndNeverAcknowledged(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	count := saying("Salmon", "Only 200 salmon passed the weir.")
	w := newWorkspace(t, s.publish("/feed", count))
	id := decode[fetched](t, w.ok("fetch", "--keep", "--json")).Items[0].ID
	w.ok("vault", "add", "Topic", id, "--note", "200 salmon passed.")
	count.text = "Only 2,000 salmon passed the weir."
	s.publish("/feed", count)
	told := w.ok("triage")
	holds(t, told, "updated: ", "2,000 salmon", "[[Topic]]")
	w.ok(nextArgs(told)...)
	holds(t, w.ok("triage"), "no new items")
}

func TestRetractingAFeedFindsTheNotesThatTheLogLacks(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, "Bad|"+newSite(t).publish("/feed", fresh("Ferry"), fresh("Tram"), fresh("Bus")))
	ids := idsByTitle(w)
	w.write(topicPage, prosePage())
	w.write("vault/agent/Trams.md", "## Timeline\n\n- 2027-01-01 — It stops. ([Bad](https://blog.example/tram)) ^abcdef\n")
	w.ok("vault", "add", "Buses", ids["Bus"], "--note", "It runs.")
	got := w.exits(1, "vault", "retract", "--feed", "Bad")
	holds(t, got.stdout, "removed: [[Buses]]", "[[Topic]]", "by hand")
	holds(t, w.read("vault/agent/Trams.md"), "(retracted) It stops.")
	equal(t, w.read(topicPage), prosePage())
	holds(t, w.exits(1, "vault", "retract", ids["Ferry"]).stdout, "[[Topic]]")
}
