package notetaker

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/judge/verify"
)

// review gathers a model's answers on one page, and what is wrong with them.
type review struct {
	page     Page
	answered bool

	notes        []Note      // those that passed the check
	failedNotes  []statement // those that did not, and are not yet mended
	skipped      []string    // ids of reports
	now, summary statement
	remarks      []string
}

func (r *review) shownReports() []Report {
	var reports []Report
	for _, story := range r.page.Stories {
		reports = append(reports, story.shown()...)
	}
	return reports
}

// read takes from a reply what concerns the page. A note may cite any of all, the reports of the whole request.
func (r *review) read(reply writeReply, all []Report) {
	open := r.openPart()
	r.answered = true
	r.skipped = append(r.skipped, plainIDs(reply.Skipped)...)

	earlierFailures := r.failedNotes
	r.failedNotes = nil
	var answeredIDs []string
	for _, written := range reply.Notes {
		ids := plainIDs(written.IDs)
		var related []Report
		for _, story := range open.Stories {
			if story.isNamedBy(ids) {
				related = append(related, story.shown()...)
			}
		}
		if len(related) > 0 && !saysNothing(written.Note) {
			r.readNote(written, withIDs(all, ids), related)
			answeredIDs = append(answeredIDs, ids...)
		}
	}
	for _, failed := range earlierFailures {
		isMended := func(story PickedStory) bool { return story.isNamedBy(failed.ids) && story.isNamedBy(answeredIDs) }
		if !slices.ContainsFunc(open.Stories, isMended) {
			r.failedNotes = append(r.failedNotes, failed)
		}
	}

	for _, written := range reply.Pages {
		if r.page.isCalled(written.Name) {
			r.readStanding(written)
		}
	}
}

func (r *review) readNote(written writtenNote, cited, related []Report) {
	checked := noteRule(r.page).check(written.Note, cited, related)
	if checked.fault != "" {
		r.failedNotes = append(r.failedNotes, checked)
		return
	}
	isRepeat := func(note Note) bool { return note.Text == checked.text && slices.Equal(note.IDs, checked.ids) }
	if checked.text == "" || slices.ContainsFunc(r.notes, isRepeat) {
		return
	}

	note := Note{IDs: checked.ids, Text: checked.text}
	if earlier, found := r.markable(written.Corrects); found {
		note.Corrects = earlier.ID
	} else if earlier, found := r.markable(written.Overtakes); found {
		if slices.ContainsFunc(cited, func(report Report) bool { return report.Date >= earlier.Date }) {
			note.Overtakes = earlier.ID
		} else {
			r.remarks = append(r.remarks, "note "+earlier.ID+" is not marked as overtaken, as it has the newer news")
		}
	}
	r.notes = append(r.notes, note)
}

// markable returns the page's note with an id, unless another new note marks it.
func (r *review) markable(written string) (EarlierNote, bool) {
	id := plainID(written)
	isMarked := slices.ContainsFunc(r.notes, func(note Note) bool {
		return cmp.Or(note.Corrects, note.Overtakes) == id
	})
	if saysNothing(id) || isMarked {
		return EarlierNote{}, false
	}
	at := slices.IndexFunc(r.page.Notes, func(note EarlierNote) bool { return note.ID == id })
	if at < 0 {
		r.remarks = append(r.remarks, "the model asked to mark a note that the page does not have")
		return EarlierNote{}, false
	}
	return r.page.Notes[at], true
}

// readStanding reads a page's Now and summary. One that has passed is kept, as it was written with the most in view.
func (r *review) readStanding(written writtenPage) {
	var noted []string
	for _, note := range r.notes {
		noted = append(noted, note.IDs...)
	}
	for _, failed := range r.failedNotes {
		noted = append(noted, failed.ids...)
	}
	shown := r.shownReports()
	cited := withIDs(shown, noted)
	if !r.now.isGood() && !saysNothing(written.Now) {
		r.now = standingRule(r.page, maxNowLength).check(written.Now, cited, shown)
	}
	if r.page.IsNew && !r.summary.isGood() && !saysNothing(written.Summary) {
		r.summary = standingRule(r.page, maxSummaryLength).check(plainText(written.Summary, nil), shown, nil)
	}
}

func (r *review) hasNote(story PickedStory) bool {
	return slices.ContainsFunc(r.notes, func(note Note) bool { return story.isNamedBy(note.IDs) })
}

func (r *review) hasFailedNote(story PickedStory) bool {
	return slices.ContainsFunc(r.failedNotes, func(note statement) bool { return story.isNamedBy(note.ids) })
}

func (r *review) isUnanswered(story PickedStory) bool {
	return !r.hasNote(story) && !r.hasFailedNote(story) && !story.isNamedBy(r.skipped)
}

// openPart returns the page with only the stories that still need an answer.
func (r *review) openPart() Page {
	page := r.page
	page.Stories = slices.DeleteFunc(slices.Clone(page.Stories), func(story PickedStory) bool {
		return !r.isUnanswered(story) && !r.hasFailedNote(story)
	})
	return page
}

// faults tells the model what to mend, after the notes that need no mending. It is "" if there is nothing.
func (r *review) faults() string {
	if !r.answered {
		return ""
	}
	faults := r.now.describeFault("now") + r.summary.describeFault("summary")
	for _, note := range r.failedNotes {
		faults += note.describeFault("note")
	}
	for _, story := range r.page.Stories {
		if r.isUnanswered(story) {
			faults += "Fault: the story of report " + story.shown()[0].ID + " has neither a note nor a skip.\n"
		}
	}
	if faults == "" {
		return ""
	}
	accepted := ""
	for _, note := range r.notes {
		accepted += "Accepted note: " + asData(note.Text, maxNoteLength) + "\n"
	}
	return accepted + faults
}

func (s statement) describeFault(kind string) string {
	const maxFaultBytes = 400
	if s.fault == "" {
		return ""
	}
	return fmt.Sprintf("Your %s: %s\nFault: %s\n", kind, asData(s.text, maxNoteLength), asData(s.fault, maxFaultBytes))
}

// withIDs returns those of the reports that have one of the ids, each once.
func withIDs(reports []Report, ids []string) []Report {
	isOther := func(report Report) bool { return !slices.Contains(ids, report.ID) }
	return slices.DeleteFunc(withoutRepeats(reports), isOther)
}

func idsOf(reports []Report) []string {
	var ids []string
	for _, report := range reports {
		ids = append(ids, report.ID)
	}
	return ids
}

func sourcesOf(reports []Report) []verify.CitedText {
	var sources []verify.CitedText
	for _, report := range reports {
		sources = append(sources, report.Evidence...)
	}
	return sources
}
