package vault

import (
	"cmp"
	"slices"

	"github.com/rss-ingest/rss-ingest/vault/history"
	"github.com/rss-ingest/rss-ingest/vault/page"
)

// writesOf returns the writes of one key on the page, oldest first. An entry is the same one on whatever page it is.
func (e *editor) writesOf(key page.Key) []*history.Write {
	if isOfEntry(key) {
		return e.op.log.WithKey(key)
	}
	e.recognise()
	return e.op.log.On(e.path, key)
}

// allWrites returns every write on the page, oldest first.
func (e *editor) allWrites() []*history.Write {
	e.recognise()
	return e.op.log.AllOn(e.path)
}

// isPart reports whether a key is that of a part of a page, and not one that only the log has.
func isPart(key page.Key) bool { return key.Kind().IsList() || isClaim(key) }

// isClaim reports whether a key is that of text which says something of the world.
func isClaim(key page.Key) bool { return key.Kind() == page.Entry || isWords(key) }

// isWords reports whether a key is that of a claim which has no id, so that only its words tell where it is.
func isWords(key page.Key) bool {
	return key.Kind() == page.Prose || key == page.NowKey || key == page.SummaryKey
}

func isOfEntry(key page.Key) bool { return key.Kind() == page.Entry || key.Kind() == history.Mark }

func (e *editor) hasNote(id string) bool { return e.Get(page.Entry.Key(id)) != "" }

// has reports whether a write is on the page: an entry by its id, and any other part by its text.
func (e *editor) has(w *history.Write) bool {
	if isOfEntry(w.Key) {
		return e.hasNote(w.Key.Name())
	}
	return isPart(w.Key) && e.Holds(w.Part)
}

// shown returns the write whose text the page has under a key, or nil if that text is somebody else's.
// Text that we once wrote is ours even if it was replaced or taken back since, as when git has restored it.
// Only a tag or an alias is too short to be known again: one that we took back and that is there is a person's.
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
	if isLabel(key) {
		return nil
	}
	return cancelled
}

func isLabel(key page.Key) bool { return key.Kind() == page.Tags || key.Kind() == page.Aliases }

// isKept reports whether what the page has under a key is a person's, and must stay.
func (e *editor) isKept(key page.Key) bool {
	return slices.ContainsFunc(e.writesOf(history.Kept.Key(string(key))), func(w *history.Write) bool {
		return w.Stands() && e.Holds(w.KeptPart())
	})
}

// release takes a part out of the page, unless a write that stands relies on it.
func (e *editor) release(part page.Part) {
	if !e.Holds(part) || e.isKept(part.Key) {
		return
	}
	if shown := e.shown(part.Key); shown == nil || !shown.Stands() {
		e.Remove(part.Key)
	}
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
	e.op.log.Add(w)
	return w
}

// pin logs a write that no undo cancels.
func (e *editor) pin(part page.Part) { e.log(part, origin{}).Change = "" }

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
	if shown := e.shown(part.Key); shown != nil {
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
func (e *editor) mark(id, mark string, from origin) {
	key := page.Entry.Key(id)
	_ = e.Set(page.Part{Key: key, Text: page.WithMark(e.Get(key), mark)}) // only a list refuses
	e.log(page.Part{Key: history.Mark.Key(id), Text: mark}, from)
}
