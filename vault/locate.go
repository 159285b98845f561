package vault

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/rss-ingest/rss-ingest/vault/catalog"
	"github.com/rss-ingest/rss-ingest/vault/history"
	"github.com/rss-ingest/rss-ingest/vault/page"
)

// People rename pages and move entries, so the path that the log has for a write is only where the search starts.
// trace does that search, and corrects the log. All other code takes the log's path to be right.

// homeOf returns the page on which a write is, or would be.
func (op *operation) homeOf(w *history.Write) *editor {
	logged := op.editor(w.Page)
	if !logged.has(w) {
		logged.trace()
	}
	if w.Page == logged.path && w.Stands() && !logged.has(w) {
		logged.followName()
	}
	return op.editor(w.Page)
}

// recognise gives the page its writes, if its entries show that the log knows it under another path.
func (e *editor) recognise() {
	if e.isRecognised {
		return
	}
	e.isRecognised = true
	var keys []page.Key
	for _, entry := range e.Entries() {
		keys = append(keys, page.Entry.Key(page.EntryID(entry)))
	}
	for _, file := range e.op.log.PagesWith(keys) {
		if file != e.path {
			e.op.editor(file).trace()
		}
	}
}

// trace finds where a person has moved what we wrote on the page. An entry is where its id is. What was
// written on an earlier page at this path is where its text is, or else with most of the rest of that page.
func (e *editor) trace() {
	if e.isTraced {
		return
	}
	e.isTraced = true
	start := e.start()
	absent := slices.DeleteFunc(e.op.log.AllOn(e.path), func(w *history.Write) bool {
		return e.has(w) || (w.Number >= start && !isOfEntry(w.Key))
	})
	heirs := e.heirs(absent)
	// Entries are moved one by one, and a stub has only what a merge left behind. So neither shows where the page is.
	main := slices.IndexFunc(heirs, func(heir *editor) bool {
		showsPage := func(w *history.Write) bool { return isTelling(w) && heir.has(w) }
		return !heir.IsStub() && slices.ContainsFunc(absent, showsPage)
	})
	for _, w := range absent {
		if at := slices.IndexFunc(heirs, func(heir *editor) bool { return heir.has(w) }); at >= 0 {
			e.op.move(w, heirs[at])
		} else if w.Number < start && main >= 0 {
			e.op.move(w, heirs[main])
		}
	}
}

// start returns the number of the first write that is known to have been made on this very page, and
// not on an earlier one at its path. An entry alone does not show that, as it may have been moved here.
func (e *editor) start() int64 {
	writes := e.op.log.AllOn(e.path)
	at := slices.IndexFunc(writes, func(w *history.Write) bool {
		isLineOfItsNote := w.Key.Kind() == page.Listed && (w.Note == "" || e.hasNote(w.Note))
		return (isWords(w.Key) || isLineOfItsNote) && e.op.stood(w) && e.has(w)
	})
	if at < 0 {
		return math.MaxInt64
	}
	change := writes[at].Change
	return writes[slices.IndexFunc(writes, func(w *history.Write) bool { return w.Change == change })].Number
}

// isTelling reports whether a page can be known by the text of a write.
func isTelling(w *history.Write) bool {
	return w.Stands() && (isWords(w.Key) || w.Key.Kind() == page.Listed)
}

// heirs returns the other pages that have any of some writes, first the one that has the most.
func (e *editor) heirs(absent []*history.Write) []*editor {
	// A search for words reads the whole vault, and a few are enough to find a page.
	const mostSearches = 20
	searches := 0
	counts := map[*editor]int{}
	for _, w := range slices.Backward(absent) {
		var heir *editor
		if w.Key.Kind() == page.Entry {
			heir = e.op.pageOfNote(w.Key.Name())
		} else if isTelling(w) && searches < mostSearches {
			searches++
			heir = e.op.pageWithWords(w)
		}
		if heir != nil {
			counts[heir] = 0
		}
	}
	for heir := range counts {
		for _, w := range absent {
			if heir.has(w) {
				counts[heir]++
			}
		}
	}
	return slices.SortedFunc(maps.Keys(counts), func(a, b *editor) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(a.path, b.path))
	})
}

// followName gives the writes of a page that is gone to the one that its name leads to by now.
// So what comes back goes there, as two pages with one name could not be told apart.
func (e *editor) followName() {
	isGone := !e.current().exists || e.IsStub()
	if !isGone || e.isFollowed {
		return
	}
	e.isFollowed = true
	for _, name := range []string{e.path, catalog.Stem(e.path), e.trueName()} {
		file, err := e.op.ix.Find(name)
		if err == nil && file != e.path && e.op.editor(file).canBeWritten() {
			for _, w := range slices.DeleteFunc(e.op.log.AllOn(e.path), e.has) {
				e.op.move(w, e.op.editor(file))
			}
			return
		}
	}
}

// pageWithWords looks through the vault for the text of a write, and may return nil.
// It passes over a page on which the same was written in its own right.
func (op *operation) pageWithWords(w *history.Write) *editor {
	for _, file := range op.ix.PagesWithWords(w.Text) {
		if e := op.editor(file); e.has(w) && e.shown(w.Key) == nil {
			return e
		}
	}
	return nil
}

// pagesOfNote returns the pages whose Timelines have an id. There are two when git has put back one that was merged.
func (op *operation) pagesOfNote(id string) []*editor {
	var pages []*editor
	for _, file := range op.ix.PagesWithNote(id) {
		if e := op.editor(file); e.hasNote(id) {
			pages = append(pages, e)
		}
	}
	return pages
}

// pageOfNote returns the first of those pages, or nil.
func (op *operation) pageOfNote(id string) *editor {
	if pages := op.pagesOfNote(id); len(pages) > 0 {
		return pages[0]
	}
	return nil
}

// move logs that a write is on another page.
func (op *operation) move(w *history.Write, to *editor) {
	op.log.Move(w, to.path)
	op.revise(w)
}
