package record

import (
	"context"
	"time"

	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/vault"
)

// Check returns the problems of our pages, or of all.
func Check(ctx context.Context, s *skill.Skill, all bool) ([]vault.Finding, error) {
	var changed map[string]time.Time
	err := s.Store().Use(ctx, func(db *state.DB) (err error) {
		changed, err = db.History.ChangedCited()
		return err
	})
	if err != nil {
		return nil, err
	}
	return s.Vault().Check(all, changed)
}
