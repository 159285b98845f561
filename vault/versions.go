package vault

import (
	"cmp"
	"slices"

	"github.com/rss-ingest/rss-ingest/vault/history"
	"github.com/rss-ingest/rss-ingest/vault/page"
)

// settleVersions is for a part of which each write takes the place of the last: an entry, the Now or the summary.
// A version that is cancelled gives way to the latest before it that stands.
func (s *settlement) settleVersions(key page.Key) {
	revived := s.newestTurned(key, true)
	if s.Get(key) == "" {
		if revived != nil {
			s.show(revived)
		} else {
			s.noteMissing(key, false)
		}
		return
	}
	shown := s.shown(key)
	// The same text may have been written anew after a person had deleted it.
	if lost := s.newestTurned(key, false); lost != nil && s.Holds(lost.Part) && lost.Number > shown.Number {
		shown = lost
	}
	if shown == nil || s.IsFixed(key) {
		s.settleEdited(key)
		return
	}

	wanted := s.firstInLine(shown, (*history.Write).Stands)
	isWanted := func(w *history.Write) bool { return w == wanted }
	if revived != nil && (wanted == nil || s.firstInLine(revived, isWanted) != nil) {
		wanted = revived
	}
	if wanted != nil && s.Holds(wanted.Part) {
		return
	}
	if key.Kind() == page.Entry && !shown.Stands() {
		s.shaken = append(s.shaken, shakenNote{key.Name(), s.event})
	}
	if wanted != nil {
		s.show(wanted)
	} else {
		s.Remove(key)
		s.changedNotes[key.Name()] = true
	}
}

// firstInLine goes back from a write through those that it replaced, and returns the first that fits, or nil.
func (s *settlement) firstInLine(w *history.Write, fits func(*history.Write) bool) *history.Write {
	for ; w != nil; w = s.op.log.Numbered(w.Replaces) {
		_, isOfPage := slices.BinarySearchFunc(s.writesOf(w.Key), w, byNumber)
		if isOfPage && fits(w) {
			return w
		}
	}
	return nil
}

// show puts a version on the page, with the marks that were made on it.
func (s *settlement) show(w *history.Write) {
	part := w.Part
	if w.Key.Kind() == page.Entry {
		s.changedNotes[w.Key.Name()] = true
		for _, mark := range s.writesOf(history.Mark.Key(w.Key.Name())) {
			if mark.Stands() && mark.Number > w.Number && mark.Text != page.RetractedMark {
				part.Text = page.WithMark(part.Text, mark.Text)
			}
		}
	}
	_ = s.Set(part) // only a list refuses
}

// settleEdited is for a part that has somebody's own words in it. It stays, and an entry is marked as retracted.
func (s *settlement) settleEdited(key page.Key) {
	// The words began as the newest version that stood.
	writes := s.writesOf(key)
	original := s.newestTurned(key, false)
	for _, w := range writes {
		if w.Stands() && (original == nil || w.Number > original.Number) {
			original = w
		}
	}
	for _, mark := range s.turned[history.Mark.Key(key.Name())] {
		original = cmp.Or(s.op.log.Numbered(mark.Replaces), original)
	}
	switch {
	case len(writes) == 0 || (original != nil && original.Stands()):
	case key.Kind() == page.Entry:
		s.markRetracted(key.Name(), original)
	case original != nil:
		s.leaveUnresolved(describePart(original.Part) + " was edited since, and stays; see whether it still holds")
	}
}

// markRetracted logs with the mark the version that the entry began as, if that is known.
func (s *settlement) markRetracted(id string, original *history.Write) {
	if !page.HasMark(s.Get(page.Entry.Key(id)), page.RetractedMark) {
		mark := s.mark(id, page.RetractedMark, origin{})
		if original != nil {
			mark.Replaces = original.Number
		}
		s.remark("note " + id + " has words that are not ours, so it stays and is marked as retracted")
		s.shaken = append(s.shaken, shakenNote{id, s.event})
	}
}

func (s *settlement) settleMarks(key page.Key) {
	entry := page.Part{Key: page.Entry.Key(key.Name())}
	entry.Text = s.Get(entry.Key)
	if entry.Text == "" {
		return
	}
	for _, w := range s.writesOf(key) {
		if !w.Stands() {
			entry.Text = page.WithoutMark(entry.Text, w.Text)
		}
	}
	version := s.shown(entry.Key)
	for _, w := range s.writesOf(key) {
		comesBack := slices.Contains(s.turned[key], w) && (version == nil || version.Number < w.Number)
		if w.Stands() && (comesBack || page.HasMark(s.Get(entry.Key), w.Text)) {
			entry.Text = page.WithMark(entry.Text, w.Text)
		}
	}
	_ = s.Set(entry)
	s.look(entry.Key) // it may have been cancelled in another way meanwhile
}
