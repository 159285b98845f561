package vault

import (
	"context"
	"errors"
	"fmt"
	"slices"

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
	if change.Move != nil {
		if err := op.undoMove(change); err != nil {
			return fmt.Errorf("cannot undo %s: %w", change.ID, err)
		}
	}
	made := op.log.MadeBy(change.ID)
	op.turn(append(made, op.entriesMadeOf(made)...), history.ForGood)
	op.turn(op.log.CancelledBy(change.ID), "")
	if err := op.unmendLinks(made); err != nil {
		return err
	}
	if err := op.settleAll(); err != nil {
		return err
	}
	op.restoreLayout(change)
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
