package skill_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/queue"
	"github.com/rss-ingest/rss-ingest/skill/subscriptions"
	"github.com/rss-ingest/rss-ingest/skill/watch"
)

// stage is a real loopback server that the scheduler uses from inside a fake clock, which starts in 2000.
type stage struct {
	mutex    sync.Mutex
	url      string
	requests map[string]int
	failing  bool
	posted   []string // the day of each digest that the webhook took
}

func newStage(t *testing.T) *stage {
	st := &stage{requests: map[string]int{}}
	st.url = serve(t, &st.mutex, func(w http.ResponseWriter, r *http.Request) {
		switch st.requests[r.URL.Path]++; {
		case st.failing:
			w.WriteHeader(http.StatusBadGateway)
		case r.URL.Path == "/hook":
			var digest struct{ Date string }
			_ = json.NewDecoder(r.Body).Decode(&digest)
			st.posted = append(st.posted, digest.Date)
		case r.URL.Path == "/ttl":
			_, _ = fmt.Fprint(w, rssFeed("<ttl>180</ttl>"))
		default:
			w.Header().Set("Cache-Control", "public, max-age="+r.URL.Query().Get("age"))
			_, _ = fmt.Fprint(w, rssFeed(fmt.Sprintf("<item><guid>%d</guid></item>", st.requests[r.URL.Path])))
		}
	})
	return st
}

// after lets the fake clock run and the scheduler settle, then looks at the stage.
func (st *stage) after(wait time.Duration, look func()) {
	time.Sleep(wait)
	synctest.Wait()
	st.mutex.Lock()
	defer st.mutex.Unlock()
	look()
}

func startWatch(t *testing.T, s *skill.Skill) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error)
	go func() { done <- watch.Run(ctx, s, nil) }()
	return func() {
		cancel()
		if err := <-done; err != nil {
			t.Error(err)
		}
	}
}

func expect[T comparable](t *testing.T, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("at %v: got %v, want %v", time.Now(), got, want)
	}
}

func TestWatchPollsOnScheduleAndConsumesNothing(t *testing.T) {
	st := newStage(t)
	synctest.Test(t, func(t *testing.T) {
		feeds := []string{st.url + "/plain?age=60", st.url + "/cached?age=7200", st.url + "/ttl"}
		s := newSkill(t, feeds...)
		s.Settings.Watch.Digest = false
		defer startWatch(t, s)()
		polls := func() []int {
			return []int{st.requests["/plain"], st.requests["/cached"], st.requests["/ttl"], st.requests["/added"]}
		}
		st.after(0, func() { expect(t, polls(), 1, 1, 1, 0) })
		st.after(59*time.Minute, func() { expect(t, polls(), 1, 1, 1, 0) })
		st.after(301*time.Minute, func() { expect(t, polls(), 7, 4, 3, 0) })

		subscribe(t, s, feeds[0], st.url+"/added")
		st.after(time.Minute, func() { expect(t, polls(), 7, 4, 3, 1); st.failing = true })
		st.after(2*time.Hour, func() { st.failing = false })
		st.after(time.Hour, func() { expect(t, polls(), 10, 4, 3, 4) })
		items, _ := fetchItems(t, s, queue.Request{Polling: skill.Polling{NoFetch: true}}, 0)
		expect(t, []int{len(items)}, 8+4+2)
		if status, _ := subscriptions.Status(t.Context(), s); status.LastDigest != nil {
			t.Error("a digest was made")
		}
	})
}

func digestOnly(t *testing.T, st *stage, at string) *skill.Skill {
	s := newSkill(t, st.url+"/feed")
	s.Settings.Timezone = "America/New_York"
	s.Settings.Watch.DigestTime = at
	s.Settings.Watch.Poll = false
	s.Settings.Deliver.Webhook = st.url + "/hook"
	return s
}

func TestOneDigestADayAcrossDaylightSavingAndRestarts(t *testing.T) {
	for at, days := range map[string][]string{
		"02:30": {"2000-04-01", "2000-04-02", "2000-04-03"}, // on the second day, that time does not exist
		"01:30": {"2000-10-28", "2000-10-29", "2000-10-30"}, // and here it comes twice
	} {
		st := newStage(t)
		synctest.Test(t, func(t *testing.T) {
			s := digestOnly(t, st, at)
			zone := s.Settings.Location()
			start, _ := time.ParseInLocation(time.DateOnly, days[0], zone)
			time.Sleep(time.Until(start))
			stop := startWatch(t, s)
			st.after(89*time.Minute, func() { expect(t, st.posted) })
			for range 10 {
				stop()
				stop = startWatch(t, s)
				st.after(6*time.Hour, func() {})
			}
			stop()
			expect(t, st.posted, days...)
			expect(t, []int{st.requests["/feed"]}, 3)
		})
	}
}

func TestTheDigestCatchesUpAfterSleepAndItsDeliveryIsRetried(t *testing.T) {
	st := newStage(t)
	synctest.Test(t, func(t *testing.T) {
		s := digestOnly(t, st, "20:00")
		var hoursSlept, warnings atomic.Int64
		s.Now = func() time.Time { return time.Now().Add(time.Duration(hoursSlept.Load()) * time.Hour) } // 19:00 in New York
		s.Warn = func(string) { warnings.Add(1) }
		defer startWatch(t, s)()
		st.after(time.Minute, func() { hoursSlept.Store(27); st.failing = true })
		st.after(30*time.Minute, func() { expect(t, st.posted); st.failing = false })
		expect(t, []int64{warnings.Load()}, 2) // the feed and the webhook, each once
		st.after(30*time.Minute, func() { expect(t, st.posted, "2000-01-01") })
		if _, err := os.Stat(filepath.Join(s.Dir, "digests", "2000-01-01.md")); err != nil {
			t.Error(err)
		}
	})
}
