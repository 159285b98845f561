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

// Editor makes digests.
type Editor struct {
	settings   config.Settings
	store      *state.Store
	db         *state.DB
	vault      vault.Vault
	feeds      *skill.Feeds
	poller     *skill.Poller
	ranker     *triage.Ranker
	summarizer func(timeout time.Duration) *summary.Model
	keepIndex  func(context.Context)
	now        func() time.Time
	warn       skill.Warner
}

// NewEditor returns the editor of a workspace.
func NewEditor(w *skill.Workspace) *Editor {
	return &Editor{
		settings: w.Settings, store: w.Store, db: w.DB, vault: w.Vault, feeds: w.Feeds, poller: w.Poller,
		ranker: triage.NewRanker(w), summarizer: w.Core.Summarizer, now: w.Now, warn: w.Warn,
		keepIndex: func(ctx context.Context) { recall.KeepIndex(ctx, w) },
	}
}

// Run polls, and returns a briefing. It leaves the agent's queue alone.
func Run(ctx context.Context, s *skill.Skill, request Request) (*document.Digest, error) {
	err := s.Settings.Check()
	if err != nil {
		return nil, skill.Usagef("%w", err)
	}
	// A file that will be refused is refused before anything is polled or paid for.
	err = request.checkOut()
	if err != nil {
		return nil, err
	}
	request.Deliver = request.Deliver && request.Out == ""
	ctx, cancel := skill.WithDeadline(ctx, request.Deadline)
	defer cancel()
	return skill.InWorkspace(ctx, s, func(w *skill.Workspace) (*document.Digest, error) {
		briefing, err := NewEditor(w).digest(ctx, request)
		if err != nil {
			return briefing, err
		}
		if request.Deliver && request.Since == "" && len(request.Feeds) == 0 {
			courier := skill.NewCourier(w)
			courier.Eager = true
			defer courier.Close()
			err = deliverDue(ctx, w, courier)
		}
		return briefing, err
	})
}

func (e *Editor) digest(ctx context.Context, request Request) (*document.Digest, error) {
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
		return e.narrowedDigest(ctx, request, selection)
	}
	return e.Daily(ctx, request)
}

// DayOf returns the date of the digest that is made at a moment.
func DayOf(moment time.Time, settings config.Settings) string {
	return moment.In(settings.Location()).Format(time.DateOnly)
}

func (e *Editor) today() string { return DayOf(e.now(), e.settings) }

// review covers what was published in a window, whether or not it was ever news.
func (e *Editor) review(ctx context.Context, request Request, feeds skill.Selection) (*document.Digest, error) {
	window, err := skill.Window{Since: request.Since}.At(e.now())
	if err != nil {
		return nil, err
	}
	window.Feeds = feeds.IDs
	polling, cancel := skill.WithDeadline(ctx, e.settings.Deadline)
	defer cancel()
	outcomes, err := e.poller.ArchiveWindow(polling, feeds, &window, skill.FetchRequest{NoFetch: request.NoFetch})
	if err != nil {
		return nil, err
	}
	plan, err := e.planReview(window)
	if err != nil {
		return nil, err
	}
	briefing, err := e.compose(ctx, plan, e.reportFailures(outcomes))
	if err != nil {
		return nil, err
	}
	if !window.Start.IsZero() {
		briefing.Since = DayOf(window.Start, e.settings)
	}
	if len(request.Feeds) == 0 {
		e.fileInVault(ctx, briefing)
	}
	return briefing, e.writeOut(briefing, request)
}

// narrowedDigest covers what some feeds have brought since the previous day's digest.
func (e *Editor) narrowedDigest(
	ctx context.Context, request Request, feeds skill.Selection,
) (*document.Digest, error) {
	problems, err := e.pollForDigest(ctx, request, feeds)
	if err != nil {
		return nil, err
	}
	log, err := e.db.DigestLog()
	if err != nil {
		return nil, err
	}
	today, err := e.extended(log.Begin(e.today(), e.now()))
	if err != nil {
		return nil, err
	}
	plan, err := e.planDay(log, today, feeds)
	if err != nil {
		return nil, err
	}
	briefing, err := e.compose(ctx, plan, problems)
	if err != nil {
		return nil, err
	}
	return briefing, e.writeOut(briefing, request)
}

// Daily makes the day's digest, or extends it.
func (e *Editor) Daily(ctx context.Context, request Request) (*document.Digest, error) {
	problems, err := e.pollForDigest(ctx, request, skill.Selection{})
	if err != nil {
		return nil, err
	}
	log, unlock, err := e.db.LockDigests(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	today := log.Begin(e.today(), e.now())
	plan, err := e.claimArrivals(log, today, request)
	if err != nil {
		return nil, err
	}
	briefing, err := e.compose(ctx, plan, problems)
	if err != nil {
		return nil, err
	}
	if plan.isShorter && request.Out == "" {
		briefing.File = today.File // a shorter view must not replace the day's digest
		return briefing, nil
	}

	// The file comes before the log: a crash between them repeats items, where the other order would lose them.
	if request.Out == "" {
		err = writeDigest(briefing, pathOf(e.store, today.Day), briefing.Markdown(e.settings.Digest.Lang))
	} else {
		err = e.writeOut(briefing, request)
	}
	if err != nil {
		return nil, err
	}
	if !plan.isShorter {
		e.fileInVault(ctx, briefing)
	}
	plan.markShown(today)
	today.File = briefing.File
	today.Due = today.Due || request.Deliver
	today.Done = today.Done || today.Due && !e.settings.Deliver.IsOn()
	return briefing, saveLog(ctx, e.db, log)
}

// pollForDigest returns the feeds that fail. Without a poll, those are the ones that failed last time.
func (e *Editor) pollForDigest(ctx context.Context, request Request, feeds skill.Selection) ([]skill.Problem, error) {
	sources := e.feeds.Pollable(feeds)
	if !request.NoFetch {
		polling, cancel := skill.WithDeadline(ctx, e.settings.Deadline)
		defer cancel()
		outcomes, err := e.poller.Poll(polling, sources, false)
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
func (e *Editor) reportFailures(outcomes []*poll.Outcome) []skill.Problem {
	wasRead := map[string]bool{}
	for _, outcome := range outcomes {
		wasRead[outcome.ID] = outcome.Err == nil
	}
	return slices.DeleteFunc(skill.ReportProblems(outcomes, e.warn), func(problem skill.Problem) bool { return wasRead[problem.FeedID] })
}

// claimArrivals gives today's digest what has arrived since the one before. A later run
// that day adds newer items only if its readers will see them. Otherwise they wait for tomorrow.
func (e *Editor) claimArrivals(
	log *state.DigestLog, today *state.DigestDay, request Request,
) (*digestPlan, error) {
	webhookHasSome := today.Posting != "" || slices.Contains(today.Delivered, webhookTarget)
	bypassesDelivery := today.AwaitsDelivery() && request.Out != ""
	if today != log.Latest() || webhookHasSome || bypassesDelivery {
		return e.planDay(log, today, skill.Selection{})
	}

	extended, err := e.extended(today)
	if err != nil {
		return nil, err
	}
	plan, err := e.planDay(log, extended, skill.Selection{})
	if err != nil {
		return nil, err
	}
	// A digest that is yet to be delivered on schedule takes everything, as a first one does.
	isFirst := len(today.Shown) == 0 || request.Deliver && !today.Due
	if isFirst || extended.To == today.To || len(plan.chosen) == plan.total {
		*today = *extended
		return plan, nil
	}
	return e.planDay(log, today, skill.Selection{})
}

// extended returns a copy of a day's digest that reaches up to now.
func (e *Editor) extended(day *state.DigestDay) (*state.DigestDay, error) {
	last, err := e.db.LastPosition()
	extended := *day
	extended.To = last
	extended.Until = e.now().UTC()
	return &extended, err
}

func saveLog(ctx context.Context, db *state.DB, log *state.DigestLog) error {
	return db.Write(context.WithoutCancel(ctx), func(tx *state.Tx) error { return tx.SaveDigestLog(log) })
}
