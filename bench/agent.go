//go:build linux

package main

import (
	"cmp"
	"log"
	"regexp"
	"slices"
	"strings"
)

// The agent makes each kind of mistake once in so many notes.
const (
	wrongFigureEvery = 14
	wrongPageEvery   = 42
	twinEvery        = 14 // of those on a product's own page
)

// fact is the sentence of an item that is worth a note.
const fact = `(\w+ now has \d+ users\.)`

// What the agent looks for in the outputs.
var (
	cardPattern       = regexp.MustCompile(`(?m)^### (\w+) (\w+): .*\n- .* id: (\w+)\n`)
	linePattern       = regexp.MustCompile(`(?m)^(\w{8}) (\w+) (\w+): `)
	changePattern     = regexp.MustCompile(`\(id (\w+)\); recorded in \[\[(.+?)\]\].* now says: ` + fact)
	factPattern       = regexp.MustCompile(fact)
	batchPattern      = regexp.MustCompile(`fetch\.sh ack (\w+)\n$`)
	unverifiedPattern = regexp.MustCompile(`unverified in note (\w+): \S+ is not in (\w+)`)
	twinPattern       = regexp.MustCompile(`if so: fetch\.sh vault merge '?(\w+)`)
)

// An agent follows SKILL.md. It knows only what the commands print, and remembers nothing between heartbeats.
type agent struct {
	*terminal
	notes, productNotes int
	corrections         map[string]int // by the command that made them
}

// note is an entry of rss-notes.json.
type note struct {
	Page     string   `json:"page"`
	IDs      []string `json:"ids"`
	Note     string   `json:"note"`
	Now      string   `json:"now,omitempty"`
	Replaces string   `json:"replaces,omitempty"`
	Tags     []string `json:"tags,omitempty"`
}

// pick is a story that the agent wants, and then what it has read of it.
type pick struct {
	id, product, field, page string
	fact                     string
	isAdvert                 bool
}

func (a *agent) learnInterests() {
	a.run("interest", "add", "sport", "--words", "football,tennis", "--not")
	for _, field := range fields {
		a.run("interest", "add", field.word+"s", "--page="+field.page)
	}
}

func (a *agent) heartbeat() {
	triage := a.run("triage")
	batch := batchPattern.FindStringSubmatch(triage)
	picks := picksIn(triage)
	if batch == nil || len(picks) == 0 {
		log.Panicf("the triage lacks a batch or the wanted stories:\n%s", triage)
	}
	a.read(triage, picks)
	notes := a.notesOnChanges(triage)
	for _, p := range picks {
		notes = append(notes, a.noteOn(p))
	}
	result := a.apply(notes, "--ack", batch[1])
	if strings.Contains(result, "fetch.sh triage") {
		log.Panicf("one triage did not hold a heartbeat's items:\n%s", result)
	}
	a.mend(result, picks, notes)
}

// picksIn returns the stories whose headlines name a product of a field that the owner follows.
func picksIn(triage string) []*pick {
	var stories, picks []*pick
	for _, card := range cardPattern.FindAllStringSubmatch(triage, -1) {
		stories = append(stories, &pick{id: card[3], product: card[1], field: card[2]})
	}
	for _, line := range linePattern.FindAllStringSubmatch(triage, -1) {
		stories = append(stories, &pick{id: line[1], product: line[2], field: line[3]})
	}
	for _, story := range stories {
		for _, field := range fields {
			if story.field == field.word {
				story.page = cmp.Or(field.page, story.product)
				picks = append(picks, story)
			}
		}
	}
	return picks
}

// read shows the picked items, and looks at those of their pages whose Now the triage did not give.
func (a *agent) read(triage string, picks []*pick) {
	args := []string{"show", "--brief"}
	var pages []string
	for _, p := range picks {
		args = append(args, p.id)
		isKnown := strings.Contains(triage, "[["+p.page+"]]\nnow: ")
		if !isKnown && !slices.Contains(pages, p.page) {
			pages = append(pages, p.page)
		}
	}
	shown := a.run(args...)
	for _, p := range picks {
		_, text, _ := strings.Cut(shown, "— id: "+p.id)
		text, _, _ = strings.Cut(text, "\n### ")
		p.fact = factPattern.FindString(text)
		p.isAdvert = strings.Contains(text, advertMark)
		if p.fact == "" {
			log.Panicf("the text of %s is not shown:\n%s", p.id, shown)
		}
	}
	for _, page := range pages {
		output, _ := a.try("vault", "read", page, "--brief")
		if strings.Contains(output, "no page is named") {
			a.run("vault", "search", page)
		}
	}
}

// notesOnChanges replaces the notes whose items now say something else.
func (a *agent) notesOnChanges(triage string) []note {
	var notes []note
	for _, change := range changePattern.FindAllStringSubmatch(triage, -1) {
		corrected := note{Page: change[2], IDs: []string{change[1]}, Note: change[3], Now: change[3]}
		brief := a.run("vault", "read", corrected.Page, "--brief")
		// The item was recorded last time, so its entry is the one with the figure that Now has.
		entry := regexp.MustCompile(`— ` + regexp.QuoteMeta(factPattern.FindString(brief)) + `.*\^(\w+)`)
		if found := entry.FindStringSubmatch(brief); found != nil && !strings.Contains(found[0], ownerMark) {
			corrected.Replaces = found[1]
			a.corrections["replaces"]++
		}
		notes = append(notes, corrected)
	}
	return notes
}

const (
	wrongPage  = "Miscellany" // where the agent sometimes puts a note by mistake
	twinEnding = " updates"   // makes a second name for a product's page
)

// noteOn is where the agent makes its mistakes.
func (a *agent) noteOn(p *pick) note {
	written := note{Page: p.page, IDs: []string{p.id}, Note: p.fact, Now: p.fact, Tags: []string{p.field}}
	a.notes++
	switch {
	case a.notes%wrongPageEvery == 1:
		written.Page = wrongPage
	case a.notes%wrongFigureEvery == 0:
		written.Note = strings.Replace(p.fact, " users", "7 users", 1)
	case p.page == p.product:
		a.productNotes++
		if a.productNotes%twinEvery == 0 {
			written.Page += twinEnding
		}
	}
	return written
}

func (a *agent) apply(notes []note, flags ...string) string {
	a.writeJSON("rss-notes.json", notes)
	return a.run(append([]string{"vault", "apply", "rss-notes.json"}, flags...)...)
}

// mend corrects the mistakes that the result of recording shows, and takes back the advertisements.
func (a *agent) mend(result string, picks []*pick, notes []note) {
	pickOf := func(id string) *pick {
		return picks[slices.IndexFunc(picks, func(p *pick) bool { return p.id == id })]
	}
	if misplaced := slices.IndexFunc(notes, func(n note) bool { return n.Page == wrongPage }); misplaced >= 0 {
		a.correct("undo", "undo")
		notes[misplaced].Page = pickOf(notes[misplaced].IDs[0]).page
		result = a.apply(notes)
	}

	for _, miss := range unverifiedPattern.FindAllStringSubmatch(result, -1) {
		p := pickOf(miss[2])
		a.correct("replaces", "add", p.page, "--replaces", miss[1], "--note", p.fact, "--now", p.fact)
	}
	for _, twin := range twinPattern.FindAllStringSubmatch(result, -1) {
		// Two generated products can have similar names too, and those are no twins.
		mistake := twin[1] + twinEnding
		if slices.ContainsFunc(notes, func(n note) bool { return n.Page == mistake }) {
			a.correct("merge", "merge", mistake, twin[1])
		}
	}
	for _, p := range picks {
		if p.isAdvert {
			a.correct("retract", "retract", p.id)
		}
	}
}

// correct runs a vault command, and counts it as a correction of this kind.
func (a *agent) correct(kind string, args ...string) {
	a.corrections[kind]++
	a.run(append([]string{"vault"}, args...)...)
}
