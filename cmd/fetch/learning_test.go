package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

var (
	tidePosts  = []post{fresh("Tide tables change"), fresh("A tide gauge fails"), fresh("Spring tide floods a road")}
	chessPosts = []post{fresh("Chess club opens"), fresh("A chess prodigy wins"), fresh("Chess clocks compared")}
	// With nothing learnt these are ranked as they stand, the newest first.
	laterPosts = []post{
		aged("Chess by post", time.Second), aged("Otters return", 2*time.Second), aged("The tide turns", 3*time.Second),
	}
)

func TestTheRankerLearnsFromWhatPagesCite(t *testing.T) {
	w, s := newsroom(t)
	s.publish("/a", slices.Concat(tidePosts, chessPosts)...)
	w.ok("ack", w.triage().Batch)
	// The owner cites them by hand, after they were acknowledged.
	w.write("vault/Reading.md", tidePosts[0].link+"\n"+tidePosts[1].link+"\n"+tidePosts[2].link+"\n")
	s.publish("/a", laterPosts...)
	same(t, w.triage().leads(), []string{"The tide turns", "Otters return", "Chess by post"})

	w.must(os.Remove(filepath.Join(w.dir, "vault/Reading.md")))
	equal(t, w.triage().leads()[0], "Otters return")
}

func TestClearingABacklogTeachesNothing(t *testing.T) {
	w, s := newsroom(t)
	s.publish("/a", chessPosts...)
	s.publish("/b", aged("Old owls", 5*day), fresh("New oaks"))
	s.publish("/c", aged("Old tides", 5*day))
	w.triage()
	holds(t, w.ok("ack", "--older-than", "3d", "--feed", "Beta"), "acked: 1 item, unread\n5 more items wait.")
	holds(t, w.ok("ack", "--older-than", "3d"), "acked: 1 item, unread\n")
	holds(t, w.ok("ack", "--feed", "Alpha"), "acked: 3 items, unread\n", "Next: fetch.sh triage --no-fetch\n")
	same(t, w.triage().leads(), []string{"New oaks"})
	holds(t, w.ok("search", "prodigy"), "A chess prodigy wins")

	s.publish("/a", laterPosts...)
	same(t, w.triage("--feed", "Alpha").leads(), titlesOf(laterPosts...))
}

func TestAckRefusesToClearByMistake(t *testing.T) {
	w, s := newsroom(t)
	s.publish("/a", fresh("Owls"))
	batch := w.triage().Batch
	for _, args := range [][]string{
		{}, {""}, {"--feed", ""}, {"--feed", "Nobody"}, {"--older-than", "soon"}, {"--older-than", "0d"},
		{"--feed", "Alpha", "--older-than", ""}, {batch, "--feed", "Alpha"},
	} {
		w.exits(2, append([]string{"ack"}, args...)...)
	}
	same(t, w.triage().leads(), []string{"Owls"})
}

func TestStatsAndStatusShowWhatEachFeedGave(t *testing.T) {
	w, s := newsroom(t)
	s.publish("/a", series("Offer", 60, nil)...)
	s.publish("/b", aged("Old owls", 15*day))
	w.triage()
	s.publish("/b", series("Note", 60, nil)...)
	ranked := w.triage()
	w.ok("vault", "add", "Birds", ranked.idOf("Old owls"))
	lacks(t, w.ok("status"), "unused")
	w.ok("ack", ranked.Batch)

	holds(t, w.ok("list", "--stats"), " ·······█ Alpha — 60 items, 0 cited\n", " ·····▁·█ Beta — 61 items, 1 cited\n",
		" ········ Gamma — 0 items, 0 cited\n")
	status := w.ok("status")
	holds(t, status, "Alpha: unused after 60 items read and none cited")
	lacks(t, status, "Beta", "Gamma")
}

func TestInterestsAreKeptInAPlainFile(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	holds(t, w.ok("interest", "list"), "(no interests)")
	equal(t, w.ok("interest", "add", "Iran", "nuclear", "talks"), "added: Iran nuclear talks\n")
	equal(t, w.ok("interest", "add", "iran nuclear talks", "--words", "JCPOA, IAEA", "--page", "[[Iran]]"),
		"updated: Iran nuclear talks | words: JCPOA, IAEA | page: Iran\n")
	holds(t, w.read(stateFile("interests.txt")), "\nIran nuclear talks | words: JCPOA, IAEA | page: Iran\n")

	w.write(stateFile("interests.txt"), "\uFEFF# mine\r\n- Databases\r\nNot: sport\r\ntides | gauges\r\n")
	listed := w.exits(0, "interest", "list")
	equal(t, listed.stdout, "Databases\nnot: sport\n")
	holds(t, listed.stderr, "interests.txt line 4 is skipped")
	equal(t, w.ok("interest", "remove", "SPORT"), "removed: not: sport\n")
	equal(t, w.read(stateFile("interests.txt")), "# mine\r\n- Databases\r\ntides | gauges\r\n")
	holds(t, w.exits(1, "interest", "remove", "sport").stderr, "no such interest", "fetch.sh interest list")
	w.exits(2, "interest", "add", "a | b")
	w.exits(2, "interest", "add", "sport", "--not", "--page", "Sport")
}

func TestAnUnreadableInterestsFileIsNamedAndLeftAlone(t *testing.T) {
	w, s := newsroom(t)
	s.publish("/a", fresh("Owls"))
	w.write(stateFile("interests.txt"), "caf\xe9s\n")
	got := w.exits(0, "triage")
	holds(t, got.stdout, "Owls")
	holds(t, got.stderr, "interests.txt: line 1: not UTF-8")
	w.exits(1, "interest", "add", "tides")
	equal(t, w.read(stateFile("interests.txt")), "caf\xe9s\n")
}

func TestInterestsAddedAtOnceAreAllKept(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	topics := []string{"owls", "oaks", "otters", "tides", "chess"}
	var adding sync.WaitGroup
	for _, topic := range topics {
		adding.Go(func() { finish(w.command("interest", "add", topic)) })
	}
	adding.Wait()
	sameSet(t, strings.Fields(w.ok("interest", "list")), topics)
}

func TestARetractedItemIsNoLongerWanted(t *testing.T) {
	w, s := newsroom(t)
	s.publish("/a", slices.Concat(tidePosts, chessPosts)...)
	first := w.triage()
	for _, wanted := range tidePosts {
		w.ok("vault", "add", "Log", first.idOf(wanted.title), "--note", "Kept: "+wanted.guid)
	}
	w.ok("ack", first.Batch)
	s.publish("/a", laterPosts...)
	equal(t, w.triage().leads()[0], "The tide turns")

	w.ok("vault", "retract", "--feed", "Alpha")
	equal(t, w.triage().leads()[0], "Otters return")
}
