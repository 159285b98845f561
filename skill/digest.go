package skill

import (
	"context"
	"slices"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/config"
	"github.com/rss-ingest/rss-ingest/internal/output/digest"
	"github.com/rss-ingest/rss-ingest/internal/source/poll"
	"github.com/rss-ingest/rss-ingest/state"
)

// DigestRequest asks for a briefing. Its layout comes from the settings.
//
// With neither Since nor Feeds it is the daily digest, which is saved, and whose
// items no other day's digest has. With either it is a one-off, and marks nothing.
type DigestRequest struct {
	NoFetch  bool
	Since    string   // a review of this window
	Feeds    []string // only these feeds or folders
	Out      string   // a file to write instead of digests/DAY.md
	HTML     bool     // the format of Out
	Deadline config.Seconds
	Deliver  bool // the daily digest, unless it goes to Out
}

// Digest polls, and returns a briefing. It leaves the agent's queue alone.
func (s *Skill) Digest(ctx context.Context, request DigestRequest) (*digest.Digest, error) {
	err := s.Settings.Check()
	if err != nil {
		return nil, Usagef("%w", err)
	}
	// A file that will be refused is refused before anything is polled or paid for.
	err = request.checkOut()
	if err != nil {
		return nil, err
	}
	request.Deliver = request.Deliver && request.Out == ""
	ctx, cancel := withDeadline(ctx, request.Deadline)
	defer cancel()
	return inWorkspace(ctx, s, func(w *workspace) (*digest.Digest, error) { return w.digest(ctx, request) })
}

func (w *workspace) digest(ctx context.Context, request DigestRequest) (*digest.Digest, error) {
	w.warnOfFeedList()
	if len(w.list.Feeds) == 0 && len(w.cursors.Feeds) == 0 {
		return nil, w.errNoFeeds()
	}
	selection, err := w.selectFeeds(request.Feeds)
	if err != nil {
		return nil, err
	}
	switch {
	case request.Since != "":
		return w.review(ctx, request, selection)
	case len(request.Feeds) > 0:
		return w.narrowedDigest(ctx, request, selection)
	}
	briefing, err := w.dailyDigest(ctx, request)
	if err != nil || !request.Deliver {
		return briefing, err
	}
	return briefing, w.deliverDue(ctx)
}

func (s *Skill) today() string { return s.dayOf(s.Now()) }

func (s *Skill) dayOf(moment time.Time) string {
	return moment.In(s.Settings.Location()).Format(time.DateOnly)
}

// review covers what was published in a window, whether or not it was ever news.
func (w *workspace) review(ctx context.Context, request DigestRequest, feeds feedSelection) (*digest.Digest, error) {
	window, err := Window{Since: request.Since}.at(w.Now())
	if err != nil {
		return nil, err
	}
	window.Feeds = feeds.ids
	polling, cancel := withDeadline(ctx, w.Settings.Deadline)
	defer cancel()
	outcomes, err := w.archiveWindow(polling, feeds, &window, FetchRequest{NoFetch: request.NoFetch})
	if err != nil {
		return nil, err
	}
	plan, err := w.planReview(window)
	if err != nil {
		return nil, err
	}
	briefing, err := w.compose(ctx, plan, w.reportFailures(outcomes))
	if err != nil {
		return nil, err
	}
	if !window.Start.IsZero() {
		briefing.Since = w.dayOf(window.Start)
	}
	if len(request.Feeds) == 0 {
		w.fileInVault(ctx, briefing)
	}
	return briefing, w.writeOut(briefing, request)
}

// narrowedDigest covers what some feeds have brought since the previous day's digest.
func (w *workspace) narrowedDigest(
	ctx context.Context, request DigestRequest, feeds feedSelection,
) (*digest.Digest, error) {
	problems, err := w.pollForDigest(ctx, request, feeds)
	if err != nil {
		return nil, err
	}
	log, err := w.db.DigestLog()
	if err != nil {
		return nil, err
	}
	today, err := w.extended(log.Begin(w.today(), w.Now()))
	if err != nil {
		return nil, err
	}
	plan, err := w.planDay(log, today, feeds)
	if err != nil {
		return nil, err
	}
	briefing, err := w.compose(ctx, plan, problems)
	if err != nil {
		return nil, err
	}
	return briefing, w.writeOut(briefing, request)
}

func (w *workspace) dailyDigest(ctx context.Context, request DigestRequest) (*digest.Digest, error) {
	problems, err := w.pollForDigest(ctx, request, feedSelection{})
	if err != nil {
		return nil, err
	}
	log, unlock, err := w.db.LockDigests(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	today := log.Begin(w.today(), w.Now())
	plan, err := w.claimArrivals(log, today, request)
	if err != nil {
		return nil, err
	}
	briefing, err := w.compose(ctx, plan, problems)
	if err != nil {
		return nil, err
	}
	if plan.isShorter && request.Out == "" {
		briefing.File = today.File // a shorter view must not replace the day's digest
		return briefing, nil
	}

	// The file comes before the log: a crash between them repeats items, where the other order would lose them.
	if request.Out == "" {
		err = writeDigest(briefing, w.digestPath(today.Day), briefing.Markdown(w.Settings.Digest.Lang))
	} else {
		err = w.writeOut(briefing, request)
	}
	if err != nil {
		return nil, err
	}
	if !plan.isShorter {
		w.fileInVault(ctx, briefing)
	}
	plan.markShown(today)
	today.File = briefing.File
	today.Due = today.Due || request.Deliver
	today.Done = today.Done || today.Due && !w.delivers()
	return briefing, w.saveDigestLog(ctx, log)
}

// pollForDigest returns the feeds that fail. Without a poll, those are the ones that failed last time.
func (w *workspace) pollForDigest(ctx context.Context, request DigestRequest, feeds feedSelection) ([]Problem, error) {
	sources := w.pollable(feeds)
	if !request.NoFetch {
		polling, cancel := withDeadline(ctx, w.Settings.Deadline)
		defer cancel()
		outcomes, err := w.poll(polling, sources, false)
		if err != nil {
			return nil, err
		}
		return w.reportFailures(outcomes), nil
	}
	var problems []Problem
	for _, source := range sources {
		if failure := source.Cursor.Failure; failure != nil {
			problems = append(problems, Problem{Feed: source.Heading(), FeedID: source.ID, Error: failure.Cause})
		}
	}
	return problems, nil
}

// reportFailures warns of every problem, and returns only those of the feeds that could not be read.
func (s *Skill) reportFailures(outcomes []*poll.Outcome) []Problem {
	wasRead := map[string]bool{}
	for _, outcome := range outcomes {
		wasRead[outcome.ID] = outcome.Err == nil
	}
	return slices.DeleteFunc(s.report(outcomes), func(problem Problem) bool { return wasRead[problem.FeedID] })
}

// claimArrivals gives today's digest what has arrived since the one before. A later run
// that day adds newer items only if its readers will see them. Otherwise they wait for tomorrow.
func (w *workspace) claimArrivals(
	log *state.DigestLog, today *state.DigestDay, request DigestRequest,
) (*digestPlan, error) {
	webhookHasSome := today.Posting != "" || slices.Contains(today.Delivered, webhookTarget)
	bypassesDelivery := today.AwaitsDelivery() && request.Out != ""
	if today != log.Latest() || webhookHasSome || bypassesDelivery {
		return w.planDay(log, today, feedSelection{})
	}

	extended, err := w.extended(today)
	if err != nil {
		return nil, err
	}
	plan, err := w.planDay(log, extended, feedSelection{})
	if err != nil {
		return nil, err
	}
	// A digest that is yet to be delivered on schedule takes everything, as a first one does.
	isFirst := len(today.Shown) == 0 || request.Deliver && !today.Due
	if isFirst || extended.To == today.To || len(plan.chosen) == plan.total {
		*today = *extended
		return plan, nil
	}
	return w.planDay(log, today, feedSelection{})
}

// extended returns a copy of a day's digest that reaches up to now.
func (w *workspace) extended(day *state.DigestDay) (*state.DigestDay, error) {
	last, err := w.db.LastPosition()
	extended := *day
	extended.To = last
	extended.Until = w.Now().UTC()
	return &extended, err
}

func (w *workspace) saveDigestLog(ctx context.Context, log *state.DigestLog) error {
	return w.db.Write(context.WithoutCancel(ctx), func(tx *state.Tx) error { return tx.SaveDigestLog(log) })
}
