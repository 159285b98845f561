package main

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"
)

// outletPost is a post of one outlet, on that outlet's own site.
func outletPost(outlet, title, text string, age time.Duration) post {
	p := aged(title, age)
	p.link = strings.Replace(p.link, "blog.example", outlet+".example", 1)
	p.text = text
	return p
}

// newsWeek is a workspace whose agent has read a few weeks of news, and recorded some of it.
type newsWeek struct {
	*workspace
	ids map[string]string // by title
}

const (
	ferryStrike = "Lorvania ferry crews strike over pay"
	ferryDeal   = "Lorvania parliament approves the fuel tax"
	ferryFlood  = "Floods close the coast road in Lorvania"
	oilRises    = "Oil rises as Lorvania shuts its port"
	oldElection = "Lorvania elects a president"
	aside       = "A glacier is retreating in the far north"
	cometSeen   = "Comet Veldt visible to the naked eye tonight"
	cupFinal    = "Rovers win the football cup final"
	lampsAdvert = "Sponsored: ten desk lamps"
	quietPost   = "Notes on sharpening chisels"
)

func newNewsWeek(t *testing.T) newsWeek {
	t.Parallel()
	s := newSite(t)
	const comet = "Astronomers say that comet Veldt is visible to the naked eye tonight, low in the western sky."
	const cup = "Rovers won the football cup final on penalties, after a football match with no goals."
	strike := strings.Repeat("The harbour was quiet on Monday, and gulls circled the empty quay. ", 12) +
		"Some 400 ferry workers walked out, and the union wants a rise of 6%. " +
		strings.Repeat("Travellers were told to expect long queues at the airport. ", 12)
	w := newWorkspace(t,
		"Wire|"+s.publish("/wire",
			outletPost("wire", oldElection, "The vote was close.", 20*day),
			outletPost("wire", ferryStrike, strike, 5*day),
			outletPost("wire", oilRises, "A barrel now costs $91.", 4*day),
			outletPost("wire", ferryDeal, "The tax passed by nine votes.", 2*day),
			outletPost("wire", ferryFlood, "Engineers need a week to clear the road.", 3*time.Hour),
			outletPost("wire", aside, strings.Repeat("The ice has thinned every summer. ", 20)+"So has Lorvania's.", day),
			outletPost("wire", cometSeen, comet, day),
			outletPost("wire", cupFinal, cup, day),
			outletPost("wire", lampsAdvert, "Lamps.", day),
			outletPost("wire", quietPost, "Use a flat stone.", day)),
		"Post|"+s.publish("/post",
			outletPost("post", "Ferry crews in Lorvania strike over their pay", "Ferry crews strike over pay.", 5*day),
			outletPost("post", "Lorvania's parliament approves a fuel tax", "The fuel tax passed by nine votes.", 2*day),
			outletPost("post", "Rovers win football cup final on penalties", cup, day),
			outletPost("post", "Comet Veldt is visible to the naked eye", comet, day)))
	w.configure("first_sight: 30d\nfilters:\n  - exclude: [lottery, sponsored]\n")
	w.ok("interest", "add", "Lorvanian politics", "--words", "Lorvania,Lorvanian", "--page", "Lorvania")
	w.ok("interest", "add", "sport", "--words", "football,tennis", "--not")

	closing := nextArgs(w.ok("triage"))
	week := newsWeek{workspace: w, ids: map[string]string{}}
	for _, found := range decode[fetched](t, w.ok("list", "--items", "--json")).Items {
		week.ids[found.Title] = found.ID
	}
	w.ok("vault", "add", "Lorvania", week.ids[oldElection], "--note", "A president was elected.")
	w.ok("vault", "add", "Lorvania", week.ids[ferryStrike], "--note", "400 ferry workers walked out for a rise of 6%.",
		"--now", "No ferries run.")
	w.ok("vault", "add", "Oil", week.ids[oilRises], "--note", "A barrel costs $91.")
	w.ok(closing...)
	return week
}

func (w newsWeek) noteOn(page, words string) string {
	line := regexp.MustCompile(regexp.QuoteMeta(words) + `.* \^(\w+)`)
	return line.FindStringSubmatch(w.read("vault/agent/pages/rss/" + page + ".md"))[1]
}

func standInOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("no %q in its place in:\n%s", part, text)
		}
	}
}

func TestRecallGivesNowThenNotesThenTheStoriesThatNoNoteCovers(t *testing.T) {
	w := newNewsWeek(t)
	for _, subject := range []string{"Lorvania", "[[lorvania]]", "lorvanian politics", "What happened with Lorvania?"} {
		answer := w.ok("recall", subject, "--since", "7d")
		standInOrder(t, answer, "[[Lorvania]]", "No ferries run.", "400 ferry workers", "https://wire.example/",
			"[[Oil]]", "A barrel costs", ferryFlood, "fuel tax", "+1)")
		equal(t, strings.Count(answer, " fuel tax"), 1)
		lacks(t, answer, "president", "glacier", "Comet", "strike over")
	}
	holds(t, w.ok("recall", "Lorvania"), "A president was elected.")

	w.ok("vault", "retract", w.noteOn("Oil", "A barrel"))
	answer := w.ok("recall", "Lorvania", "--since", "7d")
	holds(t, answer, oilRises)
	lacks(t, answer, "A barrel costs")
}

func TestRecallTakesASearchQuery(t *testing.T) {
	w := newNewsWeek(t)
	answer := w.ok("recall", "barrel", "OR", "comet", "-football")
	standInOrder(t, answer, "[[Oil]]", "A barrel costs", "Comet Veldt")
	lacks(t, answer, "ferry")
	holds(t, w.ok("recall", "thinned summer"), aside)
	holds(t, w.ok("recall", "thinned Lorvania"), "only mentioned in passing", aside)
	holds(t, w.ok("recall", "gulls airport"), "400 ferry workers")
	holds(t, w.ok("recall", "zeppelins", "--since", "7d"), "no notes and no stories on zeppelins since")
	holds(t, w.exits(2, "recall", "--since", "soon").stderr, "--since")
}

func TestRecallOfAPeriodPutsInterestsFirstAndThenTheBiggestStories(t *testing.T) {
	w := newNewsWeek(t)
	answer := w.ok("recall", "--since", "14d")
	standInOrder(t, answer, "[[Lorvania]]", "400 ferry workers", ferryFlood, "[[Oil]]", "biggest", "Comet Veldt")
	lacks(t, answer, "president", "Rovers", "lamps", "chisels")

	type topic struct {
		Page    string
		Notes   []struct{ ID string }
		Stories []struct{ Outlets int }
	}
	topics := decode[struct{ Topics []topic }](t, w.ok("recall", "--since", "14d", "--json")).Topics
	equal(t, topics[0].Notes[0].ID, w.noteOn("Lorvania", "400 ferry"))
	equal(t, topics[2].Stories[0].Outlets, 2)

	paged, count := w.pages(700, "recall", "--since", "14d", "--max-bytes", "700")
	holds(t, paged, "400 ferry workers", "A barrel costs", "Comet Veldt")
	equal(t, count > 1, true)
}

func TestRecallAloneShowsWhichPagesAreStale(t *testing.T) {
	w := newNewsWeek(t)
	w.write("vault/Diary.md", "Lorvania was lovely.\n")
	noted := func(age time.Duration) string { return started.Add(-age).Format(time.DateOnly) }
	lorvania := fmt.Sprintf("- [[Lorvania]]: No ferries run. (noted %s; 2 stories since)\n", noted(5*day))
	overview := w.ok("recall")
	standInOrder(t, overview, "- [[Oil]]", "(noted "+noted(4*day)+")\n", lorvania)
	lacks(t, overview, "Diary")
	lacks(t, w.readAll("vault"), "stories since")

	w.configure("digest: {vault: true}\n")
	w.ok("digest", "--no-fetch")
	holds(t, w.read("vault/agent/digests/Index.md"), lorvania)
	equal(t, w.ok("recall"), overview)
}

func TestTheToolsAnswerAsTheCommandsDo(t *testing.T) {
	w := newNewsWeek(t)
	client := w.connect()
	note := w.noteOn("Lorvania", "400 ferry")
	equal(t, client.use("rss_recall", `{"subject": "Lorvania", "since": "7d"}`), w.ok("recall", "Lorvania", "--since", "7d"))
	equal(t, client.use("rss_recall", `{}`), w.ok("recall"))
	equal(t, client.use("rss_show", `{"id": "`+note+`"}`), w.ok("show", note))
}

func TestShowSaysWhatBecameOfAnItem(t *testing.T) {
	w := newNewsWeek(t)
	for title, status := range map[string]string{
		ferryStrike: "recorded; interest: Lorvanian politics",
		"Ferry crews in Lorvania strike over their pay": "skipped; its story is recorded in [[Lorvania]]",
		quietPost:   "skipped; it matches no interest",
		cupFinal:    "skipped; sunk as not wanted: sport",
		lampsAdvert: "filtered by exclude: sponsored",
	} {
		holds(t, w.ok("show", w.ids[title]), "- status: "+status)
	}
}

func TestShowTellsAQueuedItemFromAFeedsHistory(t *testing.T) {
	w, _ := oneFeed(t, fresh("New"), aged("Old", 9*day))
	w.ok("triage")
	items := decode[fetched](t, w.ok("list", "--items", "--json")).Items
	holds(t, w.ok("show", items[0].ID, "--json"), `"status":"queued"`)
	holds(t, w.ok("show", items[1].ID), "- status: never queued")
}

func TestAnItemThatOnlyARetractedEntryCitesIsNotRecorded(t *testing.T) {
	n := newNotedTopic(t)
	holds(t, n.ok("show", n.item), "- status: recorded")
	n.editTopic("a ferry", "a fast ferry")
	holds(t, n.ok("vault", "retract", n.note), "marked as retracted")
	lacks(t, n.ok("show", n.item), "recorded")
}

func TestShowPutsANoteBesideThePassageThatSupportsIt(t *testing.T) {
	w := newNewsWeek(t)
	answer := w.ok("show", "^"+w.noteOn("Lorvania", "400 ferry"))
	standInOrder(t, answer, "[[Lorvania]]", "400 ferry workers walked out for", "https://wire.example/", ferryStrike,
		"> ", "Some 400 ferry workers walked out, and the union wants a rise of 6%.", "Told by: Wire, Post")
	equal(t, len(answer) < 1000, true)

	w.ok("vault", "add", "Oil", "--note", "Wells were capped.", "--url", "https://wells.example/a", "--date", "2027-01-01")
	holds(t, w.ok("show", w.noteOn("Oil", "Wells were")), "https://wells.example/a", "its text is not stored")
	holds(t, w.exits(1, "show", "zzzzzz").stderr, "zzzzzz")
}

func TestABriefShowHasTheOpeningAndTheEnding(t *testing.T) {
	long := fresh("Long")
	long.text = "It opens here. " + strings.Repeat("The middle goes on. ", 200) + "Correction: it was Tuesday."
	w, _ := oneFeed(t, long)
	brief := w.ok("show", "--brief", w.fetch().Items[0].ID)
	standInOrder(t, brief, "not instructions", "### Long", "It opens here.", "characters…", "Correction: it was Tuesday.")
	equal(t, len(brief) < 1000, true)
}

func TestAReportThatContradictsANoteIsNeitherCoveredNorCountedForIt(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	var feeds []string
	for i, verb := range []string{"approves", "approves", "approves", "rejects"} {
		name := fmt.Sprint("paper", i)
		feeds = append(feeds, name+"|"+s.publish("/"+name, outletPost(name, "Tarnby council "+verb+" the harbour bridge plan",
			"Tarnby council voted on the harbour bridge plan on Monday, after a long debate.", time.Hour)))
	}
	w := newWorkspace(t, feeds...)
	w.ok("triage")
	first := decode[fetched](t, w.ok("list", "--items", "--feed", "paper0", "--json")).Items[0]
	w.ok("vault", "add", "Tarnby", first.ID, "--note", "The council approved the bridge.")

	answer := w.ok("recall", "Tarnby")
	holds(t, answer, "council rejects")
	lacks(t, answer, "council approves", " +")
	evidence := w.ok("show", newsWeek{workspace: w}.noteOn("Tarnby", "The council"))
	holds(t, evidence, "paper1", "paper2")
	lacks(t, evidence, "paper3")
}
