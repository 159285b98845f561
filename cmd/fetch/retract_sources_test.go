package main

import (
	"testing"
	"time"
)

func TestRetractingASenderSparesTheRestOfTheMailbox(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	box := newMaildir(t, "News")
	spam := issue("Miracle cure", time.Hour)
	spam.from = "Quack Daily <hello@quack.example>"
	box.deliver(spam, issue("Tides", time.Hour))
	w.ok("add", box.address())
	for _, item := range w.fetch().Items {
		w.ok("vault", "add", "Reading", item.ID, "--note", "On "+item.Title+".")
	}
	w.ok("vault", "retract", "--feed", "Quack Daily")
	holds(t, w.readAll("vault"), "On Tides.")
	lacks(t, w.readAll("vault"), "Miracle")
}

func TestRetractTakesAnItemsAddress(t *testing.T) {
	wrong := fresh("Wrong")
	w, _ := oneFeed(t, wrong)
	w.fetch()
	w.ok("vault", "add", "Topic", wrong.link, "--note", "A claim.")
	w.ok("vault", "retract", wrong.link)
	lacks(t, w.readAll("vault"), "A claim.")
}
