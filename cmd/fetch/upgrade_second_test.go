package main

import (
	"flag"
	"slices"
	"strings"
	"testing"

	"github.com/rss-ingest/rss-ingest/internal/files"
)

var secondRelease = flag.String("second-release", "", "the binary of the second release, for tests of upgrading from it")

// runSecondRelease runs the release that wrote format 2 and the first log of the vault.
func (w *workspace) runSecondRelease(args ...string) string {
	w.Helper()
	if *secondRelease == "" {
		w.Skip("needs -second-release")
	}
	return w.ended(0, w.program(*secondRelease, args...)).stdout
}

func TestAWorkspaceOfTheSecondReleaseOpensWhole(t *testing.T) {
	posts := []post{fresh("Read"), aged("History", 9*day)}
	w, s := oneFeed(t, posts...)
	read := decode[fetched](t, w.runSecondRelease("--json")).Items[0]
	w.runSecondRelease("add", s.publish("/members"), "Members", "--header", "X-Member: 58c1f0e2a7b94d36")
	w.runSecondRelease("interest", "add", "ferries", "--words", "boats", "--page", "Ferries")
	w.runSecondRelease("digest", earlierDay)
	w.runSecondRelease("search", "read")
	keep := func(title string) string {
		posts = append(posts, fresh(title))
		s.publish("/feed", posts...)
		return decode[fetched](t, w.runSecondRelease("--keep", "--json")).Batch
	}
	w.runSecondRelease("ack", keep("Acked"))
	open := keep("Open")
	keep("Waiting")

	holds(t, w.ok("ack", open), "acked: 1 item")
	holds(t, w.ended(1, w.program(*secondRelease)).stderr, "newer")
	s.publish("/feed", append(posts, fresh("New"))...)
	sameSet(t, headings(w.ok("--force")), []string{"Waiting", "New"})
	w.staysSilent()
	requests := s.requestsFor("/members")
	equal(t, requests[len(requests)-1].Header.Get("X-Member"), "58c1f0e2a7b94d36")
	holds(t, w.ok("interest", "list"), "ferries", "boats", "Ferries")
	holds(t, w.ok("search", "read"), read.ID)
	holds(t, w.ok("show", read.ID), "About Read.")
	sameSet(t, numbered(w.ok("digest", laterDay)), []string{"Acked", "Open", "Waiting", "New"})
	equal(t, len(w.fetch("--since", "all").Items), 6)
}

// secondReleasesVault makes each kind of change with that release.
// It returns the id of each, and what the vault held before it.
func secondReleasesVault(t *testing.T) (w *workspace, changes, before []string) {
	w, _ = oneFeed(t, fresh("Ferry sails"), fresh("Tram stops"), fresh("Lighthouse shines"))
	w.write("vault/Diary.md", "My notes on [[Ferries]].\n")
	ids := map[string]string{}
	for _, item := range decode[fetched](t, w.runSecondRelease("--keep", "--json")).Items {
		ids[item.Title] = item.ID
	}
	change := func(args ...string) string {
		before = append(before, w.readAll("vault"))
		printed := w.runSecondRelease(args...)
		for line := range strings.Lines(w.runSecondRelease("vault", "log")) {
			if id := strings.Fields(line)[0]; !slices.Contains(changes, id) {
				changes = append(changes, id)
			}
		}
		equal(t, len(changes), len(before))
		return printed
	}

	first := change("vault", "add", "Ferries", ids["Ferry sails"], "--note", "It sails.", "--now", "In service.",
		"--summary", "The boats", "--tags", "harbour")
	change("vault", "add", "Ferries", ids["Ferry sails"], "--note", "It sails daily.", "--replaces", noteIDIn(first))
	change("vault", "add", "Trams", ids["Tram stops"], "--note", "It stops. See [[Ferries]].")
	change("vault", "add", "Boats", ids["Lighthouse shines"], "--note", "Boats see it.")
	change("vault", "merge", "Boats", "Ferries")
	change("vault", "rename", "Ferries", "Harbour ferries")
	change("vault", "retract", ids["Tram stops"])
	w.runSecondRelease("interest", "add", "trams", "--words", "tram", "--page", "Rails")
	change("ingest")
	return w, changes, before
}

func TestEachChangeOfTheSecondReleaseCanBeUndone(t *testing.T) {
	w, changes, before := secondReleasesVault(t)
	written := w.readAll("vault")
	holds(t, w.ok("vault", "log"), changes...)
	holds(t, w.ok("vault", "read", "Ferries", "--brief"), "In service.", "It sails daily.", "Boats see it.")
	w.ok("triage")
	equal(t, w.readAll("vault"), written)

	for i, change := range slices.Backward(changes) {
		w.ok("vault", "undo", change)
		equal(t, w.readAll("vault"), before[i])
	}
}

func TestAPageOfTheSecondReleaseCanBeCorrected(t *testing.T) {
	w, changes, _ := secondReleasesVault(t)
	const page = "vault/agent/pages/rss/Harbour ferries.md"
	w.ok("vault", "add", "Ferries", "--note", "Fares stay.", "--now", "Cheap.",
		"--url", "https://blog.example/fares", "--date", "2027-01-01")
	holds(t, w.read(page), "Cheap.", "It sails daily.")
	lacks(t, w.read(page), "In service.")

	const addedToBoats = 3
	w.ok("vault", "undo", changes[addedToBoats])
	holds(t, w.read(page), "Fares stay.", "It sails daily.")
	lacks(t, w.read(page), "Boats see it.")
}

func TestAnInstallOfTheSecondReleaseIsUpgradedAndConfined(t *testing.T) {
	w, _ := oneFeed(t, fresh("First"))
	w.write("my notes/shared/Plans.md", "Ours.\n")
	w.configure("vault_writable: [shared]")
	w.runSecondRelease("install", "claude", "--workspace", ".", "--vault", "my notes")

	elsewhere := newWorkspace(t)
	elsewhere.env = w.env
	dir := decode[installReport](t, elsewhere.ok("install", "claude", "--json")).Dir
	equal(t, files.Exists(dir, "pinned.sh"), false)
	a := agent{workspace: elsewhere, script: dir + "/fetch.sh", owners: dir + "/bin/rss-ingest"}
	printed := a.does("triage") + a.does("vault", "add", "Plans", "--note", "A note.")
	holds(t, printed, "First")
	lacks(t, printed, "warning")
	holds(t, w.read("my notes/shared/Plans.md"), "A note.")
	a.refused("export")
}

func TestUndoingAMergeOfTheSecondReleaseKeepsTheOwnersTag(t *testing.T) {
	w, _ := oneFeed(t)
	const own = "---\ntags: [mine, shared]\n---\n\nMy words.\n"
	w.write("vault/agent/Own.md", own)
	w.runSecondRelease("vault", "add", "Topic", "--note", "Ours.", "--tags", "shared")
	w.runSecondRelease("vault", "merge", "Topic", "Own")
	w.ok("vault", "undo")
	equal(t, w.read("vault/agent/Own.md"), own)
}

func TestAChainOfMergesOfTheSecondReleaseComesUndone(t *testing.T) {
	w, _ := oneFeed(t)
	w.write("vault/agent/Aa.md", "---\naliases: [Mine]\n---\n\nFirst.\n")
	w.write("vault/agent/Bb.md", "Second.\n")
	w.write("vault/agent/Cc.md", "Third.\n")
	before := w.readAll("vault")
	w.runSecondRelease("vault", "merge", "Aa", "Bb")
	w.runSecondRelease("vault", "merge", "Bb", "Cc")
	w.ok("vault", "undo")
	w.ok("vault", "undo")
	equal(t, w.readAll("vault"), before)
}
