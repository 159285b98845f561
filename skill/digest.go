package skill

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/config"
	"github.com/rss-ingest/rss-ingest/internal/digest"
	"github.com/rss-ingest/rss-ingest/internal/files"
	"github.com/rss-ingest/rss-ingest/state"
)

// DigestRequest asks for the day's briefing. Its layout comes from the settings.
type DigestRequest struct {
	NoFetch  bool
	Since    string // makes a one-off digest of that window
	Out      string // a file to write instead of digests/DAY.md
	Deadline config.Seconds
	Deliver  bool
}

// Digest polls, writes the day's briefing, delivers it if asked to, and returns it. It leaves the agent's queue alone.
func (s *Skill) Digest(ctx context.Context, request DigestRequest) (*digest.Digest, error) {
	if err := s.Settings.Check(); err != nil {
		return nil, Usagef("%w", err)
	}
	// These two make a copy for the caller.
	request.Deliver = request.Deliver && request.Since == "" && request.Out == ""
	ctx, cancel := withDeadline(ctx, request.Deadline)
	defer cancel()
	return inWorkspace(ctx, s, func(w *workspace) (*digest.Digest, error) {
		w.warnOfFeedList()
		if len(w.list.Feeds) == 0 && len(w.cursors.Feeds) == 0 {
			return nil, w.errNoFeeds()
		}
		if request.Since != "" {
			return w.windowDigest(ctx, request)
		}
		briefing, err := w.dailyDigest(ctx, request)
		if err != nil || !request.Deliver {
			return briefing, err
		}
		return briefing, w.deliverDue(ctx)
	})
}

func (s *Skill) today() string { return s.Now().In(s.Settings.Location()).Format(time.DateOnly) }

func (w *workspace) windowDigest(ctx context.Context, request DigestRequest) (*digest.Digest, error) {
	window, err := Window{Since: request.Since}.at(w.Now())
	if err != nil {
		return nil, err
	}
	polling, cancel := withDeadline(ctx, w.Settings.Deadline)
	defer cancel()
	outcomes, err := w.archiveWindow(polling, feedSelection{}, &window, FetchRequest{NoFetch: request.NoFetch})
	if err != nil {
		return nil, err
	}
	items, err := w.db.ItemsIn(window, state.Place{}, -1)
	if err != nil {
		return nil, err
	}
	items = slices.DeleteFunc(items, func(item *state.Item) bool { return item.Status == state.StatusFiltered })
	plan, err := w.planWindow(items)
	if err != nil {
		return nil, err
	}
	briefing, err := w.compose(ctx, plan, w.choose(plan, nil), w.report(outcomes))
	if err == nil && request.Out != "" {
		err = w.writeDigest(briefing, request.Out)
	}
	return briefing, err
}

func (w *workspace) dailyDigest(ctx context.Context, request DigestRequest) (*digest.Digest, error) {
	problems := w.lastProblems()
	if !request.NoFetch {
		polling, cancel := withDeadline(ctx, w.Settings.Deadline)
		defer cancel()
		outcomes, err := w.poll(polling, w.pollable(feedSelection{}), false)
		if err != nil {
			return nil, err
		}
		problems = w.report(outcomes)
	}

	log, unlock, err := w.db.LockDigests(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	today, plan, err := w.claimArrivals(log, request)
	if err != nil {
		return nil, err
	}
	chosen := w.choose(plan.entries, today.Shown)
	for _, next := range chosen {
		if slices.Contains(today.Shown, next.item.ID) {
			continue
		}
		today.Shown = append(today.Shown, next.item.ID)
		if origin := plan.origins[next.item.ID]; origin != "" && next.repeatOf == nil {
			today.Told = append(today.Told, origin)
		}
	}

	briefing, err := w.compose(ctx, plan.entries, chosen, problems)
	if err != nil {
		return nil, err
	}
	if request.Out == "" && len(chosen) < min(len(today.Shown), len(plan.entries)) {
		briefing.File = today.File // a shorter view must not replace the day's digest
		return briefing, nil
	}
	// The file comes before the log: a crash between them repeats items, where the other order would lose them.
	if err := w.writeDigest(briefing, cmp.Or(request.Out, w.digestPath(today.Day))); err != nil {
		return nil, err
	}
	today.File = briefing.File
	today.Due = today.Due || request.Deliver
	today.Done = today.Done || today.Due && !w.delivers()
	return briefing, w.saveDigestLog(ctx, log)
}

func (w *workspace) saveDigestLog(ctx context.Context, log *state.DigestLog) error {
	return w.db.Write(context.WithoutCancel(ctx), func(tx *state.Tx) error { return tx.SaveDigestLog(log) })
}

func (s *Skill) digestPath(day string) string { return s.store().Path("digests", day+".md") }

// lastProblems are the feeds that failed when they were last polled.
func (w *workspace) lastProblems() []Problem {
	var problems []Problem
	for _, source := range w.pollable(feedSelection{}) {
		if failure := source.Cursor.Failure; failure != nil {
			problems = append(problems, Problem{Feed: source.Heading(), FeedID: source.ID, Error: failure.Cause})
		}
	}
	return problems
}

func (s *Skill) writeDigest(briefing *digest.Digest, path string) (err error) {
	briefing.File, err = filepath.Abs(path)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return files.Replace(path, []byte(briefing.Markdown(s.Settings.Digest.Lang)), files.Private)
}
