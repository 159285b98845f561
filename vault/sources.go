package vault

import (
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/sets"
	"github.com/rss-ingest/rss-ingest/vault/history"
	"github.com/rss-ingest/rss-ingest/vault/page"
)

// settleSources lists or unlists the sources with some keys, and those of some notes whose entries have
// changed. A claim never outlives its citation: a source stays while anything on the page still links to it.
func (e *editor) settleSources(keys []page.Key, changedNotes map[string]bool, turned map[page.Key][]*history.Write) {
	isAsked := sets.Of(keys)
	sources := slices.DeleteFunc(e.allWrites(), func(w *history.Write) bool { return !w.Key.Kind().IsSource() })
	isNeeded := map[page.Key]bool{}
	for _, w := range sources {
		hasChanged := w.Note != "" && changedNotes[w.Note]
		isAsked[w.Key] = isAsked[w.Key] || hasChanged
		if !e.needsSource(w) {
			continue
		}
		isNeeded[w.Key] = true
		hasNote := w.Note == "" || e.Get(page.Entry.Key(w.Note)) != ""
		comesBack := hasChanged || slices.Contains(turned[w.Key], w)
		if w.Stands() && hasNote && comesBack && e.Get(w.Key) == "" {
			e.restore(w)
		}
	}

	relied := e.Relied()
	for _, w := range sources {
		if isAsked[w.Key] && !isNeeded[w.Key] && !relied[w.Key.Name()] && e.Holds(w.Part) {
			e.Remove(w.Key)
		}
	}
}

// needsSource reports whether the page still has what a source was listed for.
func (e *editor) needsSource(w *history.Write) bool {
	key := page.Entry.Key(w.Note)
	if w.Note == "" || e.Get(key) == "" {
		return w.Stands()
	}
	shown := e.shown(key)
	isEdited := shown == nil
	return isEdited || (w.Stands() && shown.Change == w.Change)
}
