package skill_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/output/digest"
	"github.com/rss-ingest/rss-ingest/skill"
)

func TestWatchLeavesAFailingWebhookAloneAcrossRestarts(t *testing.T) {
	for _, test := range []struct {
		status      int
		retryAfter  string
		wantMinutes []int
	}{
		{http.StatusNotFound, "", []int{0, 1, 3, 7, 15, 31, 63}},
		{http.StatusTooManyRequests, "3600", []int{0, 60}},
	} {
		st := newStage(t)
		var minutes []int
		var minute atomic.Int64 // the server is outside the fake clock, so it is told the time
		hook := serve(t, &st.mutex, func(w http.ResponseWriter, _ *http.Request) {
			minutes = append(minutes, int(minute.Load()))
			w.Header().Set("Retry-After", test.retryAfter)
			w.WriteHeader(test.status)
		})
		synctest.Test(t, func(t *testing.T) {
			s := digestOnly(t, st, "00:00")
			s.Settings.Deliver.Webhook = hook
			start := time.Now()
			s.Now = func() time.Time {
				minute.Store(int64(time.Since(start).Minutes()))
				return time.Now()
			}
			for range 3 {
				stop := startWatch(t, s)
				st.after(25*time.Minute, func() {})
				stop()
			}
			expect(t, minutes, test.wantMinutes...)
		})
	}
}

func TestAnAlertIsOneMessageThatCountsWhatDoesNotFit(t *testing.T) {
	var mutex sync.Mutex
	var bodies []string
	s := newSkill(t)
	s.Settings.Deliver.Format = "ntfy"
	s.Settings.Deliver.Webhook = serve(t, &mutex, func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		bodies = append(bodies, string(body))
	})
	var headlines []digest.Headline
	for i := range 99 {
		link := fmt.Sprintf("https://a.test/%d", i)
		headlines = append(headlines, digest.Headline{Title: "Ferry stops", Link: link, Detail: "Quay"})
	}
	_, err := skill.InWorkspace(t.Context(), s, func(w *skill.Workspace) (any, error) {
		return nil, w.Courier.Alert(t.Context(), headlines)
	})
	if err != nil {
		t.Fatal(err)
	}
	mutex.Lock()
	defer mutex.Unlock()
	expect(t, []int{len(bodies)}, 1)
	shown := strings.Count(bodies[0], "Ferry stops https://a.test/")
	if shown < 20 || !strings.HasSuffix(bodies[0], fmt.Sprintf("%d more items not shown.", 99-shown)) {
		t.Error(bodies[0])
	}
}
