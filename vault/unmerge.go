package vault

import (
	"errors"
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/sets"
	"github.com/rss-ingest/rss-ingest/vault/history"
	"github.com/rss-ingest/rss-ingest/vault/page"
)

// unmerge brings back a merged page as it was, but with its entries as they are by now.
// The other page gives up all that came from it, unless something there relies on that too.
func (op *operation) unmerge(change history.Change, from, into *editor) error {
	if err := from.reoccupy(change.Move, change.Move.Old); err != nil {
		return err
	}
	leaving := op.returnParts(change, from, into)
	stub := page.Read(change.Move.Stub)
	for _, part := range leaving {
		if part.Key.Kind() == page.Entry && stub.Get(part.Key) == "" {
			op.settlementOf(from).takeEntry(part.Key, into)
		}
	}
	if err := errors.Join(from.flush(), into.flush()); err != nil {
		return err
	}

	// A source belongs on each page that links to it.
	fromLinks, intoLinks := from.Relied(), into.Relied()
	for _, part := range leaving {
		isSource := part.Key.Kind().IsSource()
		if isSource && fromLinks[part.Key.Name()] && into.Holds(part) {
			from.restore(part)
		}
		isLinked := isSource && intoLinks[part.Key.Name()]
		if part.Key.Kind() != page.Entry && !isLinked {
			into.release(part)
		}
	}
	// One may have been kept only for the entries that have just left.
	for _, w := range into.allWrites() {
		if w.Key.Kind().IsSource() && from.Get(w.Key) != "" {
			op.settlementOf(into).ask(w)
		}
	}
	return nil
}

// returnParts gives a merged page its writes back, and returns all the parts that came from it.
func (op *operation) returnParts(merge history.Change, from, into *editor) []page.Part {
	var parts []page.Part
	isPersons := map[page.Key]bool{}
	for _, w := range op.log.MadeBy(merge.ID) {
		if w.Key.Kind() == history.Kept {
			op.setState(w, history.ForGood)
			parts = append(parts, w.KeptPart())
			isPersons[w.KeptPart().Key] = true
		}
	}
	for _, w := range append(op.writesOfMerged(merge.Move), foundLater(merge.Move, from, into)...) {
		op.move(w, from)
		if !isPart(w.Key) {
			continue
		}
		parts = append(parts, w.Part)
		// It may have come back, or been cancelled, while the pages were one.
		isBack := w.Stands() && into.has(w) && !from.Holds(w.Part)
		isOver := !w.Stands() && from.Holds(w.Part)
		op.turned[w] = (isBack || isOver) && !isPersons[w.Key]
		op.settlementOf(from).ask(w)
	}
	return parts
}

// writesOfMerged returns those that moved with a merged page, and the later versions of its notes with their sources.
func (op *operation) writesOfMerged(move *history.Move) []*history.Write {
	writes := op.log.AllNumbered(move.Writes)
	var notes []string
	for _, w := range writes {
		if w.Key.Kind() == page.Entry {
			notes = append(notes, w.Key.Name())
		}
	}
	for _, w := range op.log.OfNotes(notes...) {
		if w.Number > move.LastWrite && (w.Key.Kind() == page.Entry || w.Key.Kind().IsSource()) {
			writes = append(writes, w)
		}
	}
	return writes
}

// foundLater returns the writes of a merged page that were traced only after the merge, as a person had renamed it.
func foundLater(move *history.Move, from, into *editor) []*history.Write {
	hasMoved := sets.Of(move.Writes)
	return slices.DeleteFunc(into.allWrites(), func(w *history.Write) bool {
		return hasMoved[w.Number] || w.Stands() || !isWords(w.Key) || !from.Holds(w.Part)
	})
}

// takeEntry moves an entry from another page. One that a person has moved to a third page stays there.
func (s *settlement) takeEntry(key page.Key, other *editor) {
	current := s.WithFormerFootnotes(other.Get(key))
	if current != "" && !page.Same(s.Get(key), current) {
		_ = s.Set(page.Part{Key: key, Text: current}) // only a list refuses
		s.changedNotes[key.Name()] = true
	}
	other.Remove(key)
	if third := s.op.pageOfNote(key.Name()); current == "" && third != nil && third != s.editor {
		s.Remove(key)
	}
}
