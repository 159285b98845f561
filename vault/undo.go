package vault

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"github.com/rss-ingest/rss-ingest/vault/history"
	"github.com/rss-ingest/rss-ingest/vault/page"
)

// Undo reverses a change or, with no id, the latest one that is not undone yet. It takes
// out what the change wrote and brings back what it replaced. Later edits stay.
func (v Vault) Undo(ctx context.Context, id string, dryRun bool) (Report, error) {
	return v.change(ctx, Run{}, dryRun, func(op *operation) error { return op.undo(BareID(id)) })
}

// ItemsOfRun returns the ids of the items that Undo would take off the pages, if the change is a Run of this command.
func (v Vault) ItemsOfRun(id, command string) (items []string, err error) {
	err = v.withLog(func(log *history.Log) error {
		change, _ := log.Change(BareID(id))
		if id == "" {
			change, _ = log.Latest()
		}
		if change.Command == command {
			standing := slices.DeleteFunc(log.MadeBy(change.ID), func(w *history.Write) bool { return !w.Stands() })
			for _, cite := range log.CitesOf(standing...) {
				items = append(items, cite.Item)
			}
		}
		return nil
	})
	return distinct(items), err
}

func (op *operation) undo(id string) error {
	change, err := op.findChange(id)
	if err != nil {
		return err
	}
	op.update.Undoes = change.ID
	all := &settlements{op: op, event: "undone"}
	made := op.log.MadeBy(change.ID)
	if change.Move != nil {
		err = op.undoMove(change, all)
	} else {
		op.applyPatches(change, all)
	}
	if err != nil {
		return fmt.Errorf("cannot undo %s: %w", change.ID, err)
	}

	if err := op.unmendLinks(made); err != nil {
		return err
	}
	for _, w := range append(made, op.entriesMadeOf(made)...) {
		all.turn(w, history.ForGood)
	}
	for _, w := range op.log.CancelledBy(change.ID) {
		all.turn(w, "")
	}
	if err := all.run(); err != nil {
		return err
	}
	if change.Move != nil && !change.Move.IsMerge {
		return op.relinkBack(change.Move)
	}
	// A change is undone once more if its text is back, as when git has restored a page.
	if change.Undone && len(op.report(false).Pages) == 0 {
		return fmt.Errorf("change %s is undone already", change.ID)
	}
	return nil
}

func (op *operation) findChange(id string) (history.Change, error) {
	change, isFound := op.log.Change(id)
	if id == "" {
		change, isFound = op.log.Latest()
	}
	switch {
	case !isFound && id == "":
		return change, errors.New("there is no change to undo")
	case !isFound:
		return change, fmt.Errorf("no change has the id %q; vault log lists them", id)
	case change.Undone && (change.Move != nil || change.Command == retractCommand):
		return change, fmt.Errorf("change %s is undone already", id)
	case !op.log.IsHere(change) && !slices.ContainsFunc(change.Pages, op.ix.Has):
		return change, fmt.Errorf("change %s was made in the vault %s; name that one with --vault", id, change.Vault)
	}
	return change, op.requireVault()
}

// entriesMadeOf returns the entries that a merge has made of a Now among some writes. They go when that does.
func (op *operation) entriesMadeOf(writes []*history.Write) []*history.Write {
	var entries []*history.Write
	for _, w := range writes {
		if w.Key == page.NowKey {
			entries = append(entries, op.log.WithKey(formerNowKey(w))...)
		}
	}
	return entries
}

// applyPatches gives each page that is still just as a change left it the very text that it
// had, down to its spacing. The others are only settled. A move is patched as a whole or not at all.
func (op *operation) applyPatches(change history.Change, all *settlements) {
	patches := op.log.PatchesOf(change.ID)
	restored := map[*editor]snapshot{}
	for _, file := range change.Pages {
		e := op.editor(file)
		former, isExact := applyAll(e.before, patches[file])
		if isExact && e.canBeWritten() && (change.Move != nil || op.heirOf(e) == e) {
			restored[e] = former
		} else if change.Move != nil {
			return
		}
	}
	for _, e := range op.editors {
		former, isRestored := restored[e]
		if !isRestored {
			continue
		}
		s := all.of(e)
		left := e.Page
		e.isPatched = true
		_ = e.setText(former.text) // it was edited once, so it can be again
		e.isDeleted = !former.exists
		if former.exists {
			op.ix.Register(e.path, "")
		}
		if change.Move == nil {
			s.sweep(left)
		}
	}
}

// applyAll takes a page back through some patches, the latest first. It reports false if any does not fit.
func applyAll(state snapshot, patches []history.Patch) (snapshot, bool) {
	for _, patch := range patches {
		if patch.IsCovered || patch.After != state.checksum() {
			return state, false
		}
		former, err := udiff.Apply(state.text, patch.Edits)
		if err != nil {
			return state, false
		}
		state = snapshot{former, !patch.WasNew}
	}
	return state, len(patches) > 0
}
