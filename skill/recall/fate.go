package recall

import (
	"slices"

	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/state"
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

// fateOf takes the other reports of the item's story too, since a story is wanted or sunk as a whole.
func (l *librarian) fateOf(
	item *state.Item, others []*state.Item, filterAgainst func(*state.Item) (string, error),
) (fate Fate, err error) {
	outcomes, err := l.db.History.Outcomes([]*state.Item{item})
	if err != nil {
		return fate, err
	}
	fate.Status = l.statusOf(item, outcomes)
	if fate.Status == Filtered {
		fate.Filter, err = filterAgainst(item)
		return fate, err
	}
	if fate.Status != Recorded {
		for _, other := range others {
			fate.StoryIn = append(fate.StoryIn, l.pages.Citing(skill.CitedAs(other))...)
		}
		fate.StoryIn = slices.Compact(slices.Sorted(slices.Values(fate.StoryIn)))
	}

	groups, err := l.grouper.Group(append([]*state.Item{item}, others...), l.interests)
	for _, story := range groups {
		if !slices.Contains(story.Items, item) {
			continue
		}
		fate.Sunk = story.Sunk
		for _, match := range story.Matches {
			fate.Interests = append(fate.Interests, l.interests[match.Interest].Text)
			fate.Words = append(fate.Words, match.Word)
		}
	}
	return fate, err
}

func (l *librarian) statusOf(item *state.Item, outcomes map[int64]state.Outcome) string {
	outcome, wasQueued := outcomes[item.Number]
	switch {
	case l.pages.Cites(skill.CitedAs(item)), !l.pages.AreThere() && item.Cited:
		return Recorded
	case outcome == state.OutcomeWaiting:
		return Queued
	case item.Status == state.StatusFiltered:
		return Filtered
	case !wasQueued:
		return Archived
	case outcome == state.OutcomeAcked:
		return Skipped
	}
	return string(outcome)
}
