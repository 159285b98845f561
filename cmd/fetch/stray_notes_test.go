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
			n.edit(topicPage, n.entry(), "")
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
	n.edit(topicPage, n.entry(), "")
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
