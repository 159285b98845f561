// Package digest makes the owner's briefing, keeps the record of the daily ones, and delivers them.
package digest

import (
	"context"
	"slices"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/config"
	"github.com/rss-ingest/rss-ingest/internal/model/summary"
	document "github.com/rss-ingest/rss-ingest/internal/output/digest"
	"github.com/rss-ingest/rss-ingest/internal/source/poll"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/grouping"
	"github.com/rss-ingest/rss-ingest/skill/recall"
	"github.com/rss-ingest/rss-ingest/skill/triage"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/vault"
)

// Request asks for a briefing. Its layout comes from the settings.
//
// With neither Since nor Feeds it is the daily digest, which is saved, and whose
// items no other day's digest has. With either it is a one-off, and marks nothing.
type Request struct {
	NoFetch  bool
	Since    string   // a review of this window
	Feeds    []string // only these feeds or folders
	Out      string   // a file to write instead of digests/DAY.md
	HTML     bool     // the format of Out
	Deadline config.Seconds
	Deliver  bool // the daily digest, unless it goes to Out
}

// editor makes a digest.
type editor struct {
	calendar
	settings config.Settings
	db       *state.DB
	feeds    *skill.Feeds
	poller   *skill.Poller
	grouper  grouping.Grouper
	ranker   *triage.Ranker
	vault    vault.Vault
	pages    func() skill.KnownPages
	warn     skill.Warner

	summarizer func(timeout time.Duration) *summary.Model
	keepIndex  func(context.Context)
}

func newEditor(w *skill.Workspace) *editor {
	return &editor{
		calendar: newCalendar(w), settings: w.Settings, db: w.DB, feeds: w.Feeds, poller: w.Poller,
		grouper: w.Grouper, ranker: triage.NewRanker(w), vault: w.Vault, pages: w.Pages, warn: w.Warn,
		summarizer: w.Core.Summarizer,
		keepIndex:  func(ctx context.Context) { recall.KeepIndex(ctx, w) },
	}
}

// Run polls, and returns a briefing. It leaves the agent's queue alone.
func Run(ctx context.Context, s *skill.Skill, request Request) (*document.Digest, error) {
	// A file that will be refused is refused before anything is polled or paid for.
	if err := request.checkOut(); err != nil {
		return nil, err
	}
	request.Deliver = request.Deliver && request.Out == "" && request.Since == "" && len(request.Feeds) == 0
	ctx, cancel := skill.WithDeadline(ctx, request.Deadline)
	defer cancel()
	return skill.InWorkspace(ctx, s, func(w *skill.Workspace) (*document.Digest, error) {
		briefing, err := newEditor(w).digest(ctx, request)
		if err == nil && request.Deliver {
			w.Courier.Eager = true
			err = DeliverDue(ctx, w)
		}
		return briefing, err
	})
}

func (e *editor) digest(ctx context.Context, request Request) (*document.Digest, error) {
	e.feeds.WarnOfProblems()
	if len(e.feeds.List.Feeds) == 0 && len(e.feeds.Cursors.Feeds) == 0 {
		return nil, e.feeds.NoneToPoll()
	}
	selection, err := e.feeds.Select(request.Feeds)
	if err != nil {
		return nil, err
	}
	switch {
	case request.Since != "":
		return e.review(ctx, request, selection)
	case len(request.Feeds) > 0:
		return e.narrowed(ctx, request, selection)
	}
	return e.daily(ctx, request)
}

// review covers what was published in a window, whether or not it was ever news.
func (e *editor) review(ctx context.Context, request Request, feeds skill.Selection) (*document.Digest, error) {
	window, err := skill.TypedWindow{Since: request.Since}.At(e.now())
	if err != nil {
		return nil, err
	}
	window.Feeds = feeds.IDs
	outcomes, err := e.poller.ArchiveWindow(ctx, feeds, &window, skill.Polling{NoFetch: request.NoFetch})
	if err != nil {
		return nil, err
	}
	items, err := e.db.Items.In(window, state.Place{}, -1)
	if err != nil {
		return nil, err
	}
	items = slices.DeleteFunc(items, func(item *state.Item) bool { return item.Status == state.StatusFiltered })
	plan := &plan{
		items:      items,
		period:     period{recordedSince: window.Start, isReview: true},
		isNarrowed: len(window.Feeds) > 0,
	}
	if !window.Start.IsZero() {
		plan.period.firstDay = e.dayOf(window.Start)
	}
	// Backlog was never compared, so its copies are found now.
	if err := e.grouper.FindCopies(plan.weighed(), 0); err != nil {
		return nil, err
	}
	briefing, err := e.compose(ctx, plan, e.reportFailures(outcomes))
	if err != nil {
		return nil, err
	}
	if len(request.Feeds) == 0 {
		e.fileInVault(ctx, briefing)
	}
	return briefing, e.handOut(briefing, request)
}

// narrowed covers what some feeds have brought since the previous day's digest.
func (e *editor) narrowed(ctx context.Context, request Request, feeds skill.Selection) (*document.Digest, error) {
	problems, err := e.poll(ctx, request, feeds)
	if err != nil {
		return nil, err
	}
	log, err := e.db.Digests.Log()
	if err != nil {
		return nil, err
	}
	today, items, err := e.upToNow(log.Begin(e.today(), e.now()))
	if err != nil {
		return nil, err
	}
	items = slices.DeleteFunc(items, func(item *state.Item) bool { return !feeds.Includes(item.Feed) })
	plan := e.planDay(items, log, &today)
	plan.isNarrowed = true
	briefing, err := e.compose(ctx, plan, problems)
	if err != nil {
		return nil, err
	}
	return briefing, e.handOut(briefing, request)
}

// poll returns the feeds that fail. Without a poll, those are the ones that failed last time.
func (e *editor) poll(ctx context.Context, request Request, feeds skill.Selection) ([]skill.Problem, error) {
	sources := e.feeds.Pollable(feeds)
	if !request.NoFetch {
		outcomes, err := e.poller.Poll(ctx, sources, false)
		if err != nil {
			return nil, err
		}
		return e.reportFailures(outcomes), nil
	}
	var problems []skill.Problem
	for _, source := range sources {
		if failure := source.Cursor.Failure; failure != nil {
			problems = append(problems, skill.Problem{Feed: source.Heading(), FeedID: source.ID, Error: failure.Cause})
		}
	}
	return problems, nil
}

// reportFailures warns of every problem, and returns only those of the feeds that could not be read.
func (e *editor) reportFailures(outcomes []*poll.Outcome) []skill.Problem {
	wasRead := map[string]bool{}
	for _, outcome := range outcomes {
		wasRead[outcome.ID] = outcome.Err == nil
	}
	problems := skill.ReportProblems(outcomes, e.warn)
	return slices.DeleteFunc(problems, func(problem skill.Problem) bool { return wasRead[problem.FeedID] })
}
