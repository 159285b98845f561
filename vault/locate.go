package vault

import (
	"cmp"
	"slices"

	"github.com/rss-ingest/rss-ingest/vault/catalog"
	"github.com/rss-ingest/rss-ingest/vault/history"
	"github.com/rss-ingest/rss-ingest/vault/page"
)

// homeOf returns the page on which a write is, or would be. People rename pages and move entries,
// so the log's path is only where the search starts. An entry is where its id is, and the rest follows its note.
func (op *operation) homeOf(w *history.Write) *editor {
	logged := op.editor(w.Page)
	note := w.Note
	switch kind := w.Key.Kind(); {
	case logged.isPatched:
		return logged
	case kind == page.Entry || kind == history.Mark:
		note = w.Key.Name()
	case logged.Holds(w.Part):
		return logged
	}
	e := op.pageOfNote(note, logged)
	if e == nil {
		e = op.editor(op.successor(w.Page))
	}
	// A Now or a summary is not missed if another has taken its place.
	replacesIt := func(other *history.Write) bool { return other.Replaces == w.Number && other.Stands() }
	if !isWords(w.Key) || e.Holds(w.Part) || slices.ContainsFunc(logged.writesOf(w.Key), replacesIt) {
		return e
	}
	if found := op.pageWithWords(w); found != nil {
		return found
	}
	// A person's words in its place may be what it has become.
	if e.Get(w.Key) != "" && e.shown(w.Key) == nil {
		return e
	}
	return cmp.Or(op.pageWithSiblings(w, logged), e)
}

// pageWithSiblings finds a write that was edited, on a page that was renamed, by the words that came with it.
func (op *operation) pageWithSiblings(w *history.Write, logged *editor) *editor {
	for _, sibling := range logged.allWrites() {
		if sibling.Change != w.Change || sibling == w || !isWords(sibling.Key) || logged.Holds(sibling.Part) {
			continue
		}
		if e := op.pageWithWords(sibling); e != nil {
			return e
		}
	}
	return nil
}

// isWords reports whether a key is that of our own words outside the Timeline.
func isWords(key page.Key) bool {
	return key.Kind() == page.Prose || key == page.NowKey || key == page.SummaryKey
}

// pageWithWords looks through the vault for the text of a write, which is how a page without entries is known.
// It passes over a page on which the same was written in its own right, and may return nil.
func (op *operation) pageWithWords(w *history.Write) *editor {
	for _, file := range op.ix.PagesWithWords(w.Text) {
		e := op.editor(file)
		if e.Holds(w.Part) && (e.shown(w.Key) == nil || e.shown(w.Key) == w) {
			e.logged = append(e.loggedAs(), w.Page)
			return e
		}
	}
	return nil
}

// pageOfNote returns the page whose Timeline has an id, or nil. Of several, the likely one is meant.
func (op *operation) pageOfNote(id string, likely *editor) *editor {
	key := page.Entry.Key(id)
	if id == "" {
		return nil
	}
	if likely != nil && likely.Get(key) != "" {
		return likely
	}
	for _, file := range op.ix.PagesWithNote(id) {
		if e := op.editor(file); e.Get(key) != "" {
			return e
		}
	}
	return nil
}

// isThere reports whether a page is at a path, and has not moved on.
func (op *operation) isThere(file string) bool {
	e := op.editor(file)
	return e.current().exists && !e.IsStub()
}

// successor returns where a page is now: at its path, else where its entries or words are, else where its stub points.
func (op *operation) successor(file string) string {
	if op.successors[file] == "" {
		op.successors[file] = op.findSuccessor(file)
	}
	return op.successors[file]
}

func (op *operation) findSuccessor(file string) string {
	if op.isThere(file) {
		return file
	}
	writes := op.log.AllOn(file)
	slices.Reverse(writes)
	for _, w := range writes {
		if w.Key.Kind() != page.Entry {
			continue
		}
		if e := op.pageOfNote(w.Key.Name(), nil); e != nil {
			return e.path
		}
	}
	const mostSought = 20
	writes = slices.DeleteFunc(writes, func(w *history.Write) bool {
		return !isWords(w.Key) && w.Key.Kind() != page.Listed
	})
	for _, w := range writes[:min(len(writes), mostSought)] {
		if e := op.pageWithWords(w); e != nil {
			return e.path
		}
	}
	if target, err := op.ix.Find(file); err == nil && op.editor(file).IsStub() {
		return target
	}
	return file
}

// heirOf returns the page that takes what comes back to one which is gone. If
// another page has its name by now, that is the one: two with one name could not be told apart.
func (op *operation) heirOf(e *editor) *editor {
	if e.current().exists {
		return e
	}
	file, err := op.ix.Find(catalog.Stem(e.path))
	if err == nil && op.editor(file).canBeWritten() {
		return op.editor(file)
	}
	return e
}
