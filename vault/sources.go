package vault

import (
	"slices"

	"github.com/rss-ingest/rss-ingest/vault/history"
	"github.com/rss-ingest/rss-ingest/vault/page"
)

// settleSources lists or unlists the sources of some writes, and those of some notes whose entries have
// changed. A claim never outlives its citation: a source stays while anything on the page still links to it.
func (e *editor) settleSources(asked map[page.Key][]*history.Write, changedNotes map[string]bool) {
	sources := slices.DeleteFunc(e.allWrites(), func(w *history.Write) bool { return !w.Key.Kind().IsSource() })
	isAsked := map[page.Key]bool{}
	isNeeded := map[page.Key]bool{}
	for _, w := range sources {
		hasChanged := changedNotes[w.Note]
		isAsked[w.Key] = isAsked[w.Key] || hasChanged || asked[w.Key] != nil
		if !e.needsSource(w) {
			continue
		}
		isNeeded[w.Key] = true
		comesBack := (hasChanged && w.Stands()) || e.op.isRevived(w)
		if comesBack && (w.Note == "" || e.hasNote(w.Note)) {
			e.restore(w.Part)
		}
	}

	relied := e.Relied()
	for _, w := range sources {
		if isAsked[w.Key] && !isNeeded[w.Key] && !relied[w.Key.Name()] && e.Holds(w.Part) && !e.isKept(w.Key) {
			e.Remove(w.Key)
		}
	}
}

// needsSource reports whether the page still has what a source was listed for.
func (e *editor) needsSource(w *history.Write) bool {
	if !e.hasNote(w.Note) {
		return w.Stands()
	}
	shown := e.shown(page.Entry.Key(w.Note))
	isEdited := shown == nil
	return isEdited || (w.Stands() && shown.Change == w.Change)
}
