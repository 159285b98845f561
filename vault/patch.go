package vault

import (
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"github.com/rss-ingest/rss-ingest/vault/history"
	"github.com/rss-ingest/rss-ingest/vault/page"
)

func (e *editor) patch() history.Patch {
	return history.Patch{
		Change: e.op.update.Change.ID, Page: e.path, After: e.current().checksum(), WasNew: !e.before.exists,
		Edits: udiff.Lines(e.Text(), e.before.text),
	}
}

// restoreLayout gives the pages of an undone change the very bytes that they had, down to spacing and the order of
// lines. It does so only if all were just as the change left them, and that brings back no more than the undo has.
func (op *operation) restoreLayout(change history.Change) {
	patches := op.log.PatchesOf(change.ID)
	formerOf := map[*editor]snapshot{}
	for file, own := range patches {
		e := op.editor(file)
		former, isExact := applyAll(e.before, own)
		if !isExact || !e.canBeWritten() || !hasAllOf(e.Text(), former.text) {
			return
		}
		formerOf[e] = former
	}
	isBesides := func(e *editor) bool { return patches[e.path] == nil && e.action() != Unchanged }
	if slices.ContainsFunc(op.editors, isBesides) {
		return
	}
	for e, former := range formerOf {
		_ = e.setText(former.text) // it was edited once, so it can be again
		e.isDeleted = !former.exists
	}
}

// applyAll takes a page back through some patches, the latest first. It reports false if any does not fit.
func applyAll(state snapshot, patches []history.Patch) (snapshot, bool) {
	for _, patch := range patches {
		if patch.After != state.checksum() {
			return state, false
		}
		former, err := udiff.Apply(state.text, patch.Edits)
		if err != nil {
			return state, false
		}
		state = snapshot{former, !patch.WasNew}
	}
	return state, true
}

// hasAllOf reports whether one text of a page has all the parts of another.
// Prose is left out, as only the undo of a merge brings that back, and then from the same text.
func hasAllOf(text, other string) bool {
	whole, _ := page.Parse(text) // both were edited once
	some, _ := page.Parse(other)
	return !slices.ContainsFunc(append(some.FrontParts(), some.BodyParts()...), func(part page.Part) bool {
		return part.Key.Kind() != page.Prose && !page.Same(part.Text, whole.Get(part.Key))
	})
}
