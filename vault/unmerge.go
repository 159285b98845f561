package vault

import (
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/sets"
	"github.com/rss-ingest/rss-ingest/vault/history"
	"github.com/rss-ingest/rss-ingest/vault/page"
)

// unmerge takes back what came from a merged page, as it is by now.
func (op *operation) unmerge(move *history.Move, from, into *settlement) error {
	if !from.isPatched {
		if err := from.reoccupy(move, move.Old); err != nil {
			return err
		}
	}
	for _, number := range move.Pins {
		if pin := op.log.Numbered(number); pin != nil {
			pin.Page = "" // it still counts for this undo, as the page has read it
			op.revise(pin)
		}
	}
	returning := op.returningWrites(move, into.editor)
	into.handOver(returning, from.editor)
	// Words that were only recognised after the merge were not among the writes that moved.
	for _, w := range into.allWrites() {
		if !w.Stands() && isWords(w.Key) && from.Holds(w.Part) {
			from.adopt(w)
		}
	}
	from.sweep(page.Read(""))
	if into.isPatched || !into.current().exists {
		return nil
	}

	for _, part := range move.Carried {
		from.takeBack(part, into, true)
	}
	for _, w := range returning {
		if isPart(w.Key) {
			from.takeBack(w.Part, into, false)
		}
	}
	if err := into.flush(); err != nil {
		return err
	}
	// A source may have been kept only for the entries that have just left.
	relied := into.Relied()
	for _, w := range into.allWrites() {
		if w.Key.Kind().IsSource() && from.Get(w.Key) != "" {
			into.look(w.Key)
		}
	}
	for _, part := range append(partsOf(returning), move.Carried...) {
		if part.Key.Kind().IsSource() && !relied[part.Key.Name()] {
			into.release(part)
		}
	}
	return nil
}

func partsOf(writes []*history.Write) []page.Part {
	var parts []page.Part
	for _, w := range writes {
		parts = append(parts, w.Part)
	}
	return parts
}

// returningWrites returns those that moved with a merged page, and the later versions of its notes with their sources.
func (op *operation) returningWrites(move *history.Move, into *editor) []*history.Write {
	hasMoved := sets.Of(move.Writes)
	isMovedNote := map[string]bool{}
	for _, number := range move.Writes {
		if w := op.log.Numbered(number); w != nil {
			into.adopt(w) // it may be logged under a name that the page has had since
		}
	}
	var returning []*history.Write
	for _, w := range into.allWrites() {
		kind := w.Key.Kind()
		isLaterVersion := (kind == page.Entry && isMovedNote[w.Key.Name()]) || (kind.IsSource() && isMovedNote[w.Note])
		if hasMoved[w.Number] || isLaterVersion {
			returning = append(returning, w)
		}
		if hasMoved[w.Number] && kind == page.Entry {
			isMovedNote[w.Key.Name()] = true
		}
	}
	return returning
}

// takeBack moves one part from the page that took a merge. Its sources are released later.
func (s *settlement) takeBack(part page.Part, into *settlement, wasCarried bool) {
	key := part.Key
	if key.Kind() == page.Entry {
		current := page.Part{Key: key, Text: into.Get(key)}
		into.Remove(key)
		switch {
		case current.Text == "" && wasCarried:
			s.Remove(key)
		case current.Text != "" && (!wasCarried || !page.Same(part.Text, current.Text)):
			_ = s.Set(current) // only a list refuses
			s.changedNotes[key.Name()] = true
		}
		return
	}
	if !into.Holds(part) {
		return
	}
	// It may have come back by an undo while the pages were one.
	isWanted := slices.ContainsFunc(s.writesOf(key), func(w *history.Write) bool {
		return w.Stands() || (key.Kind().IsSource() && s.needsSource(w))
	})
	if !wasCarried && isWanted && !s.Holds(part) && s.Get(key) == "" {
		_ = s.Set(part) // a list that refuses was left in the stub
	}
	if !key.Kind().IsSource() {
		into.release(part)
	}
}

// release takes a part out of a page, unless a write that stays there relies on it.
func (e *editor) release(part page.Part) {
	if !e.Holds(part) {
		return
	}
	if shown := e.shown(part.Key); shown == nil || !shown.Stands() {
		e.Remove(part.Key)
	}
}
