package skill

import (
	"context"
	"sync"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/config"
	"github.com/rss-ingest/rss-ingest/internal/judge/dedupe"
	"github.com/rss-ingest/rss-ingest/internal/output/courier"
	"github.com/rss-ingest/rss-ingest/skill/grouping"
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
	Grouper  grouping.Grouper
	Courier  *courier.Courier // for use when Settings.Deliver.IsOn

	// Pages reads the vault when it is first called, and does not see what changes after that.
	Pages func() KnownPages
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

// Operate is InWorkspace for an operation that must end by the deadline in the settings.
func Operate[Request, Result any](
	ctx context.Context, s *Skill, request Request,
	operation func(context.Context, *Workspace, Request) (Result, error),
) (Result, error) {
	ctx, cancel := WithDeadline(ctx, s.Settings.Deadline)
	defer cancel()
	return InWorkspace(ctx, s, func(w *Workspace) (Result, error) { return operation(ctx, w, request) })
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

	w := &Workspace{Core: s, Settings: s.Settings, Now: s.Now, Warn: s.Warn, Store: s.Store(), DB: db, Feeds: feeds}
	w.UseVault(s.Vault())
	w.Articles = &Articles{db: db, feeds: feeds, web: s.WebOptions(), now: s.Now, warn: s.Warn}
	w.Grouper = grouping.Grouper{DB: db, NameOf: feeds.NameOf, Duplicates: dedupe.Options(s.Settings.Duplicates)}
	w.Courier = &courier.Courier{
		Settings: s.Settings.Deliver, Layout: s.Settings.Digest,
		Client: s.OwnEndpoints(), DB: db, Now: s.Now, Warn: s.Warn,
	}
	w.Poller = &Poller{core: s, db: db, feeds: feeds, articles: w.Articles, grouper: w.Grouper, courier: w.Courier}
	return w, nil
}

// UseVault sets Vault and Pages, which must agree on what may be written.
func (w *Workspace) UseVault(pages vault.Vault) {
	w.Vault = pages
	w.Pages = sync.OnceValue(func() KnownPages { return ReadPages(pages) })
}
