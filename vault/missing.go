package vault

import (
	"slices"
	"sync"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/vault/history"
	"github.com/rss-ingest/rss-ingest/vault/page"
)

// missingWrites returns those that have just been cancelled, and that the page should have had but lacks.
func (s *settlement) missingWrites() []*history.Write {
	var missing []*history.Write
	for _, key := range s.keys {
		isReplaced := s.replacedBy(key, s.op.stood)
		for _, w := range s.asked[key] {
			isExpected := (isClaim(key) || isLabel(key)) && w.Text != "" && !isReplaced[w.Number]
			if isExpected && s.op.isJustCancelled(w) && !s.has(w) {
				missing = append(missing, w)
			}
		}
	}
	return missing
}

// tellOfMissing deals with the parts that are to go, and are not there. A person may have deleted one, so no undo
// brings it back. Or they have put a claim in other words. Unless we can rule that out, it is left unresolved.
func (s *settlement) tellOfMissing() {
	hasOtherText := sync.OnceValue(s.hasOtherText)
	start := sync.OnceValue(s.start)
	isUnsure := map[noteOfChange]bool{}
	for _, lost := range s.missingWrites() {
		s.op.setState(lost, history.ForGood)
		if !s.isMissed(lost) {
			continue
		}
		isStray := false
		if lost.Key.Kind() == page.Entry {
			s.shake(lost.Key.Name())
			isStray = s.tellOfStrays(lost)
		}
		switch name := describePart(lost.Part); {
		case hasOtherText() || s.mayBeElsewhere(lost, start()):
			isUnsure[noteOfChange{lost.Note, lost.Change}] = true
			if !isStray {
				s.leaveUnresolved(name + " is no longer as it was written; " +
					"if a page still says it in other words, edit those by hand")
			}
		case isStray:
		case s.before.exists:
			s.remark(name + " had been deleted")
		default:
			s.remark(name + " is on no page; this one was deleted, or renamed and rewritten")
		}
	}
	s.keepSourcesOf(isUnsure)
}

// mayBeElsewhere reports whether words that the page lacks may be on one that we have not found. Start is the page's.
func (s *settlement) mayBeElsewhere(lost *history.Write, start int64) bool {
	if !isWords(lost.Key) {
		return false
	}
	isSamePage := lost.Number >= start
	// If the page had only been renamed, the id of a note or the line of its source would have led to it.
	isPageDeleted := lost.Note != "" && s.op.pageOfNote(lost.Note) == nil
	return (!isSamePage && !isPageDeleted) || s.op.pageWithWords(lost) != nil
}

// isMissed reports whether a write is a claim that was made in this vault, and that no write which stands repeats.
func (s *settlement) isMissed(lost *history.Write) bool {
	repeated := s.op.log.Numbered(lost.Replaces)
	isRepeated := repeated != nil && repeated.Stands() && repeated.Text == lost.Text
	return isClaim(lost.Key) && !isRepeated && s.op.log.WasMadeHere(lost)
}

// tellOfStrays reports whether any page has the id of an entry elsewhere than in its Timeline.
func (s *settlement) tellOfStrays(lost *history.Write) (isFound bool) {
	for _, file := range s.op.ix.PagesWithNote(lost.Key.Name()) {
		if e := s.op.editor(file); !e.has(lost) {
			isFound = true
			e.leaveUnresolved(describePart(lost.Part) + " stands outside a Timeline, and stays; edit it by hand")
		}
	}
	return isFound
}

// hasOtherText reports whether the page has a claim that we did not write.
func (e *editor) hasOtherText() bool {
	isOurs := map[page.Key]bool{}
	for _, w := range e.allWrites() {
		if isClaim(w.Key) && !isOurs[w.Key] {
			isOurs[w.Key] = e.Holds(w.Part)
		}
	}
	return slices.ContainsFunc(e.BodyParts(), func(part page.Part) bool {
		return isClaim(part.Key) && !isOurs[part.Key]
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

// noteOfChange is what a claim has in common with the sources that came with it.
type noteOfChange struct{ note, change string }

// keepSourcesOf keeps for good the sources that came with some claims.
func (s *settlement) keepSourcesOf(claims map[noteOfChange]bool) {
	for _, key := range s.keys {
		for _, w := range s.asked[key] {
			if key.Kind().IsSource() && claims[noteOfChange{w.Note, w.Change}] && s.Holds(w.Part) {
				s.pin(history.AsKept(w.Part))
			}
		}
	}
}
