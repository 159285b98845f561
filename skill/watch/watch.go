// Package watch polls, ingests and makes the daily digest on a schedule.
package watch

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/config"
	"github.com/rss-ingest/rss-ingest/internal/source/poll"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/digest"
	"github.com/rss-ingest/rss-ingest/skill/ingest"
)

// The scheduler looks at the wall clock this often, instead of sleeping until
// the next job. Sleep, a changed clock and daylight saving then need no special care.
const watchTick = time.Minute

// scheduler is what Run remembers from one tick to the next.
type scheduler struct {
	polled map[string]pollTimes // by feed id
	// digestRetry spaces out the attempts at a digest that keeps failing, as each one polls.
	digestRetry time.Time
	// hasPolled is set by a poll, and cleared by the ingest that follows it.
	hasPolled bool
	onIngest  func(ingest.Result) error
}

type pollTimes struct{ last, next time.Time }

// Run polls and makes the daily digest until ctx ends. It queues items, and consumes
// them only by ingesting, if that is on. Jobs run one after another, so none overlaps itself.
// onIngest may be nil. It is given the result of each ingest that judged something.
func Run(ctx context.Context, s *skill.Skill, onIngest func(ingest.Result) error) error {
	if !s.Settings.Watch.Poll && !s.Settings.Watch.Digest {
		return skill.Usagef("polling and the digest are both off, so there is nothing to do")
	}
	if s.Settings.Watch.Ingest && !s.Settings.Watch.Poll {
		return skill.Usagef("an ingest follows each poll, so it cannot go with polling off")
	}
	warnings := &newWarnings{warn: s.Warn, current: map[string]bool{}}
	unattended := *s
	unattended.Warn = func(warning string) {
		// What fails because we were asked to stop is no news.
		if ctx.Err() == nil {
			warnings.add(warning)
		}
	}
	unattended.Progress = nil

	schedule := &scheduler{polled: map[string]pollTimes{}, onIngest: onIngest}
	var jobs []func(context.Context, *skill.Workspace) error
	if s.Settings.Watch.Poll {
		jobs = append(jobs, schedule.pollDue, catchUp, schedule.ingestDue)
	}
	jobs = append(jobs, schedule.digestDue, digest.DeliverDue)
	ticker := time.NewTicker(watchTick)
	defer ticker.Stop()
	for {
		for _, job := range jobs {
			run := func(w *skill.Workspace) (any, error) { return nil, job(ctx, w) }
			_, err := skill.InWorkspace(ctx, &unattended, run)
			if err != nil {
				unattended.Warn(err.Error())
			}
		}
		warnings.endCycle()
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		}
	}
}

// wallClock drops the monotonic reading, which stands still while the machine sleeps.
func wallClock(w *skill.Workspace) time.Time { return w.Now().Round(0) }

func (s *scheduler) pollDue(ctx context.Context, w *skill.Workspace) error {
	w.Feeds.WarnOfProblems()
	now := wallClock(w)
	due := slices.DeleteFunc(w.Feeds.Pollable(skill.Selection{}), func(source *poll.FeedSource) bool {
		times := s.polled[source.ID]
		return !now.Before(times.last) && now.Add(watchTick/2).Before(times.next)
	})
	if len(due) == 0 {
		return nil
	}
	// These are set first, so that a poll that fails as a whole is not repeated on every tick.
	interval := time.Duration(w.Settings.Watch.Interval)
	for _, source := range due {
		s.polled[source.ID] = pollTimes{last: now, next: now.Add(interval)}
	}

	outcomes, err := w.Poller.Poll(ctx, due, false)
	if err != nil {
		return err
	}
	skill.ReportProblems(outcomes, w.Warn)
	s.hasPolled = true
	for _, outcome := range outcomes {
		asked := max(outcome.Reply.MaxAge, w.Feeds.Cursors.Of(outcome.ID).TTL)
		next := now.Add(max(interval, min(asked, config.Day)))
		// A feed that missed its turn is tried as soon as its server allows.
		if outcome.Turn == poll.Missed {
			next = poll.HeldUntil(outcome.FeedSource, w.Feeds.Cursors.Holds, now)
		}
		s.polled[outcome.ID] = pollTimes{last: now, next: next}
	}
	return nil
}

// catchUp sends the alerts, and fetches the articles, that a poll had to leave waiting.
func catchUp(ctx context.Context, w *skill.Workspace) error {
	w.Poller.SendAlerts(ctx)
	return w.Articles.Collect(ctx, w.Feeds.Pollable(skill.Selection{}), skill.SchedulerEffort)
}

// ingestDue runs once after each poll, so a model that fails is not asked again on every tick.
func (s *scheduler) ingestDue(ctx context.Context, w *skill.Workspace) error {
	if !w.Settings.Watch.Ingest || !s.hasPolled {
		return nil
	}
	s.hasPolled = false
	var request ingest.Request
	request.Fetch.NoFetch = true
	ingested, err := ingest.RunIn(ctx, w, request)
	if err != nil {
		return err
	}
	if s.onIngest == nil || ingested.Recorded+ingested.Skipped == 0 {
		return nil
	}
	return s.onIngest(ingested)
}

// digestDue makes the digest when it is past the time and this date has none.
func (s *scheduler) digestDue(ctx context.Context, w *skill.Workspace) error {
	minute, _ := w.Settings.Watch.DigestMinute()
	now := wallClock(w).In(w.Settings.Location())
	if !w.Settings.Watch.Digest || now.Hour()*60+now.Minute() < minute || now.Before(s.digestRetry) {
		return nil
	}
	if len(w.Feeds.List.Feeds) == 0 {
		return nil
	}
	// With polling on, the feeds are as fresh as their intervals allow. With it off, this is the day's one poll.
	err := digest.MakeIfMissing(ctx, w, w.Settings.Watch.Poll)
	if err != nil {
		s.digestRetry = now.Add(config.MinInterval)
	}
	return err
}

// newWarnings passes on a warning unless the cycle before had it too, so that a lasting fault does not fill the log.
type newWarnings struct {
	warn              func(string)
	mutex             sync.Mutex
	previous, current map[string]bool
}

func (n *newWarnings) add(warning string) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	if !n.previous[warning] && !n.current[warning] {
		n.warn(warning)
	}
	n.current[warning] = true
}

func (n *newWarnings) endCycle() {
	n.previous = maps.Clone(n.current)
	clear(n.current)
}
