package vault

import (
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/vault/history"
	"github.com/rss-ingest/rss-ingest/vault/page"
)

// noteMissing deals with a part that was to go, and is not there. A person has deleted it, and no undo
// may bring it back. Or they have put a note in other words: we cannot tell, so its sources stay.
func (s *settlement) noteMissing(key page.Key, isWanted bool) {
	lost := s.newestTurned(key, false)
	if lost == nil || s.isPatched {
		return
	}
	for _, w := range s.turned[key] {
		w.CancelledBy = history.ForGood
	}
	change, _ := s.op.log.Change(lost.Change)
	isClaim := key.Kind() == page.Entry || key.Kind() == page.Prose
	if !isClaim || isWanted || !s.op.log.IsHere(change) {
		return
	}
	var strayedTo []string
	if key.Kind() == page.Entry {
		s.shaken = append(s.shaken, shakenNote{key.Name(), s.event})
		strayedTo = s.op.pagesWithStray(key)
	}
	for _, file := range strayedTo {
		s.op.editor(file).leaveUnresolved(describePart(lost.Part) + " stands outside a Timeline, and stays; edit it by hand")
	}
	switch {
	case slices.Contains(strayedTo, s.path):
		s.pinSourcesOf(lost)
	case !s.before.exists:
		s.remark(describePart(lost.Part) + " is on no page; this one was deleted, or renamed and rewritten")
		// One edit hides prose. An entry would have to lose its id, and its page the line of its source.
		s.result.Unresolved = s.result.Unresolved || key.Kind() == page.Prose
	case s.hasOtherText():
		s.leaveUnresolved(describePart(lost.Part) + " is no longer as it was written; " +
			"if the page still says it in other words, edit those by hand")
		s.pinSourcesOf(lost)
	case len(strayedTo) == 0:
		s.remark(describePart(lost.Part) + " had been deleted")
	}
}

// pagesWithStray returns the pages that have the id of an entry elsewhere than in their Timeline.
func (op *operation) pagesWithStray(key page.Key) []string {
	return slices.DeleteFunc(slices.Clone(op.ix.PagesWithNote(key.Name())), func(file string) bool {
		return op.editor(file).Get(key) != ""
	})
}

// findOtherText reports whether a text of the page has anything in its body that we did not write.
func (s *settlement) findOtherText(content string) bool {
	found := page.Read(content)
	isOurs := map[page.Key]bool{}
	for _, w := range s.allWrites() {
		if isPart(w.Key) && !isOurs[w.Key] {
			isOurs[w.Key] = found.Holds(w.Part)
		}
	}
	return slices.ContainsFunc(found.BodyParts(), func(part page.Part) bool {
		return !isOurs[part.Key] && part.Key.Kind() != page.Listed
	})
}

func describePart(part page.Part) string {
	switch kind := part.Key.Kind(); kind {
	case page.Entry:
		return "note " + part.Key.Name()
	case page.Now:
		return "Now"
	case page.Summary:
		return "the summary"
	case page.Prose:
		return `the text "` + prose.Truncate(prose.Clean(part.Text), 40) + `"`
	case page.Listed, page.Sources:
		return "a source"
	default:
		return "one of the " + string(kind)
	}
}

// pinSourcesOf keeps for good the sources that came with a note.
func (s *settlement) pinSourcesOf(note *history.Write) {
	for _, key := range s.keys {
		if !key.Kind().IsSource() {
			continue
		}
		for _, w := range s.turned[key] {
			if w.Note == note.Note && w.Change == note.Change && s.Holds(w.Part) {
				s.pin(w.Part)
			}
		}
	}
}
