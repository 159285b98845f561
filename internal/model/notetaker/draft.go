package notetaker

import (
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
)

// Verdict is what became of a story.
type Verdict int

// The verdicts.
const (
	Unjudged Verdict = iota // it must be put to the model again
	Skipped                 // the model read it, and said that it had nothing to note
	Noted
)

// Draft is what to write on one page. Its texts are plain, and have passed the check.
type Draft struct {
	Verdicts []Verdict // one for each story
	Notes    []Note    // in the order of the stories
	Now      string
	NowIDs   []string // of the reports that Now rests on
	Summary  string

	Headlines int      // how many notes gave way to a headline
	Remarks   []string // on all that the model wrote and that is left out
}

// Note is one entry for a page. With no text, its reports only join the page's sources.
type Note struct {
	IDs        []string
	Text       string
	IsHeadline bool
	// At most one of these has the id of an earlier note.
	Corrects, Overtakes string
}

// draft settles each story. A failed note gives way to its headline only if the model had its try at mending it.
func (r *review) draft(hadItsTry bool) Draft {
	draft := Draft{Remarks: r.remarks}
	placed := make([]bool, len(r.notes))
	for _, story := range r.page.Stories {
		for i, note := range r.notes {
			if !placed[i] && story.isNamedBy(note.IDs) {
				draft.Notes = append(draft.Notes, note)
				placed[i] = true
			}
		}
		verdict := r.settle(&draft, story, hadItsTry)
		if verdict == Noted {
			draft.placeNeeded(story)
		}
		draft.Verdicts = append(draft.Verdicts, verdict)
	}

	for _, note := range r.failedNotes {
		draft.leaveOut("a note", note.fault)
	}
	switch {
	case r.now.fault != "":
		draft.leaveOut("the new Now", r.now.fault)
	case r.now.text == "" || r.now.text == r.page.Now:
	case len(draft.Notes) == 0:
		draft.leaveOut("the new Now", "no new note supports it")
	default:
		draft.Now, draft.NowIDs = r.now.text, r.now.ids
	}
	if r.summary.fault != "" {
		draft.leaveOut("the summary", r.summary.fault)
	} else {
		draft.Summary = r.summary.text
	}
	return draft
}

// settle returns a story's verdict, and adds its headline where that must stand in for a note.
func (r *review) settle(draft *Draft, story PickedStory, hadItsTry bool) Verdict {
	required := slices.IndexFunc(story.Reports, func(report Report) bool { return report.Required })
	isSkipped := story.isNamedBy(r.skipped)
	switch {
	case r.hasNote(story):
		return Noted
	case isSkipped && required < 0:
		return Skipped
	case !isSkipped && !hadItsTry:
		return Unjudged
	case required >= 0:
		draft.addHeadline(story.Reports[required])
		return Noted
	case r.hasFailedNote(story):
		draft.addHeadline(story.Reports[0])
		draft.Headlines++
		return Noted
	}
	return Unjudged
}

// placeNeeded sees to it that the page has both sides of a story, and cites each required report.
// A note that cites both sides may tell only one, so it stands for the greater side alone.
func (d *Draft) placeNeeded(story PickedStory) {
	agreeing := slices.DeleteFunc(slices.Clone(story.Reports), func(report Report) bool { return report.Disagrees })
	citesAgreeing := func(note Note) bool { return PickedStory{Reports: agreeing}.isNamedBy(note.IDs) }
	if len(agreeing) > 0 && !slices.ContainsFunc(d.Notes, citesAgreeing) {
		d.addHeadline(agreeing[0])
	}
	for _, report := range story.Reports {
		cites := func(note Note) bool { return slices.Contains(note.IDs, report.ID) }
		tellsDissent := func(note Note) bool { return cites(note) && !citesAgreeing(note) }
		switch {
		case report.Disagrees && !slices.ContainsFunc(d.Notes, tellsDissent):
			d.addHeadline(report)
		case report.Required && !slices.ContainsFunc(d.Notes, cites):
			d.Notes = append(d.Notes, Note{IDs: []string{report.ID}})
		}
	}
}

func (d *Draft) addHeadline(report Report) {
	note := Note{IDs: []string{report.ID}, Text: Headline(report.Title, report.Body), IsHeadline: true}
	d.Notes = append(d.Notes, note)
}

func (d *Draft) leaveOut(what, why string) {
	const longestReason = 160
	d.Remarks = append(d.Remarks, what+" is left out: "+prose.Truncate(why, longestReason))
}
