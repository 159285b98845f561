package triage

import (
	"context"
	"slices"

	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/state"
)

// Change is an item that the agent has had, and that now says something else. Its Excerpt is what it now says.
type Change struct {
	skill.Item
	// Was is what it no longer says. It is given only for an item that a page cites.
	Was string `json:"was,omitempty"`
}

// readChanges returns the updates that wait and the edits of cited items, the cited first.
// The edits join q, so that a batch can hold them. Those of items that no page cites are dropped.
func readChanges(
	ctx context.Context, w *skill.Workspace, q *skill.Queue, selection skill.Selection, pages skill.KnownPages,
) ([]Change, error) {
	changed := slices.DeleteFunc(slices.Clone(q.Items), func(item *state.Item) bool { return !q.IsUpdate(item.ID) })
	edits, err := w.DB.Waiting(state.KindEdit)
	if err != nil || len(changed)+len(edits) == 0 {
		return nil, err
	}
	if pages.Catalog == nil {
		pages = skill.ReadPages(w.Vault)
	}

	var unimportant []int64
	for _, edit := range edits {
		item := edit.Item
		isListed := len(q.News[item.ID]) > 0
		switch {
		case isListed:
			q.News[item.ID] = append(q.News[item.ID], edit)
		case !selection.Includes(item.Feed) || pages.Catalog == nil:
			// It waits for a run that can judge it.
		case pages.Cites(skill.CitedAs(item)):
			changed = append(changed, item)
			q.News[item.ID] = []state.News{edit}
		default:
			unimportant = append(unimportant, edit.Position)
		}
	}

	var cited, others []Change
	for _, item := range changed {
		change, err := changeOf(w, item, pages)
		if err != nil {
			return nil, err
		}
		if len(change.RecordedIn) > 0 {
			cited = append(cited, change)
		} else {
			others = append(others, change)
		}
	}
	if len(unimportant) > 0 {
		err = w.DB.Write(ctx, func(tx *state.Tx) error {
			_, err := tx.Dequeue(unimportant, state.OutcomeCleared, w.Now())
			return err
		})
	}
	return slices.Concat(cited, others), err
}

func changeOf(w *skill.Workspace, item *state.Item, pages skill.KnownPages) (Change, error) {
	change := Change{Item: w.Feeds.NewItem(item)}
	change.Updated = true
	change.RecordedIn = pages.Citing(skill.CitedAs(item))
	html, err := w.DB.HTML(item)
	if err != nil {
		return change, err
	}
	if len(change.RecordedIn) == 0 {
		change.Excerpt, err = w.ChangeIn(item, html)
		return change, err
	}
	previous, err := w.DB.Previous(item)
	change.Was, change.Excerpt = skill.DifferingPassages(previous.HTML, html)
	return change, err
}
