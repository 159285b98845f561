package main

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"time"
)

// noteIDIn returns the id of the note that an output names.
func noteIDIn(output string) string {
	return regexp.MustCompile(`, note (\w{6})`).FindStringSubmatch(output)[1]
}

func TestAWrongFigureIsNamedAndCorrected(t *testing.T) {
	release := fresh("Version 3.3.7 is out")
	release.text = "It mends <b>1,200</b> bugs."
	w, _ := oneFeed(t, release)
	id := w.fetch().Items[0].ID

	output := w.ok("vault", "add", "Topic", id, "--note", "3.4.7 mends 1200 bugs.", "--now", "A release is out.")
	holds(t, output, "3.4.7 is not in "+id+", which has 3.3.7")
	lacks(t, output, "1200")
	holds(t, w.exits(1, "vault", "check").stdout, "is unverified (3.4.7)")

	note := noteIDIn(output)
	w.ok("vault", "add", "Topic", "--replaces", note, "--note", "3.3.7 mends 1200 bugs.", "--now", "3.3.7 is stable.")
	equal(t, w.ok("vault", "read", "topic", "--brief"), fmt.Sprintf(
		"page: agent/pages/rss/Topic.md\nnow: 3.3.7 is stable. (as of %s)\n- %[1]s — 3.3.7 mends 1200 bugs. ^%s\n",
		release.date.Format(time.DateOnly), note))
	holds(t, w.read(topicPage), "bugs. ([Blog]("+release.link+")) ^"+note)
	w.ok("vault", "check")
}

func TestNotesAreCheckedAgainstTheStoredArticle(t *testing.T) {
	w, s := oneFeed(t)
	teaser := fresh("Prices")
	teaser.link = s.page("/prices", "<article><p>"+strings.Repeat("The plan costs $49 a month from now on. ",
		30)+"</p></article>")
	s.publish("/feed", teaser)
	id := w.fetch().Items[0].ID
	add := []string{"vault", "add", "Topic", id, "--note", "It costs $49.", "--dry-run"}
	holds(t, w.ok(add...), "$49 is not in")
	w.ok("show", "--full", id)
	lacks(t, w.ok(add...), "unverified")
}

func TestLogUndoAndRetract(t *testing.T) {
	w, s := oneFeed(t, fresh("First"), aged("Second", 2*time.Hour))
	items := w.fetch().Items
	equal(t, w.ok("vault", "log"), "(no changes)\n")
	holds(t, w.exits(1, "vault", "undo").stderr, "no change to undo")
	note := noteIDIn(w.ok("vault", "add", "Topic", items[0].ID, "--note", "One."))
	w.ok("vault", "add", "Topic", items[1].ID, "--note", "Two.")
	both := w.read(topicPage)

	holds(t, w.ok("vault", "retract", "^"+note, "--dry-run"), "would be updated", "\n-- ")
	for _, what := range [][]string{{note}, {items[0].ID}} {
		output := w.ok(append([]string{"vault", "retract"}, what...)...)
		lacks(t, w.read(topicPage), "One.", items[0].Link)
		lacks(t, w.ok("show", items[0].ID), "recorded in")
		_, undo, _ := strings.Cut(output, "To take this back: fetch.sh")
		holds(t, w.ok(strings.Fields(undo)...), "undone: ")
		equal(t, w.read(topicPage), both)
	}
	holds(t, w.exits(1, "vault", "retract", "zzzzzz").stderr, "zzzzzz: nothing")
	w.exits(2, "vault", "retract")

	w.ok("add", s.publish("/other"))
	w.ok("remove", "Blog")
	holds(t, w.ok("vault", "retract", "--feed", "blog"), "removed: [[Topic]]")
	log := w.ok("vault", "log", "--since", "7d")
	same(t, []int{strings.Count(log, " retract [[Topic]]"), strings.Count(log, "(undone)"),
		strings.Count(log, " record ")},
		[]int{3, 2, 2})
	w.ok("vault", "undo")
	changes := decode[struct{ Changes []struct{ ID string } }](t, w.ok("vault", "log", "--json")).Changes
	w.write(topicPage, both+"\nMine.\n")
	w.ok("vault", "undo", changes[len(changes)-1].ID)
	holds(t, w.read(topicPage), "Two.", "Mine.")
	lacks(t, w.read(topicPage), "One.")
}

func TestAnItemOutlivesRetentionOnlyWhileANoteRestsOnIt(t *testing.T) {
	w, _ := oneFeed(t, post{guid: "1", title: "Kept", text: "No link."},
		post{guid: "2", title: "Retracted", text: "Nor here."})
	items := w.fetch().Items
	for _, item := range items {
		w.ok("vault", "add", "Topic", item.ID, "--note", "On "+item.Title+".")
	}
	w.ok("vault", "retract", items[1].ID)
	w.ageDatabase(100 * day)
	w.prints()
	w.ok("show", items[0].ID)
	w.exits(1, "show", items[1].ID)
}

func TestATwinIsNamedWithTheCommandThatMergesIt(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	w.write("vault/Mine.md", "[[Postgres]] and [[Unwritten]]\n")
	w.ok("vault", "add", "PostgreSQL", "--note", "One.")
	_, merge, _ := strings.Cut(w.ok("vault", "add", "Postgres", "--note", "Two."),
		"twin of [[PostgreSQL]]; if so: fetch.sh")
	holds(t, w.exits(1, "vault", "check").stdout, "likely a twin", "vault merge")
	holds(t, w.ok(strings.Fields(merge)...), "a stub stays")
	holds(t, w.ok("vault", "rename", "Postgres", "The database"), "created: [[The database]]")
	holds(t, w.ok("vault", "read", "Postgres"), "The database.md", "One.\n\nTwo.\n")
	equal(t, w.ok("vault", "check"), "(no problems found)\n")
	equal(t, w.exits(1, "vault", "check", "--all").stdout,
		"Mine.md:1: dangling link [[Unwritten]]; create the page or mend the link\n")
}

func TestToolsCorrectTheVault(t *testing.T) {
	w, _ := oneFeed(t, fresh("First"))
	id := w.fetch().Items[0].ID
	client := w.connect()
	client.use("vault_add", `{"page": "PostgreSQL", "now": "Fine."}`)
	output := client.use("vault_add", `{"page": "Postgres", "ids": ["`+id+`"], "note": "Noted."}`)
	_, merge, _ := strings.Cut(output, "vault_merge ")
	holds(t, client.use("vault_merge", merge), "removed: [[Postgres]]")
	_, undo, _ := strings.Cut(client.use("vault_retract", `{"id": "`+noteIDIn(output)+`"}`), "vault_undo ")
	lacks(t, w.readAll("vault"), "Noted.")
	client.use("vault_undo", undo)
	holds(t, client.use("vault_read", `{"page": "Postgres", "brief": true}`), "now: Fine.", "— Noted. ^")
}

// killSometime runs a command, and kills it at a random moment of its usual lifetime.
func (w *workspace) killSometime(random *rand.Rand, lifetime time.Duration, args ...string) {
	command := w.command(args...)
	w.must(command.Start())
	timer := time.AfterFunc(time.Duration(random.Float64()*float64(lifetime)), func() { _ = command.Process.Kill() })
	defer timer.Stop()
	if command.Wait() != nil && command.ProcessState.ExitCode() != -1 {
		w.Fatalf("%v failed", args)
	}
}

func TestKilledCorrectionsLoseNothingAndCanBeUndone(t *testing.T) {
	w, _ := oneFeed(t, fresh("First"), fresh("Second"))
	items := w.fetch().Items
	w.ok("vault", "add", "Alpha", items[0].ID, "--note", "On alpha.")
	w.ok("vault", "add", "Beta", items[1].ID, "--note", "On beta, and [[Alpha]].")
	begun := time.Now()
	w.ok("vault", "add", "Links", "--note", "See [[Alpha]].")
	lifetime := 2 * time.Since(begun)
	w.write("notes.json", fmt.Sprintf(`[{"page": "New", "id": %q, "note": "A."}, {"page": "Beta", "now": "B."}]`,
		items[0].ID))
	before := w.readAll("vault")

	random := rand.New(rand.NewPCG(13, 2027))
	for round := range *killRounds {
		args := [][]string{
			{"merge", "Alpha", "Beta"}, {"rename", "Alpha", "Gamma"}, {"retract", items[1].ID}, {"apply", "notes.json"},
		}[round%4]
		args = append([]string{"vault"}, args...)
		w.killSometime(random, lifetime, args...)
		holds(t, w.readAll("vault"), "On alpha.", "See [[")

		// Whatever the kill left, running it again ends in one change, which comes undone whole.
		again := finish(w.command(args...))
		if again.code != 0 {
			holds(t, again.stderr, "nothing that was recorded")
		}
		change, _, _ := strings.Cut(w.ok("vault", "log"), " ")
		w.killSometime(random, lifetime, "vault", "undo", change)
		again = finish(w.command("vault", "undo", change))
		if again.code != 0 {
			holds(t, again.stderr, "undone already")
		}
		equal(t, w.readAll("vault"), before)
	}
}

func TestTheAgentsFolderIsASetting(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	w.configure("vault_agent_folder: ai/bot/\n")
	holds(t, w.ok("vault", "add", "Topic", "--note", "Noted."), "(ai/bot/pages/rss/Topic.md)")
}
