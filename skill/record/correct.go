package record

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/sets"
	"github.com/rss-ingest/rss-ingest/internal/source/secret"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/vault"
)

// Corrected is the result of an undo, retraction, merge or rename.
type Corrected struct {
	vault.Report
	DryRun   bool
	IsUndo   bool // Change names the change that was reversed, and not one that was made
	Requeued int  // how many items of an undone ingest wait again
}

// Log returns the changes made to the vault, the latest first. Since is a duration, or "" for all.
func Log(s *skill.Skill, since string) ([]vault.Change, error) {
	window, err := skill.TypedWindow{Since: since}.At(s.Now())
	if err != nil {
		return nil, err
	}
	return s.Vault().Log(window.Start)
}

// Undo reverses a change to the vault or, with no id, the latest.
func Undo(ctx context.Context, s *skill.Skill, change string, dryRun bool) (Corrected, error) {
	// This comes first, so that a kill in between leaves an item in both places rather than in neither.
	var requeued int
	if !dryRun {
		var err error
		requeued, err = requeueIngested(ctx, s, change)
		if err != nil {
			return Corrected{}, err
		}
	}
	report, err := s.Vault().Undo(ctx, change, dryRun)
	if err == nil && !dryRun {
		err = setCited(ctx, s, report.Cited)
	}
	return Corrected{Report: report, DryRun: dryRun, IsUndo: true, Requeued: requeued}, err
}

// requeueIngested queues again what a change recorded, if that is a run of ingest: nobody has read those items.
func requeueIngested(ctx context.Context, s *skill.Skill, change string) (count int, err error) {
	items, err := s.Vault().ItemsOfRun(change, "ingest")
	if len(items) == 0 {
		return 0, err
	}
	err = s.Store().Use(ctx, func(db *state.DB) error {
		return db.Write(ctx, func(tx *state.Tx) (err error) {
			count, err = tx.Requeue(items, s.Now())
			return err
		})
	})
	return count, err
}

// RetractRequest says what to take back: by ID a note or all that rests on an item, or else all that rests on a feed.
type RetractRequest struct {
	ID     string
	Feed   string
	DryRun bool
}

// Retract takes back what was recorded. Its items then no longer count as wanted.
func Retract(ctx context.Context, s *skill.Skill, request RetractRequest) (Corrected, error) {
	if (request.ID == "") == (request.Feed == "") {
		return Corrected{}, skill.Usagef("give the id of a note or an item, or else a feed")
	}
	var item *state.Item
	what, err := skill.InWorkspace(ctx, s, func(w *skill.Workspace) (what vault.Retraction, err error) {
		id := vault.BareID(request.ID)
		switch {
		case request.Feed != "":
			what, err = feedRetraction(w, request.Feed)
			if err == nil {
				what.URLs, err = citedURLs(w, what)
			}
		case link.IsHTTP(request.ID):
			item, err = w.FindItem(request.ID)
		case len(id) == vault.NoteIDLength:
			what.Note = id
		default:
			what.Items = []string{id}
			item, err = w.DB.Items.ByID(id)
		}
		if item != nil {
			what.Items = []string{item.ID}
			what.URLs = []string{skill.CitedAs(item)}
		}
		return what, err
	})
	if err != nil {
		return Corrected{}, err
	}

	report, err := s.Vault().Retract(ctx, what, request.DryRun)
	if errors.Is(err, vault.ErrNothingToRetract) {
		named := cmp.Or(request.ID, "feed "+secret.In(request.Feed, false).Masked())
		err = fmt.Errorf("%s: %w", prose.Truncate(prose.Clean(named), 80), err)
	}
	if err == nil && !request.DryRun {
		err = setCited(ctx, s, report.Cited)
	}
	isTold := err == nil && (request.DryRun || len(report.Unresolved()) > 0)
	if item != nil && !isTold {
		warnIfStillCited(ctx, s, item.ID)
	}
	return Corrected{Report: report, DryRun: request.DryRun}, err
}

// feedRetraction also takes the id, URL or name of a feed that has been removed, as a bad one usually is first.
// The name of a sender stands for their mail, and not for the whole mailbox.
func feedRetraction(w *skill.Workspace, typed string) (vault.Retraction, error) {
	selection, err := w.Feeds.Select([]string{typed})
	if !errors.Is(err, skill.ErrNoSuchFeed) {
		return vault.Retraction{Feeds: selection.IDs}, err
	}
	what := vault.Retraction{Feeds: skill.IDsOf(typed)}
	items, err := w.DB.Items.CitedFrom(prose.Clean(typed))
	for _, item := range items {
		if item.IsMail() {
			what.Items = append(what.Items, item.ID)
		} else {
			what.Feeds = sets.AppendNew(what.Feeds, item.Feed)
		}
	}
	return what, err
}

// citedURLs returns the addresses by which pages cite the items that a retraction covers.
func citedURLs(w *skill.Workspace, what vault.Retraction) ([]string, error) {
	const all = -1
	marked, unmarked, err := skill.ReadPages(w.Vault).CitedItems(w.DB, all, all)
	var urls []string
	for _, item := range slices.Concat(marked, unmarked) {
		if slices.Contains(what.Feeds, item.Feed) || slices.Contains(what.Items, item.ID) {
			urls = append(urls, skill.CitedAs(item))
		}
	}
	return urls, err
}

func warnIfStillCited(ctx context.Context, s *skill.Skill, id string) {
	// The item is read again, as its link may stand for another item by now.
	item, _ := skill.InWorkspace(ctx, s, func(w *skill.Workspace) (*state.Item, error) { return w.DB.Items.ByID(id) })
	if item == nil {
		return
	}
	catalog, err := s.Vault().Catalog()
	if err != nil {
		return
	}
	if pages := catalog.Citing(skill.CitedAs(item)); len(pages) > 0 {
		s.Warn.Printf("text that is not ours to remove still cites %s, on: %s", item.ID, prose.Some(pages, 5))
	}
}

// Merge moves all of one page to another.
func Merge(ctx context.Context, s *skill.Skill, from, into string, dryRun bool) (Corrected, error) {
	report, err := s.Vault().Merge(ctx, from, into, dryRun)
	return Corrected{Report: report, DryRun: dryRun}, err
}

// Rename gives a page another name.
func Rename(ctx context.Context, s *skill.Skill, from, to string, dryRun bool) (Corrected, error) {
	report, err := s.Vault().Rename(ctx, from, to, dryRun)
	return Corrected{Report: report, DryRun: dryRun}, err
}
