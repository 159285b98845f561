// Package skill is the core that the command line, the MCP server and the
// scheduler share: each exported method of Skill is one operation.
//
// An item flows forward only: poll, parse, decide, archive and queue, print,
// dequeue. Polling never consumes, and only printing for the agent drains the queue.
package skill

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/prose"
	"github.com/rss-ingest/rss-ingest/internal/summary"
	"github.com/rss-ingest/rss-ingest/internal/web"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/vault"
)

// Skill is a workspace and everything from outside that its operations need.
type Skill struct {
	Settings Settings
	Dir      string // holds feeds.txt
	CacheDir string // for model replies
	Version  string
	Models   summary.Environment
	Proxy    func(*http.Request) (*url.URL, error)
	Now      func() time.Time
	Warn     func(string)
	Progress func(done, total int) // may be nil
	// Spell writes a call the way this skill's user must make it.
	Spell func(Call) string
}

// Call is an operation with its arguments, which we tell the user to run next.
type Call struct {
	Name string // the command; "" is the fetch
	Args []Arg
}

// Arg is a flag or, when Positional, an argument. Value is a string, []string, int or bool.
type Arg struct {
	Name       string
	Value      any
	Positional bool
}

// With adds a flag, unless its value is empty.
func (c Call) With(name string, value any) Call { return c.add(Arg{Name: name, Value: value}) }

// On adds an argument, unless its value is empty.
func (c Call) On(name string, value any) Call {
	return c.add(Arg{Name: name, Value: value, Positional: true})
}

func (c Call) add(arg Arg) Call {
	list, isList := arg.Value.([]string)
	if isList && len(list) == 0 || !isList && (arg.Value == "" || arg.Value == false || arg.Value == 0) {
		return c
	}
	c.Args = append(c.Args[:len(c.Args):len(c.Args)], arg)
	return c
}

// UsageError is a mistake in how an operation was called.
type UsageError struct{ error }

// Usagef returns a UsageError.
func Usagef(format string, args ...any) error { return UsageError{fmt.Errorf(format, args...)} }

// ErrNotFound is the cause when no subscription has the given URL, name or id.
var ErrNotFound = errors.New("not found")

func (s *Skill) store() *state.Store { return &state.Store{Dir: s.Dir, Warn: s.Warn} }

func (s *Skill) vault() vault.Vault {
	return vault.Vault{Dir: s.Settings.Vault, Writable: s.Settings.VaultWritable}
}

func (s *Skill) warnf(format string, args ...any) { s.Warn(fmt.Sprintf(format, args...)) }

func (s *Skill) webOptions() web.Options {
	return web.Options{
		UserAgent: "Mozilla/5.0 (compatible; rss-ingest/" + s.Version + ")",
		Timeout:   time.Duration(s.Settings.Timeout),
		Retries:   s.Settings.Retries,
		MaxSize:   int64(s.Settings.MaxSize),
		PerHost:   s.Settings.PerHost,
		Proxy:     s.Proxy,
	}
}

// ownEndpoints is the client for addresses that the user configured: the model and delivery targets.
func (s *Skill) ownEndpoints() *http.Client {
	return &http.Client{Transport: &http.Transport{Proxy: s.Proxy, ForceAttemptHTTP2: true, MaxIdleConnsPerHost: 8, IdleConnTimeout: 30 * time.Second}}
}

var errDeadline = errors.New("not finished by the deadline")

// closingTime is the most of a deadline that is kept for saving and printing.
const closingTime = 2 * time.Second

// networkTime ends a little before the deadline.
func networkTime(ctx context.Context, deadline Seconds) (context.Context, context.CancelFunc) {
	if deadline == 0 {
		return context.WithCancel(ctx)
	}
	whole := time.Duration(deadline)
	return context.WithTimeoutCause(ctx, whole-min(whole/10, closingTime), errDeadline)
}

// feedList reads feeds.txt and warns of the lines it cannot use.
func (s *Skill) feedList() (*state.FeedList, error) {
	list, err := s.store().FeedList()
	if err == nil {
		s.warnOfSome(list.Problems, "more line")
	}
	return list, err
}

// maxWarnings keeps a bad day from filling the agent's context.
const maxWarnings = 5

func (s *Skill) warnOfSome(warnings []string, noun string) {
	for _, warning := range warnings[:min(len(warnings), maxWarnings)] {
		s.Warn(warning)
	}
	if rest := len(warnings) - maxWarnings; rest > 0 {
		s.warnf("and %s like these", prose.Count(rest, noun))
	}
}

func (s *Skill) errNoFeeds(list *state.FeedList) error {
	if len(list.Feeds) > 0 {
		return fmt.Errorf("every feed in %s is disabled\nhint: %s", s.store().FeedListPath(), s.Spell(Call{Name: "enable"}.On("id", "FEED")))
	}
	return fmt.Errorf("no feeds configured in %s\nhint: add one with %s", s.store().FeedListPath(), s.Spell(Call{Name: "add"}.On("url", "URL")))
}
