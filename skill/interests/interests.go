// Package interests records what the owner wants to hear about, and what not.
package interests

import (
	"context"
	"errors"
	"fmt"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/state/lists"
)

// ErrNotFound is the cause for a topic that is not among the interests.
var ErrNotFound = errors.New("no such interest")

// Edited is the result of an edit to one interest.
type Edited struct {
	lists.Interest
	Result string `json:"result"` // added, updated or removed

	FewWords bool `json:"few_words,omitempty"`
	// Companion is the page that takes the notes, if Page is the owner's.
	Companion string `json:"companion,omitempty"`
	// Undelivered says that there is nowhere to send its alert.
	Undelivered bool `json:"undelivered,omitempty"`
}

// Add records an interest. One with the same topic gains its words, and takes its page, its alert and
// its Not. A nil alert leaves it the one that it had, and an empty one ends that.
func Add(ctx context.Context, s *skill.Skill, typed lists.Interest, alert *string) (Edited, error) {
	if alert != nil {
		typed.Alert = *alert
	}
	interest, err := lists.NewInterest(typed)
	if err != nil {
		return Edited{}, skill.Usagef("%w", err)
	}
	change := Edited{Result: "updated"}
	err = s.Store().EditInterests(ctx, func(list *lists.InterestList) (err error) {
		if alert != nil && *alert == "" {
			list.DropAlert(interest.Text)
		}
		before := len(list.Interests)
		change.Interest, err = list.Add(interest)
		if len(list.Interests) > before {
			change.Result = "added"
		}
		return err
	})
	if err != nil {
		return Edited{}, err
	}
	change.FewWords = change.HasFewWords()
	change.Undelivered = interest.Alert != "" && !s.Settings.Deliver.IsOn()
	if interest.Page != "" {
		change.Companion = skill.ReadPages(s.Vault()).CompanionOf(interest.Page)
	}
	return change, nil
}

// Remove forgets the interest with this topic.
func Remove(ctx context.Context, s *skill.Skill, topic string) (Edited, error) {
	change := Edited{Result: "removed"}
	err := s.Store().EditInterests(ctx, func(list *lists.InterestList) error {
		removed, found := list.Remove(topic)
		if !found {
			return fmt.Errorf("%w: %s", ErrNotFound, prose.Truncate(prose.Clean(topic), 80))
		}
		change.Interest = removed
		return nil
	})
	return change, err
}
