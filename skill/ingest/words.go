package ingest

import (
	"context"
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/model/notetaker"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/state/lists"
)

// addWords has the model give words to the interests that have few, since the ranking finds stories by them.
// It asks about each topic once, so words that the owner deletes stay deleted.
func addWords(ctx context.Context, model notetaker.Notetaker, store *state.Store, db *state.DB) error {
	list, err := store.Interests()
	if err != nil {
		return err
	}
	asked, err := state.WordedMemo.Read(db)
	if err != nil {
		return err
	}
	var topics []string
	for _, interest := range list.Interests {
		// A wrong word for an unwanted topic would sink stories, so those are left to the owner.
		if !interest.Not && interest.HasFewWords() && !slices.Contains(asked, interest.Text) {
			topics = append(topics, interest.Text)
		}
	}
	if len(topics) == 0 {
		return nil
	}

	topics = topics[:min(len(topics), notetaker.TopicsPerCall)]
	words, err := model.Words(ctx, topics)
	if err != nil {
		return err
	}
	err = store.EditInterests(ctx, func(list *lists.InterestList) error {
		// The owner may have edited the file meanwhile.
		for _, interest := range slices.Clone(list.Interests) {
			at := slices.Index(topics, interest.Text)
			if at < 0 || interest.Not {
				continue
			}
			interest.Words = words[at]
			if _, err := list.Add(interest); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return db.Write(ctx, func(tx *state.Tx) error { return state.WordedMemo.Save(tx, append(asked, topics...)) })
}
