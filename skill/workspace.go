package skill

import (
	"context"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/config"
	"github.com/rss-ingest/rss-ingest/internal/output/courier"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/vault"
)

// Workspace is a skill's files, open for the length of one operation, and the parts that work on them.
type Workspace struct {
	Core     *Skill
	Settings config.Settings
	Now      func() time.Time
	Warn     Warner

	Store    *state.Store
	DB       *state.DB
	Vault    vault.Vault
	Feeds    *Feeds
	Poller   *Poller
	Articles *Articles
	Alerts   *Alerts
}

// InWorkspace opens the files, runs an operation and closes them.
// If the database proves damaged, the operation runs again on a new one.
func InWorkspace[Result any](
	ctx context.Context, s *Skill, operation func(*Workspace) (Result, error),
) (result Result, err error) {
	if err := s.MayGoOn(); err != nil {
		return result, err
	}
	if err := s.upgrade(ctx); err != nil {
		return result, err
	}
	err = s.Store().Use(ctx, func(db *state.DB) error {
		w, err := s.open(ctx, db)
		if err != nil {
			return err
		}
		result, err = operation(w)
		if w.Feeds.cursorsCorrupt {
			s.Warn("state.json is corrupt; the next fetch sets it aside")
		}
		return err
	})
	return result, err
}

func (s *Skill) open(ctx context.Context, db *state.DB) (*Workspace, error) {
	feeds, err := s.loadFeeds(db)
	if err != nil {
		return nil, err
	}

	// A workspace that cannot be written can still be read.
	if err := feeds.unhidePublic(ctx); err != nil {
		s.Warn.Printf("the stored links of public feeds are not yet whole: %v", err)
	}

	w := &Workspace{
		Core: s, Settings: s.Settings, Now: s.Now, Warn: s.Warn,
		Store: s.Store(), DB: db, Vault: s.Vault(), Feeds: feeds,
	}
	w.Articles = &Articles{db: db, feeds: feeds, web: s.WebOptions(), now: s.Now, warn: s.Warn}
	w.Alerts = &Alerts{w: w}
	w.Poller = &Poller{core: s, db: db, feeds: feeds, articles: w.Articles, alerts: w.Alerts}
	return w, nil
}

// NewCourier is for use when Settings.Deliver.IsOn.
func (w *Workspace) NewCourier() *courier.Courier {
	return &courier.Courier{
		Settings: w.Settings.Deliver, Layout: w.Settings.Digest,
		Client: w.Core.OwnEndpoints(), DB: w.DB, Now: w.Now, Warn: w.Warn,
	}
}
