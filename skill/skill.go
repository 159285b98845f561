// Package skill is the core that the command line, the MCP server and the
// scheduler share. It has the workspace: the feeds, the poller, and what is known of items and pages.
// Each operation is in a package below this one. It returns
// a value, which package render prints, so one operation can build on another.
//
// An item flows forward only: poll, store, group, rank, page, print, acknowledge.
// Polling never consumes, and only handing items to the agent drains the queue.
package skill

import (
	"context"
	"net/http"
	"net/url"
	"path/filepath"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/config"
	"github.com/rss-ingest/rss-ingest/internal/source/web"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/state/lists"
	"github.com/rss-ingest/rss-ingest/state/upgrade"
	"github.com/rss-ingest/rss-ingest/vault"
)

// Skill is a workspace and everything from outside that its operations need.
type Skill struct {
	Settings config.Settings
	Dir      string // holds feeds.txt
	CacheDir string // for model replies
	Version  string
	Models   Models
	Proxy    func(*http.Request) (*url.URL, error)
	Now      func() time.Time
	Warn     Warner
	// Owner knows which sources the owner has subscribed to. It is nil where no agent can have added one.
	Owner web.OwnerCheck
	// Recheck may be nil. It is asked before each operation of a long run, and its error stops that operation.
	Recheck func() error
	// Progress may be nil. It is told how far a step has come, and that it is over by done reaching total.
	Progress func(step string, done, total int)
}

// Store returns the workspace's own files.
func (s *Skill) Store() *state.Store {
	return &state.Store{Folder: lists.Folder{Dir: s.Dir}, Warn: s.Warn, DecodeUnversioned: upgrade.PythonCursors}
}

// Vault returns the owner's pages.
func (s *Skill) Vault() vault.Vault {
	return vault.Vault{
		Dir:         s.Settings.Vault,
		AgentFolder: filepath.ToSlash(s.Settings.VaultAgentFolder),
		Writable:    s.Settings.VaultWritable,
		StateDir:    s.Dir,
		Warn:        s.Warn,
		Now:         s.Now,
	}
}

// MayGoOn returns the error of Recheck, if there is one.
func (s *Skill) MayGoOn() error {
	if s.Recheck == nil {
		return nil
	}
	return s.Recheck()
}

// ShowProgress tells Progress, if there is one, how far a step has come.
func (s *Skill) ShowProgress(step string, done, total int) {
	if s.Progress != nil {
		s.Progress(step, done, total)
	}
}

// WebOptions returns the limits on requests for feeds and pages.
func (s *Skill) WebOptions() web.Options {
	userAgent := s.Settings.UserAgent
	if userAgent == "" {
		userAgent = "Mozilla/5.0 (compatible; rss-ingest/" + s.Version + ")"
	}
	return web.Options{
		UserAgent: userAgent,
		Timeout:   time.Duration(s.Settings.Timeout),
		Retries:   s.Settings.Retries,
		MaxSize:   int64(s.Settings.MaxSize),
		PerHost:   s.Settings.PerHost,
		Proxy:     s.Proxy,
		Owner:     s.Owner,
	}
}

// OwnEndpoints is the client for addresses that the user configured: the model and delivery targets.
func (s *Skill) OwnEndpoints() *http.Client {
	return &http.Client{Transport: &http.Transport{
		Proxy:               s.Proxy,
		ForceAttemptHTTP2:   true,
		MaxIdleConnsPerHost: 8,
		IdleConnTimeout:     30 * time.Second,
	}}
}

// Write runs one transaction, for a step that needs neither the subscriptions nor the cursors.
func (s *Skill) Write(ctx context.Context, work func(*state.Tx) error) error {
	return s.Store().Use(ctx, func(db *state.DB) error { return db.Write(ctx, work) })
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
