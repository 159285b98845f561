package main

import (
	"strings"
	"testing"
)

func TestTriageGivesEachPagesNowOnce(t *testing.T) {
	w, s := newsroom(t)
	w.ok("interest", "add", "databases", "--words", "Tarn", "--page", "Storage")
	w.ok("interest", "add", "backups", "--page", "Storage")
	w.ok("interest", "add", "otters")
	s.publish("/a", fresh("Disks get cheaper"))
	first := w.triage()
	w.ok("vault", "add", "Storage", first.idOf("Disks get cheaper"), "--note", "Prices fell.", "--now", "All is well.")
	w.ok("ack", first.Batch)

	s.publish("/a", tarnBug, fresh("Otters return"), fresh("Backups on tape"))
	page := w.ok("triage")
	holds(t, page, "## For you: [[Storage]]\nnow: All is well.", "## For you: otters\n### Otters return")
	equal(t, strings.Count(page, "All is well."), 1)
	equal(t, strings.Count(page, "[[Storage]]"), 1)
	lacks(t, page, "Prices fell")
}

func TestTriageShowsTheHeadlineThatDisagrees(t *testing.T) {
	w, s := newsroom(t)
	const lead = "The harbour bridge plan came to a vote on Monday."
	rejects := saying("Council rejects the harbour bridge plan", lead)
	s.publish("/a", saying("Council approves the harbour bridge plan", lead))
	s.publish("/b", saying("City council approves harbour bridge plan", lead))
	s.publish("/c", rejects)
	ranked := w.triage()
	equal(t, len(ranked.Stories), 1)
	dissent := "differs: " + ranked.idOf(rejects.title) + " " + rejects.title + "\n"
	holds(t, w.ok("triage"), "approves", "(+2)\n  "+dissent)
	holds(t, w.ok("triage", "--json"), `"disagreeing":["`+ranked.idOf(rejects.title)+`"]`)

	w.ok("interest", "add", "harbour")
	holds(t, w.ok("triage"), "approves", "- "+dissent)
}

func TestAStarredItemLeadsEvenIfItWasSkippedAndTeaches(t *testing.T) {
	w, s := newsroom(t)
	w.ok("interest", "add", "databases", "--words", "Tarn")
	w.ok("interest", "add", "rolls", "--not")
	starred := saying("Electoral rolls are revised", "")
	s.publish("/a", starred)
	w.ok("ack", w.triage().Batch)

	s.publish("/b", tarnBug)
	w.ok("add", s.publish("/stars", starred), "--starred")
	page := w.ok("triage")
	same(t, headings(page), []string{starred.title, tarnBug.title})
	holds(t, page, "## Saved or starred\n")
	w.ok(nextArgs(page)...)

	s.publish("/c", saying("An election is called", ""), saying("Otters return", ""))
	equal(t, w.triage().leads()[0], "An election is called")
}

func TestInterestAddSaysWhenTheWordsAreFew(t *testing.T) {
	w, _ := newsroom(t)
	holds(t, w.ok("interest", "add", "databases", "--words", "Tarn"), "few words", "--words")
	lacks(t, w.ok("interest", "add", "databases", "--words", "SQLite,PostgreSQL"), "few words")
	holds(t, w.connect().use("rss_interest", `{"text": "otters"}`), "few words")
}

func TestInterestAddNamesTheCompanionOfTheOwnersPage(t *testing.T) {
	w, s := newsroom(t)
	w.write("vault/Tarn.md", "My own notes.\n")
	holds(t, w.ok("interest", "add", "storage", "--words", "Tarn", "--page", "Tarn"), "owner's page", "[[Tarn news]]")
	s.publish("/a", tarnBug)
	holds(t, w.ok("triage"), "## For you: [[Tarn news]], not started yet\n")
}

func TestAnInterestMatchesAnotherFormInAnotherLanguage(t *testing.T) {
	w, s := newsroom(t)
	w.ok("interest", "add", "Kraftwerk")
	s.publish("/a", saying("Streit mit den Kraftwerken", "Die Stadt ist nicht mit dem Plan einverstanden."))
	equal(t, w.triage().Stories[0].Why, "Kraftwerk")
}
