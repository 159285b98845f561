package vault

import (
	"cmp"
	"maps"
	"slices"

	"github.com/rss-ingest/rss-ingest/vault/history"
	"github.com/rss-ingest/rss-ingest/vault/page"
)

// loggedAs returns the page's path, and those under which its entries were written: a person may have renamed it.
func (e *editor) loggedAs() []string {
	if e.logged == nil {
		var keys []page.Key
		for _, entry := range e.Entries() {
			keys = append(keys, page.Entry.Key(page.EntryID(entry)))
		}
		e.logged = append(e.op.log.PagesWith(keys), e.path)
	}
	return e.logged
}

// followRename tells the log that the page is one which it knew under another
// name. Otherwise it could no longer be recognised once its entries have gone.
func (e *editor) followRename() {
	for _, former := range e.logged {
		if former == e.path || e.isLast || e.op.isThere(former) {
			continue
		}
		for _, w := range e.op.log.AllOn(former) {
			switch {
			case w.Page != former:
			case w.Key == history.ScaffoldKey && !e.hasScaffold(w.Text):
				e.pin(w.Part) // an undo may bring back a page at the former path, which needs it too
			case w.Key != history.ScaffoldKey && w.Stands():
				w.Page = e.path
				e.op.revise(w)
			}
		}
	}
}

func (e *editor) hasScaffold(name string) bool {
	return slices.ContainsFunc(e.writesOf(history.ScaffoldKey), func(w *history.Write) bool {
		return w.Text == name && w.Page == e.path
	})
}

// writesOf returns the writes of one key on the page, oldest first.
func (e *editor) writesOf(key page.Key) []*history.Write {
	if _, isRead := e.writes[key]; !isRead && !e.hasAll {
		e.writes[key] = e.op.log.On(e.loggedAs(), key)
	}
	return e.writes[key]
}

// allWrites returns every write on the page, oldest first.
func (e *editor) allWrites() []*history.Write {
	if !e.hasAll {
		e.hasAll = true
		wasRead := maps.Clone(e.writes)
		for _, w := range e.op.log.AllOn(e.loggedAs()...) {
			if _, isRead := wasRead[w.Key]; !isRead {
				e.writes[w.Key] = append(e.writes[w.Key], w)
			}
		}
	}
	return slices.SortedFunc(slices.Values(slices.Concat(slices.Collect(maps.Values(e.writes))...)), byNumber)
}

func byNumber(a, b *history.Write) int { return cmp.Compare(a.Number, b.Number) }

// adopt counts a write among those of the page.
func (e *editor) adopt(w *history.Write) {
	writes := e.writesOf(w.Key)
	if at, isThere := slices.BinarySearchFunc(writes, w, byNumber); !isThere {
		e.writes[w.Key] = slices.Insert(writes, at, w)
	}
}

// handOver moves writes to another page, in the log too. Both must have read all of theirs.
func (e *editor) handOver(writes []*history.Write, to *editor) {
	for _, w := range writes {
		w.Page = to.path
		e.op.revise(w)
		to.adopt(w)
	}
	for key, own := range e.writes {
		e.writes[key] = slices.DeleteFunc(own, func(w *history.Write) bool { return w.Page == to.path })
	}
}

// shown returns the write whose text the page has under a key, or nil if that text is somebody else's.
// Text that we once wrote is ours even if it was replaced or taken back since, as when git has restored it.
func (e *editor) shown(key page.Key) *history.Write {
	var cancelled *history.Write
	for _, w := range slices.Backward(e.writesOf(key)) {
		if !e.Holds(w.Part) {
			continue
		}
		if w.Stands() {
			return w
		}
		cancelled = cmp.Or(cancelled, w)
	}
	return cancelled
}

// origin is the note and the items that a part comes with.
type origin struct {
	note  string
	cites []history.Cite
}

// log says that the operation wrote a part.
func (e *editor) log(part page.Part, from origin) *history.Write {
	w := &history.Write{
		Number: e.op.log.NextNumber(), Change: e.op.update.Change.ID, Page: e.path,
		Part: part, Note: from.note, Cites: from.cites,
	}
	e.op.update.Writes = append(e.op.update.Writes, w)
	e.writes[w.Key] = append(e.writesOf(w.Key), w)
	return w
}

// pin logs a write that nothing cancels, so its part stays whatever is taken back later.
func (e *editor) pin(part page.Part) *history.Write {
	w := e.log(part, origin{})
	w.Change = ""
	return w
}

// put writes a part that the page lacks. If the page has one of ours with that
// key, it logs that one more note relies on that, which then stays until the last of them goes.
func (e *editor) put(part page.Part, from origin) (isNew bool, err error) {
	if !e.Holds(part) && e.Get(part.Key) == "" {
		if err := e.Set(part); err != nil {
			return false, err
		}
		e.log(part, from)
		return true, nil
	}
	// A tag that we took back and that is there again is a person's. A source is known by its wording.
	if shown := e.shown(part.Key); shown != nil && (shown.Stands() || part.Key.Kind() != page.Tags) {
		e.log(shown.Part, from).Replaces = shown.Number
	}
	return false, nil
}

// replace writes a part in place of the one that we wrote before. It
// reports false, and changes nothing, when that place has somebody else's text.
func (e *editor) replace(part page.Part, from origin) bool {
	var replaced int64
	if e.Get(part.Key) != "" {
		shown := e.shown(part.Key)
		if shown == nil || e.IsFixed(part.Key) {
			return e.Holds(part)
		}
		replaced = shown.Number
	}
	if !e.Holds(part) || !slices.Equal(page.BracketedLinks(part.Text), page.BracketedLinks(e.Get(part.Key))) {
		_ = e.Set(part) // only a list refuses
	}
	e.log(part, from).Replaces = replaced
	return true
}

// mark inserts a mark in an entry that lacks it.
func (e *editor) mark(id, mark string, from origin) *history.Write {
	key := page.Entry.Key(id)
	_ = e.Set(page.Part{Key: key, Text: page.WithMark(e.Get(key), mark)}) // only a list refuses
	return e.log(page.Part{Key: history.Mark.Key(id), Text: mark}, from)
}
