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
}

// Interests returns what the owner wants to hear about, and what not.
func (s *Skill) Interests() ([]lists.Interest, error) {
	list, err := s.store().Interests()
	if err != nil {
		return nil, err
	}
	s.Warn.Some(list.Problems, "more line")
	return list.Interests, nil
}

// AddInterest records an interest. One with the same topic gains its words, and takes its page and its Not.
func (s *Skill) AddInterest(ctx context.Context, typed lists.Interest) (InterestChange, error) {
	interest, err := lists.NewInterest(typed.Text, typed.Words, typed.Page, typed.Not)
	if err != nil {
		return InterestChange{}, Usagef("%w", err)
	}
	change := InterestChange{Result: "updated"}
	err = s.store().EditInterests(ctx, func(list *lists.InterestList) (err error) {
		before := len(list.Interests)
		change.Interest, err = list.Add(interest)
		if len(list.Interests) > before {
			change.Result = "added"
		}
		return err
	})
	if err == nil && interest.Page != "" && ReadPages(s.vault()).Named(interest.Page) == nil {
		s.Warn.Printf("%q is the owner's page, which takes no notes; give this interest a page with another name",
			interest.Page)
	}
	return change, err
}

// RemoveInterest forgets the interest with this topic.
func (s *Skill) RemoveInterest(ctx context.Context, topic string) (InterestChange, error) {
	change := InterestChange{Result: "removed"}
	err := s.store().EditInterests(ctx, func(list *lists.InterestList) error {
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
