// Package skill is the core that the command line, the MCP server and the
// scheduler share. Each exported method of Skill is one operation. It returns
// a value, which package render prints, so one operation can build on another.
//
// An item flows forward only: poll, store, group, rank, page, print, acknowledge.
// Polling never consumes, and only handing items to the agent drains the queue.
package skill

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/config"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/source/poll"
	"github.com/rss-ingest/rss-ingest/internal/source/secret"
	"github.com/rss-ingest/rss-ingest/internal/source/web"
	"github.com/rss-ingest/rss-ingest/state"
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
	Warn     func(string)
	// Progress may be nil. It is told how far a step has come, and that it is over by done reaching total.
	Progress func(step string, done, total int)
	// OnIngest may be nil. It is given the result of each scheduled ingest that judged something.
	OnIngest func(Ingested) error
}

func (s *Skill) store() *state.Store {
	// The first release stored no headers, so config.yaml alone decides what its items must lose.
	secrets := func(subscription state.Subscription) secret.Set {
		settings := perFeed{entries: s.perFeedEntries()}
		return settings.newSource(subscription, state.Cursor{}).Secrets
	}
	return &state.Store{Dir: s.Dir, Warn: s.Warn, Secrets: secrets}
}

func (s *Skill) vault() vault.Vault {
	return vault.Vault{
		Dir:         s.Settings.Vault,
		AgentFolder: filepath.ToSlash(s.Settings.VaultAgentFolder),
		Writable:    s.Settings.VaultWritable,
		StateDir:    s.Dir,
		Warn:        s.Warn,
		Now:         s.Now,
	}
}

func (s *Skill) showProgress(step string, done, total int) {
	if s.Progress != nil {
		s.Progress(step, done, total)
	}
}

func (s *Skill) warnf(format string, args ...any) { s.Warn(fmt.Sprintf(format, args...)) }

// maxWarnings keeps a bad day from filling the agent's context.
const maxWarnings = 5

// warnOfSome gives the first few warnings, and counts the rest as so many of noun.
func (s *Skill) warnOfSome(warnings []string, noun string) {
	for _, warning := range warnings[:min(len(warnings), maxWarnings)] {
		s.Warn(warning)
	}
	if rest := len(warnings) - maxWarnings; rest > 0 {
		s.warnf("and %s like these", prose.Count(rest, noun))
	}
}

func (s *Skill) webOptions() web.Options {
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
	}
}

// ownEndpoints is the client for addresses that the user configured: the model and delivery targets.
func (s *Skill) ownEndpoints() *http.Client {
	return &http.Client{Transport: &http.Transport{
		Proxy:               s.Proxy,
		ForceAttemptHTTP2:   true,
		MaxIdleConnsPerHost: 8,
		IdleConnTimeout:     30 * time.Second,
	}}
}

// closingTime is the most of a deadline that is kept for saving and printing.
const closingTime = 2 * time.Second

// withDeadline returns a context that ends after deadline, or never if that is 0.
func withDeadline(ctx context.Context, deadline config.Seconds) (context.Context, context.CancelFunc) {
	if deadline == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeoutCause(ctx, time.Duration(deadline), poll.ErrDeadline)
}

// networkTime returns a context that ends a little before ctx does, which leaves time to save and print.
func networkTime(ctx context.Context) (context.Context, context.CancelFunc) {
	end, limited := ctx.Deadline()
	if !limited {
		return context.WithCancel(ctx)
	}
	closing := min(time.Until(end)/10, closingTime)
	return context.WithDeadlineCause(ctx, end.Add(-closing), poll.ErrDeadline)
}
