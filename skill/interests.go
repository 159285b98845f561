package skill

import (
	"context"
	"errors"
	"fmt"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/judge/rank"
	"github.com/rss-ingest/rss-ingest/state/lists"
)

// ErrNoSuchInterest is the cause for a topic that is not among the interests.
var ErrNoSuchInterest = errors.New("no such interest")

// InterestChange is the result of an edit to one interest.
type InterestChange struct {
	lists.Interest
	Result string `json:"result"` // added, updated or removed

	FewWords bool `json:"few_words,omitempty"`
	// Companion is the page that takes the notes, if Page is the owner's.
	Companion string `json:"companion,omitempty"`
	// Undelivered says that there is nowhere to send its alert.
	Undelivered bool `json:"undelivered,omitempty"`
}

// Interests returns what the owner wants to hear about, and what not.
func (s *Skill) Interests() ([]lists.Interest, error) {
	list, err := s.Store().Interests()
	if err != nil {
		return nil, err
	}
	s.Warn.Some(list.Problems, "more line")
	return list.Interests, nil
}

// AddInterest records an interest. One with the same topic gains its words, and takes its page, its alert and
// its Not. A nil alert leaves it the one that it had, and an empty one ends that.
func (s *Skill) AddInterest(ctx context.Context, typed lists.Interest, alert *string) (InterestChange, error) {
	if alert != nil {
		typed.Alert = *alert
	}
	interest, err := lists.NewInterest(typed)
	if err != nil {
		return InterestChange{}, Usagef("%w", err)
	}
	change := InterestChange{Result: "updated"}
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
		return InterestChange{}, err
	}
	change.FewWords = change.HasFewWords()
	change.Undelivered = interest.Alert != "" && !s.Settings.Deliver.IsOn()
	if interest.Page != "" {
		change.Companion = ReadPages(s.Vault()).companionOf(interest.Page)
	}
	return change, nil
}

// companionOf returns the name of the page that takes the notes on one of the owner's, or "" for any other page.
func (p KnownPages) companionOf(name string) string {
	if p.Catalog == nil {
		return ""
	}
	page, found := p.Catalog.Find(name)
	if !found || page.Writable {
		return ""
	}
	return p.ForNotesOn(name).Name
}

// RemoveInterest forgets the interest with this topic.
func (s *Skill) RemoveInterest(ctx context.Context, topic string) (InterestChange, error) {
	change := InterestChange{Result: "removed"}
	err := s.Store().EditInterests(ctx, func(list *lists.InterestList) error {
		removed, found := list.Remove(topic)
		if !found {
			return fmt.Errorf("%w: %s", ErrNoSuchInterest, prose.Truncate(prose.Clean(topic), 80))
		}
		change.Interest = removed
		return nil
	})
	return change, err
}

// InterestsForRanking describes each interest, in the same order.
func InterestsForRanking(interests []lists.Interest) []rank.StatedInterest {
	described := make([]rank.StatedInterest, len(interests))
	for i, interest := range interests {
		described[i] = rank.StatedInterest{Text: interest.Text, Words: interest.Words, Not: interest.Not}
	}
	return described
}
