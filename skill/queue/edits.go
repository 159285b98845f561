package queue

import (
	"context"
	"slices"

	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/state/novelty"
)

// editsToTell returns the waiting edits that the agent is to have, given the other news that waits: those of an
// item that waits anyway, of one that a page cites, and the material ones of an item that matches an interest.
// It clears the rest. Feeds edit their items all the time, and most edits matter to nobody.
func editsToTell(
	ctx context.Context, w *skill.Workspace, selection skill.Selection, waiting []state.News,
) ([]state.News, error) {
	edits, err := w.DB.Queue.Waiting(state.KindEdit)
	edits = slices.DeleteFunc(edits, func(edit state.News) bool { return !selection.Includes(edit.Item.Feed) })
	if len(edits) == 0 {
		return nil, err
	}
	isTold := map[string]bool{}
	for _, news := range waiting {
		isTold[news.Item.ID] = true
	}

	pages := w.Pages()
	var uncited []*state.Item
	for _, item := range state.Distinct(state.ItemsOf(edits)) {
		previous, err := w.DB.Texts.Previous(item)
		if err != nil {
			return nil, err
		}
		if len(pages.CitingEither(item, previous)) > 0 {
			isTold[item.ID] = true
		} else if !isTold[item.ID] && item.Status == state.StatusQueued {
			uncited = append(uncited, item)
		}
	}
	followed, err := followedChanges(w, uncited)
	if err != nil {
		return nil, err
	}

	var told []state.News
	var unimportant []int64
	for _, edit := range edits {
		// An edit that may be of a cited item waits for a run that can read the vault.
		mayBeCited := pages.Catalog == nil || (pages.Catalog.Absent && edit.Item.Cited)
		if isTold[edit.Item.ID] || followed[edit.Item.ID] {
			told = append(told, edit)
		} else if !mayBeCited {
			unimportant = append(unimportant, edit.Position)
		}
	}
	if len(unimportant) == 0 {
		return told, nil
	}
	return told, w.DB.Write(context.WithoutCancel(ctx), func(tx *state.Tx) error {
		_, err := tx.Dequeue(unimportant, state.OutcomeCleared, w.Now())
		return err
	})
}

// followedChanges returns the ids of the edited items that match an interest, and that now say something else.
func followedChanges(w *skill.Workspace, edited []*state.Item) (map[string]bool, error) {
	wanted, err := matchingInterests(w, edited)
	if err != nil {
		return nil, err
	}
	editsInFeed := map[string]int{}
	for _, item := range edited {
		editsInFeed[item.Feed]++
	}
	changed := map[string]bool{}
	for _, item := range wanted {
		before, after, err := versionsOf(w.DB, item)
		if err != nil {
			return nil, err
		}
		changed[item.ID] = novelty.SaysSomethingElse(before, after, editsInFeed[item.Feed])
	}
	return changed, nil
}

// matchingInterests returns the items that a triage would list under an interest.
func matchingInterests(w *skill.Workspace, items []*state.Item) ([]*state.Item, error) {
	if len(items) == 0 {
		return nil, nil
	}
	interests, err := w.Store.Interests()
	if err != nil {
		return nil, err
	}
	if len(interests.Interests) == 0 {
		return nil, nil
	}
	groups, err := w.Grouper.Group(items, interests.Interests)
	var matching []*state.Item
	for _, group := range groups {
		if len(group.Matches) > 0 && !group.Sunk {
			matching = append(matching, group.Items...)
		}
	}
	return matching, err
}
