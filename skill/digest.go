package skill

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/digest"
	"github.com/rss-ingest/rss-ingest/state"
)

// DigestRequest asks for the day's briefing. Its layout comes from the settings.
type DigestRequest struct {
	NoFetch  bool
	Since    string // makes a one-off digest of that window
	Out      string // a file to write instead of digests/DAY.md
	Model    string
	Deadline Seconds
	Deliver  bool
}

// Digest polls, writes the day's briefing and prints it. It leaves the agent's queue alone.
func (s *Skill) Digest(ctx context.Context, request DigestRequest, out Output) error {
	if err := s.Settings.Check(); err != nil {
		return err
	}
	network, cancel := networkTime(ctx, request.Deadline)
	defer cancel()
	in, err := s.scope(s.store().Load, nil)
	if err != nil {
		return err
	}
	if len(in.list.Feeds) == 0 && len(in.known.Feeds) == 0 {
		return s.errNoFeeds(in.list)
	}
	if request.Deadline > 0 {
		limited := *s
		limited.Settings.Deadline = min(cmp.Or(s.Settings.Deadline, request.Deadline), request.Deadline)
		s = &limited
	}
	request.Deliver = request.Deliver && request.Since+request.Out == "" // these make a copy for the caller
	makeDigest := s.dailyDigest
	if request.Since != "" {
		makeDigest = s.windowDigest
	}
	briefing, err := makeDigest(ctx, network, in, request)
	if err != nil {
		return err
	}
	if err := s.printDigest(briefing, out); err != nil || !request.Deliver {
		return err
	}
	return s.deliverDue(network)
}

func (s *Skill) today() string {
	zone, _ := s.Settings.location()
	return s.Now().In(zone).Format(time.DateOnly)
}

func (s *Skill) windowDigest(ctx, network context.Context, in scope, request DigestRequest) (*digest.Digest, error) {
	window, err := Window{Since: request.Since}.at(s.Now())
	if err != nil {
		return nil, err
	}
	r, err := s.archiveLive(ctx, in, window, FetchRequest{NoFetch: request.NoFetch})
	if err != nil {
		return nil, err
	}
	plan, err := s.planWindow(in, func(item *state.Item) bool { return item.Status != state.Filtered && window.holds(item.Published) })
	if err != nil {
		return nil, err
	}
	briefing, err := s.compose(network, in, plan, s.choose(plan, nil), s.report(r), request.Model)
	if err == nil && request.Out != "" {
		err = s.writeDigest(briefing, request.Out)
	}
	return briefing, err
}

func (s *Skill) dailyDigest(ctx, network context.Context, in scope, request DigestRequest) (*digest.Digest, error) {
	problems := lastProblems(in)
	if !request.NoFetch {
		r, tx, err := s.poll(ctx, in, in.pollable(), false)
		if err != nil {
			return nil, err
		}
		tx.Close()
		in.known, problems = tx.State, s.report(r)
	}
	log, unlock, err := s.store().LockDigests(network)
	if err != nil {
		return nil, err
	}
	defer unlock()
	entry, plan, err := s.claimArrivals(in, log, request)
	if err != nil {
		return nil, err
	}
	chosen := s.choose(plan, entry.Shown)
	for _, next := range chosen {
		if !slices.Contains(entry.Shown, next.ref.ID) {
			if entry.Shown = append(entry.Shown, next.ref.ID); next.origin != "" && !next.repeat {
				entry.Told = append(entry.Told, next.origin)
			}
		}
	}
	briefing, err := s.compose(network, in, plan, chosen, problems, request.Model)
	if err != nil {
		return nil, err
	}
	if request.Out == "" && len(chosen) < min(len(entry.Shown), len(plan)) {
		briefing.File = entry.File // a shorter view must not replace the day's digest
		return briefing, nil
	}
	// The file comes before the log: a crash between them repeats items, where the other order would lose them.
	if err := s.writeDigest(briefing, cmp.Or(request.Out, s.digestPath(entry.Day))); err != nil {
		return nil, err
	}
	entry.File, entry.Due = briefing.File, entry.Due || request.Deliver
	entry.Done = entry.Done || entry.Due && !s.deliversToAgents()
	return briefing, s.store().SaveDigestLog(log)
}

func (s *Skill) digestPath(day string) string { return s.store().Path("digests", day+".md") }

// lastProblems are the feeds that failed when they were last polled.
func lastProblems(in scope) []Problem {
	var problems []Problem
	for _, entry := range in.pollable() {
		if cursor := in.known.Feeds[entry.ID]; cursor != nil && cursor.Failure != nil {
			problems = append(problems, Problem{nameOf(entry, cursor), entry.ID, cursor.Failure.Cause})
		}
	}
	return problems
}

func (s *Skill) writeDigest(briefing *digest.Digest, path string) (err error) {
	if briefing.File, err = filepath.Abs(path); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return state.ReplaceFile(path, []byte(s.digestText(briefing)))
}
