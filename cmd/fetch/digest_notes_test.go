package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestEveryFormOfTheDigestLeadsWithTheNotesAsThePagesHaveThem(t *testing.T) {
	w, s := oneFeed(t, fresh("Anchor"), fresh("Barge"), fresh("Canoe"))
	posted := s.record("/hook", always(""))
	w.configure("digest: {vault: true}\ndeliver: {format: slack, webhook: " + s.URL + "/hook}")
	w.ok("vault", "add", "Moorings", w.idOfTitle("Anchor"), "--note", "It holds in sand.", "--now", "All is fast.")
	w.ok("vault", "add", "Freight", w.idOfTitle("Barge"), "--note", "It was withdrawn.")
	w.ok("vault", "retract", w.idOfTitle("Barge"))
	w.write(ownPage("Moorings"), strings.Replace(w.read(ownPage("Moorings")), "in sand", "in mud", 1))

	forms := []string{
		w.ok("digest"), w.ok("digest", "--json"), w.ok("digest", "--format", "html"),
		w.ok("digest", "--since", "7d"), w.connect().use("rss_digest", `{}`), posted.all(),
	}
	filed, err := filepath.Glob(filepath.Join(w.dir, "vault/agent/digests/[DR]*.md"))
	w.must(err)
	equal(t, len(filed), 2)
	for _, path := range filed {
		text, err := os.ReadFile(path)
		w.must(err)
		forms = append(forms, string(text))
	}
	for _, form := range forms {
		inOrder(t, form, "Moorings", "All is fast.", "It holds in mud.", "https://blog.example/anchor", "Canoe")
		lacks(t, form, "in sand", "withdrawn")
	}
	lacks(t, forms[0], "About Anchor.")
	lacks(t, w.ok("digest", "--no-links"), "https://")
}

func TestAReviewHasThePeriodsNotesWithInterestsFirst(t *testing.T) {
	w, _ := oneFeed(t, fresh("Anchor"))
	entry := func(age time.Duration, text string) string {
		date := time.Now().Add(-age).Format(time.DateOnly)
		return fmt.Sprintf("- %s: %s ([Quay](https://quay.example/%d)) ^n%[3]d\n", date, text, age/day)
	}
	w.write(ownPage("Bridges"), "## Timeline\n\n"+entry(2*day, "It opened.")+entry(3*day, "It was painted."))
	w.write(ownPage("Ferries"), "## Timeline\n\n"+entry(4*day, "It sails.")+entry(40*day, "It burned."))
	w.ok("interest", "add", "ferries", "--page", "Ferries")
	review := w.ok("digest", "--since", "14d")
	inOrder(t, review, "### Ferries (1 note)", "It sails.", "### Bridges (2 notes)", "It opened.", "It was painted.")
	lacks(t, review, "It burned.")
	lacks(t, w.ok("digest"), "Ferries")
}

func TestWhatTheAgentSkippedComesLast(t *testing.T) {
	w := newsDay(t)
	w.ok("vault", "add", "Plants", w.idOfTitle("Our office plants"), "--note", "They thrive.")
	batch := decode[struct{ Batch string }](t, w.ok("triage", "--json")).Batch
	w.ok("ack", batch)
	for _, digest := range []string{w.ok("digest"), w.ok("digest", "--since", "7d")} {
		inOrder(t, digest, "1. [Our office plants]", "## Skipped by your agent", "2. [Postgres mends", "3. [", "ferry")
		lacks(t, digest, "## Widely told", "## Summary")
	}

	// With the vault gone there is no telling what was recorded.
	w.must(os.Rename(filepath.Join(w.dir, "vault"), filepath.Join(w.dir, "unmounted")))
	lacks(t, w.ok("digest"), "Skipped")
}

func TestAModelsSummaryDoesNotRepeatTheFirstItem(t *testing.T) {
	w := newsDay(t)
	w.withNamedModel("Postgres 18.2 mends a bug that could corrupt an index. The island has its boat back.")
	holds(t, w.ok("digest"), "## Summary\n\nThe island has its boat back.\n\n## For you\n\n1. [Postgres")
	w.withNamedModel("Postgres has mended a bug that could corrupt an index.")
	lacks(t, w.ok("digest", "--max-length", "700"), "## Summary")
}

func TestASecondDigestSaysThatNewerItemsWait(t *testing.T) {
	w, s := oneFeed(t, fresh("First"))
	lacks(t, w.ok("digest", earlierDay, "--max-items", "1"), "wait")
	s.publish("/feed", fresh("Second"), fresh("Third"))
	holds(t, w.ok("digest", earlierDay, "--max-items", "1"), "2 newer items wait for tomorrow's digest.")
	holds(t, w.ok("digest", earlierDay, "--max-items", "1", "--json"), `"waiting_count":2`)
	tomorrow := w.ok("digest", laterDay)
	sameSet(t, numbered(tomorrow), []string{"Second", "Third"})
	lacks(t, tomorrow, "wait")
}

func TestALongNoteStillSaysThatItIsUnverified(t *testing.T) {
	w, _ := oneFeed(t, fresh("Anchor"))
	w.ok("vault", "add", "Moorings", w.idOfTitle("Anchor"), "--note", "It weighs 77 kg."+strings.Repeat(" It holds.", 60))
	holds(t, w.ok("digest"), "It weighs 77 kg.", "… (unverified: 77")
}

func TestAReviewNamesAFeedThatWasNeverPolledByItsTitle(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, newSite(t).publish("/feed", fresh("Anchor")))
	holds(t, w.ok("digest", "--since", "7d"), "— Test feed, 20")
}
