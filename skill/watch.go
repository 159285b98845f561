package skill

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/rss-ingest/rss-ingest/state"
)

// The scheduler looks at the wall clock this often, instead of sleeping until
// the next job. Sleep, a changed clock and daylight saving then need no special care.
const watchTick = time.Minute

type watcher struct {
	*Skill
	polled map[string]pollTimes
	// digestRetry spaces out the attempts at a digest that keeps failing, as each one polls.
	digestRetry time.Time
}

type pollTimes struct{ last, next time.Time }

// Watch polls and makes the daily digest until ctx ends. It queues items and
// never consumes them. Jobs run one after another, so none overlaps itself.
func (s *Skill) Watch(ctx context.Context) error {
	if !s.Settings.Watch.Poll && !s.Settings.Watch.Digest {
		return Usagef("polling and the digest are both off, so there is nothing to do")
	}
	unattended, warnings := *s, &newWarnings{warn: s.Warn, current: map[string]bool{}}
	unattended.Warn, unattended.Progress = warnings.add, nil
	w := &watcher{Skill: &unattended, polled: map[string]pollTimes{}}
	ticker := time.NewTicker(watchTick)
	defer ticker.Stop()
	for {
		for _, job := range []func(context.Context) error{w.pollDue, w.digestDue, w.deliverDue} {
			if err := job(ctx); err != nil && ctx.Err() == nil {
				w.Warn(err.Error())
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
func (w *watcher) wallClock() time.Time { return w.Now().Round(0) }

func (w *watcher) pollDue(ctx context.Context) error {
	if !w.Settings.Watch.Poll {
		return nil
	}
	list, err := w.feedList()
	if err != nil {
		return err
	}
	now := w.wallClock()
	due := slices.DeleteFunc(scope{list: list}.pollable(), func(entry state.Subscription) bool {
		times := w.polled[entry.ID]
		return !now.Before(times.last) && now.Add(watchTick/2).Before(times.next)
	})
	if len(due) == 0 {
		return nil
	}
	interval := time.Duration(w.Settings.Watch.Interval)
	for _, entry := range due { // set first, so that a poll that fails as a whole is not repeated every tick
		w.polled[entry.ID] = pollTimes{now, now.Add(interval)}
	}
	known, err := w.store().Snapshot()
	if err != nil {
		return err
	}
	r, tx, err := w.poll(ctx, scope{list: list, known: known}, due, false)
	if err != nil {
		return err
	}
	tx.Close()
	w.report(r)
	for _, t := range r.targets {
		wait := max(interval, min(max(t.reply.MaxAge, tx.Cursor(t.ID).TTL), day))
		if !t.started && !t.held {
			wait = 0
		}
		w.polled[t.ID] = pollTimes{now, now.Add(wait)}
	}
	return nil
}

// digestDue makes the digest when it is past the time and this date has none.
func (w *watcher) digestDue(ctx context.Context) error {
	zone, _ := w.Settings.location()
	minute, _ := w.Settings.digestMinute()
	now := w.wallClock().In(zone)
	if !w.Settings.Watch.Digest || now.Hour()*60+now.Minute() < minute || now.Before(w.digestRetry) {
		return nil
	}
	log, err := w.store().DigestLog()
	if err != nil {
		return err
	}
	if entry := log.Find(w.today()); entry != nil && entry.Due {
		return nil
	}
	w.digestRetry = now.Add(minInterval)
	in, err := w.scope(w.store().Load, nil)
	if err != nil || len(in.list.Feeds) == 0 {
		return err
	}
	// With polling on, the feeds are as fresh as their intervals allow; with it off, this is the day's one poll.
	_, err = w.dailyDigest(ctx, ctx, in, DigestRequest{NoFetch: w.Settings.Watch.Poll, Deliver: true})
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
