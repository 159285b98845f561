package skill

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/source/secret"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/vault"
)

// Corrected is the result of an undo, retraction, merge or rename.
type Corrected struct {
	vault.Report
	DryRun bool
	IsUndo bool // Change names the change that was reversed, and not one that was made
}

// VaultLog returns the changes made to the vault, the latest first. Since is a duration, or "" for all.
func (s *Skill) VaultLog(since string) ([]vault.Change, error) {
	window, err := Window{Since: since}.At(s.Now())
	if err != nil {
		return nil, err
	}
	return s.vault().Log(window.Start)
}

// Undo reverses a change to the vault or, with no id, the latest.
func (s *Skill) Undo(ctx context.Context, change string, dryRun bool) (Corrected, error) {
	report, err := s.vault().Undo(ctx, change, dryRun)
	if err == nil && !dryRun {
		err = s.setCited(ctx, report.Cited)
	}
	return Corrected{Report: report, DryRun: dryRun, IsUndo: true}, err
}

// RetractRequest says what to take back: by ID a note or all that rests on an item, or else all that rests on a feed.
type RetractRequest struct {
	ID     string
	Feed   string
	DryRun bool
}

// Retract takes back what was recorded. Its items then no longer count as wanted.
func (s *Skill) Retract(ctx context.Context, request RetractRequest) (Corrected, error) {
	if (request.ID == "") == (request.Feed == "") {
		return Corrected{}, Usagef("give the id of a note or an item, or else a feed")
	}
	var item *state.Item
	what, err := InWorkspace(ctx, s, func(w *Workspace) (what vault.Retraction, err error) {
		id := vault.BareID(request.ID)
		switch {
		case request.Feed != "":
			what.Feeds, err = w.feedsToRetract(request.Feed)
		case len(id) == vault.NoteIDLength:
			what.Note = id
		default:
			what.Item = id
			item, err = w.DB.Item(id)
		}
		if item != nil {
			what.Item = item.ID
		}
		return what, err
	})
	if err != nil {
		return Corrected{}, err
	}

	report, err := s.vault().Retract(ctx, what, request.DryRun)
	if errors.Is(err, vault.ErrNothingToRetract) {
		named := cmp.Or(request.ID, "feed "+secret.In(request.Feed, false).Masked())
		err = fmt.Errorf("%s: %w", prose.Truncate(prose.Clean(named), 80), err)
	}
	if err == nil && !request.DryRun {
		err = s.setCited(ctx, report.Cited)
	}
	if item != nil && (err != nil || !request.DryRun) {
		s.warnIfStillCited(ctx, item.ID)
	}
	return Corrected{Report: report, DryRun: request.DryRun}, err
}

// feedsToRetract also takes the id or URL of a feed that has been removed, as a bad one usually is first.
func (w *Workspace) feedsToRetract(typed string) ([]string, error) {
	selection, err := w.Feeds.Select([]string{typed})
	if !errors.Is(err, ErrNoSuchFeed) {
		return selection.IDs, err
	}
	named, lookupErr := w.DB.CitedFeedsNamed(prose.Clean(typed))
	return append(newFeedName(typed).ids, named...), lookupErr
}

func (s *Skill) warnIfStillCited(ctx context.Context, id string) {
	// The item is read again, as its link may stand for another item by now.
	item, err := InWorkspace(ctx, s, func(w *Workspace) (*state.Item, error) { return w.DB.Item(id) })
	if err != nil || item == nil {
		return
	}
	catalog, err := s.vault().Catalog()
	if err != nil {
		return
	}
	if pages := catalog.Citing(CitedAs(item)); len(pages) > 0 {
		s.Warn.Printf("text that is not ours to remove still cites %s; edit it by hand on: %s", item.ID, prose.Some(pages, 5))
	}
}

// MergePages moves all of one page to another.
func (s *Skill) MergePages(ctx context.Context, from, into string, dryRun bool) (Corrected, error) {
	report, err := s.vault().Merge(ctx, from, into, dryRun)
	return Corrected{Report: report, DryRun: dryRun}, err
}

// RenamePage gives a page another name.
func (s *Skill) RenamePage(ctx context.Context, from, to string, dryRun bool) (Corrected, error) {
	report, err := s.vault().Rename(ctx, from, to, dryRun)
	return Corrected{Report: report, DryRun: dryRun}, err
}
