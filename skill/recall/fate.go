package recall

import (
	"slices"

	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/triage"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/state/lists"
)

// The values of Fate.Status, besides the outcomes that the queue knows: printed, cleared and expired.
const (
	Queued   = "queued"
	Recorded = "recorded"
	Skipped  = "skipped"
	Filtered = "filtered"
	// Archived is for a feed's history, which was never queued.
	Archived = "archived"
)

// Fate answers "why did you skip that?".
type Fate struct {
	Status string `json:"status,omitempty"`
	// Filter is the rule that dropped it, if one of today's does.
	Filter string `json:"filter,omitempty"`
	// Interests are the topics that its story matches today, and Words those that it matches them by.
	Interests []string `json:"interests,omitempty"`
	Words     []string `json:"words,omitempty"`
	Sunk      bool     `json:"sunk,omitempty"` // those topics are not wanted
	// StoryIn are the pages that cite another report of its story, where none cites this one.
	StoryIn []string `json:"story_recorded_in,omitempty"`
}

// fates tells what became of items.
type fates struct {
	db        *state.DB
	poller    *skill.Poller
	ranker    *triage.Ranker
	pages     skill.KnownPages
	interests []lists.Interest
}

// newFates goes on without a vault or interests that cannot be read, as the items can still be shown.
func newFates(w *skill.Workspace) fates {
	f := fates{db: w.DB, poller: w.Poller, ranker: triage.NewRanker(w)}
	catalog, err := w.Vault.Catalog()
	if err != nil {
		w.Warn(err.Error())
	} else {
		f.pages = skill.KnownPages{Catalog: catalog, All: catalog.Pages}
	}
	f.interests, err = w.Core.Interests()
	if err != nil {
		w.Warn(err.Error())
	}
	return f
}

// of takes the other reports of the item's story too, since a story is wanted or sunk as a whole.
func (f fates) of(item *state.Item, others []*state.Item) (fate Fate, err error) {
	fate.Status, err = f.statusOf(item)
	if err != nil {
		return fate, err
	}
	if fate.Status == Filtered {
		fate.Filter, err = f.poller.FilterAgainst(item)
		return fate, err
	}
	if fate.Status != Recorded {
		for _, other := range others {
			fate.StoryIn = append(fate.StoryIn, f.pages.Citing(skill.CitedAs(other))...)
		}
		fate.StoryIn = slices.Compact(slices.Sorted(slices.Values(fate.StoryIn)))
	}

	groups, err := f.ranker.Group(append([]*state.Item{item}, others...), f.interests)
	if err != nil {
		return fate, err
	}
	for _, story := range groups {
		if slices.Contains(story.Items, item) {
			fate.Sunk = story.Sunk
			fate.Words = story.Words
			fate.Interests = story.Interests
		}
	}
	return fate, nil
}

func (f fates) statusOf(item *state.Item) (string, error) {
	outcomes, err := f.db.History.Outcomes([]*state.Item{item})
	outcome, wasQueued := outcomes[item.Number]
	cannotTell := f.pages.Catalog == nil || f.pages.Catalog.Absent
	switch {
	case f.pages.Cites(skill.CitedAs(item)), cannotTell && item.Cited:
		return Recorded, err
	case outcome == state.OutcomeWaiting:
		return Queued, err
	case item.Status == state.StatusFiltered:
		return Filtered, err
	case !wasQueued:
		return Archived, err
	case outcome == state.OutcomeAcked:
		return Skipped, err
	}
	return string(outcome), err
}
