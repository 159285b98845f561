package skill

import (
	"context"
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/source/poll"
	"github.com/rss-ingest/rss-ingest/internal/source/secret"
	"github.com/rss-ingest/rss-ingest/state"
)

// poolSecrets may run while feeds are being parsed, so it leaves the cache of sources alone.
func (f *Feeds) poolSecrets() secret.Pool {
	sets := make([]secret.Set, len(f.List.Feeds))
	for i, subscription := range f.List.Feeds {
		sets[i] = f.NewSource(subscription, state.Cursor{}).Secrets
	}
	return secret.NewPool(sets)
}

// unhidePublic puts back what only looked secret in the stored items of each feed that is newly marked as public.
func (f *Feeds) unhidePublic(ctx context.Context) error {
	if len(f.entries) == 0 {
		return nil
	}
	var public []string
	for _, source := range f.All() {
		if f.isPublic(source) {
			public = append(public, source.ID)
		}
	}
	done, err := state.PublicMemo.Read(f.db)
	if err != nil {
		return err
	}
	last, err := f.db.Items.LastNumber()
	if err != nil {
		return err
	}
	if last == 0 || slices.Equal(done, public) {
		return nil
	}
	return f.db.Write(ctx, func(tx *state.Tx) error {
		for _, id := range public {
			if slices.Contains(done, id) {
				continue
			}
			source := f.Source(id)
			unhide := secret.In(source.URL, false).Unhider()
			// A password or a token stays secret in a public feed, so it is hidden again.
			err := tx.RewriteFeed(id, func(text string) string { return source.Secrets.Hide(unhide(text)) })
			if err != nil {
				return err
			}
		}
		return state.PublicMemo.Save(tx, public)
	})
}

// StoredForms returns how an address may have been stored: each private feed hides its own secrets in its own way.
func (f *Feeds) StoredForms(address string) []string {
	forms := []string{f.ShownAddress(address)}
	for _, source := range f.All() {
		if source.Secrets.Hide(address) != address {
			forms = append(forms, source.Hide(address))
		}
	}
	return append(forms, address)
}

// ShownAddress returns an address that was typed, without its secrets.
func (f *Feeds) ShownAddress(address string) string { return f.db.Hide(link.WithoutUser(address)) }

// SourceToSave returns the source of a single page, which belongs to no subscription.
func (f *Feeds) SourceToSave(address string) *poll.FeedSource {
	return poll.SourceToSave(address, f.pool)
}
