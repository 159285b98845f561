// Package digest makes the owner's briefing, keeps the record of the daily ones, and delivers them.
package digest

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/config"
	document "github.com/rss-ingest/rss-ingest/internal/output/digest"
	"github.com/rss-ingest/rss-ingest/internal/source/poll"
	"github.com/rss-ingest/rss-ingest/skill"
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

// editor makes and delivers one digest.
type editor struct {
	*skill.Workspace
	catalog func() (*vault.Catalog, error) // read once, and only if needed
}

func newEditor(w *skill.Workspace) *editor {
	return &editor{Workspace: w, catalog: sync.OnceValues(w.Vault.Catalog)}
}

// Run polls, and returns a briefing. It leaves the agent's queue alone.
func Run(ctx context.Context, s *skill.Skill, request Request) (*document.Digest, error) {
	// A file that will be refused is refused before anything is polled or paid for.
	if err := request.checkOut(); err != nil {
		return nil, err
	}
	request.Deliver = request.Deliver && request.Out == ""
	ctx, cancel := skill.WithDeadline(ctx, request.Deadline)
	defer cancel()
	return skill.InWorkspace(ctx, s, func(w *skill.Workspace) (*document.Digest, error) {
		return newEditor(w).digest(ctx, request)
	})
}

func (e *editor) digest(ctx context.Context, request Request) (*document.Digest, error) {
	e.Feeds.WarnOfProblems()
	if len(e.Feeds.List.Feeds) == 0 && len(e.Feeds.Cursors.Feeds) == 0 {
		return nil, e.Feeds.NoneToPoll()
	}
	selection, err := e.Feeds.Select(request.Feeds)
	if err != nil {
		return nil, err
	}
	switch {
	case request.Since != "":
		return e.review(ctx, request, selection)
	case len(request.Feeds) > 0:
		return e.narrowed(ctx, request, selection)
	}
	briefing, err := e.daily(ctx, request)
	if err == nil && request.Deliver {
		err = e.deliverDue(ctx, e.eagerCourier())
	}
	return briefing, err
}

// dayOf returns the date of the digest that is made at a moment.
func (e *editor) dayOf(moment time.Time) string {
	return moment.In(e.Settings.Location()).Format(time.DateOnly)
}

func (e *editor) today() string { return e.dayOf(e.Now()) }

// review covers what was published in a window, whether or not it was ever news.
func (e *editor) review(ctx context.Context, request Request, feeds skill.Selection) (*document.Digest, error) {
	window, err := skill.Window{Since: request.Since}.At(e.Now())
	if err != nil {
		return nil, err
	}
	window.Feeds = feeds.IDs
	polling, cancel := skill.WithDeadline(ctx, e.Settings.Deadline)
	defer cancel()
	outcomes, err := e.Poller.ArchiveWindow(polling, feeds, &window, skill.Polling{NoFetch: request.NoFetch})
	if err != nil {
		return nil, err
	}
	items, err := e.DB.Items.In(window, state.Place{}, -1)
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
	if err := e.Poller.FindCopies(plan.weighed(), 0); err != nil {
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
	log, err := e.DB.Digests.Log()
	if err != nil {
		return nil, err
	}
	today, items, err := e.upToNow(log.Begin(e.today(), e.Now()))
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
	sources := e.Feeds.Pollable(feeds)
	if !request.NoFetch {
		polling, cancel := skill.WithDeadline(ctx, e.Settings.Deadline)
		defer cancel()
		outcomes, err := e.Poller.Poll(polling, sources, false)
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
	problems := skill.ReportProblems(outcomes, e.Warn)
	return slices.DeleteFunc(problems, func(problem skill.Problem) bool { return wasRead[problem.FeedID] })
}
