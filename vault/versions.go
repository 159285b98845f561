package vault

import (
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/sets"
	"github.com/rss-ingest/rss-ingest/vault/history"
	"github.com/rss-ingest/rss-ingest/vault/page"
)

// settleVersions is for a part of which each write takes the place of the last: an entry, the Now or the summary.
// A version that is cancelled gives way to the latest before it that stands.
func (s *settlement) settleVersions(key page.Key) {
	current := s.shown(key)
	isReplaced := s.replacedBy(key, (*history.Write).Stands)
	var revived *history.Write
	for _, w := range s.asked[key] {
		// The same text may have been written anew after a person had deleted it.
		if !w.Stands() && s.Holds(w.Part) && (current == nil || (s.op.turned[w] && w.Number > current.Number)) {
			current = w
		}
		if s.op.isRevived(w) && !isReplaced[w.Number] && (revived == nil || w.Number > revived.Number) {
			revived = w
		}
	}
	if s.Get(key) != "" && (current == nil || s.IsFixed(key)) {
		s.settleEdited(key)
		return
	}

	wanted := s.firstInLine(current, (*history.Write).Stands)
	isWanted := func(w *history.Write) bool { return w == wanted }
	if wanted == nil || s.firstInLine(revived, isWanted) != nil {
		wanted = revived
	}
	switch {
	case wanted != nil && !s.Holds(wanted.Part):
		s.show(key, current, s.withMarks(wanted))
	case wanted == nil && current != nil:
		s.show(key, current, "")
	}
	// A Now or a summary that cannot come back, as a newer one has its place, must not be missed later.
	for _, w := range s.asked[key] {
		if isWords(key) && w.Stands() && w.Text != "" && !isReplaced[w.Number] && !s.has(w) {
			s.op.setState(w, history.ForGood)
		}
	}
}

// replacedBy returns the numbers of the versions whose place was taken, directly or not, by a write that counts.
func (e *editor) replacedBy(key page.Key, counts func(*history.Write) bool) map[int64]bool {
	isReplaced := map[int64]bool{}
	for _, w := range slices.Backward(e.writesOf(key)) {
		if counts(w) || isReplaced[w.Number] {
			isReplaced[w.Replaces] = true
		}
	}
	return isReplaced
}

// firstInLine goes back from a write through those that it replaced, and returns the first that fits, or nil.
func (s *settlement) firstInLine(w *history.Write, fits func(*history.Write) bool) *history.Write {
	for ; w != nil; w = s.op.log.Numbered(w.Replaces) {
		if (w.Page == s.path || isOfEntry(w.Key)) && fits(w) {
			return w
		}
	}
	return nil
}

// show puts a text, or none, in place of the current version, which may be nil.
func (s *settlement) show(key page.Key, current *history.Write, content string) {
	_ = s.Set(page.Part{Key: key, Text: content}) // only a list refuses
	if key.Kind() != page.Entry {
		return
	}
	s.changedNotes[key.Name()] = true
	if current != nil && !current.Stands() {
		s.shake(key.Name())
	}
}

// withMarks returns the text of a version with the marks that later notes have made on it.
func (s *settlement) withMarks(w *history.Write) string {
	marked := w.Text
	for _, mark := range s.writesOf(history.Mark.Key(w.Key.Name())) {
		if mark.Stands() && mark.Number > w.Number && mark.Text != page.RetractedMark {
			marked = page.WithMark(marked, mark.Text)
		}
	}
	return marked
}

// settleEdited is for a part that has somebody's own words in it. It stays, and an entry is marked as retracted.
func (s *settlement) settleEdited(key page.Key) {
	original := s.versionOf(key)
	switch {
	case original == nil || original.Stands():
	case key.Kind() == page.Entry:
		s.markRetracted(key.Name())
	case slices.Contains(s.asked[key], original):
		s.leaveUnresolved(describePart(original.Part) + " was edited since, and stays; see whether it still holds")
	}
}

// versionOf returns the write that the page shows under a key. If a person has edited that, it is the version
// that differs from their text in the fewest words: one that stands if it has a twin, and else the newest.
func (e *editor) versionOf(key page.Key) *history.Write {
	if shown := e.shown(key); shown != nil {
		return shown
	}
	theirs := sets.Of(text.Words(e.Get(key)))
	var closest *history.Write
	bestScore := 0
	for _, w := range slices.Backward(e.writesOf(key)) {
		score := 0
		for word := range sets.Of(text.Words(w.Text)) {
			if theirs[word] {
				score++
			} else {
				score--
			}
		}
		isStandingTwin := closest != nil && w.Stands() && w.Text == closest.Text
		if w.Text != "" && (closest == nil || score > bestScore || isStandingTwin) {
			closest, bestScore = w, score
		}
	}
	return closest
}

func (s *settlement) markRetracted(id string) {
	if !page.HasMark(s.Get(page.Entry.Key(id)), page.RetractedMark) {
		s.mark(id, page.RetractedMark, origin{})
		s.remark("note " + id + " has words that are not ours, so it stays and is marked as retracted")
		s.shake(id)
	}
}

func (s *settlement) settleMarks(key page.Key) {
	entry := page.Part{Key: page.Entry.Key(key.Name())}
	entry.Text = s.Get(entry.Key)
	if entry.Text == "" {
		return
	}
	version := s.versionOf(entry.Key)
	for _, mark := range s.asked[key] {
		isTwin := func(other *history.Write) bool { return other.Stands() && other.Text == mark.Text }
		switch {
		case !slices.ContainsFunc(s.writesOf(key), isTwin):
			entry.Text = page.WithoutMark(entry.Text, mark.Text)
		case s.op.isRevived(mark) && (version == nil || version.Number < mark.Number):
			entry.Text = page.WithMark(entry.Text, mark.Text)
		}
	}
	// Each goes before the last, so this gives them the order of their making.
	isAnyBack := slices.ContainsFunc(s.asked[key], s.op.isRevived)
	for _, mark := range s.writesOf(key) {
		if isAnyBack && page.HasMark(entry.Text, mark.Text) {
			entry.Text = page.WithMark(page.WithoutMark(entry.Text, mark.Text), mark.Text)
		}
	}
	_ = s.Set(entry)
	if version != nil {
		s.ask(version) // it may have been cancelled in another way meanwhile
	}
}
