package skill_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/rss-ingest/rss-ingest/internal/config"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/digest"
	"github.com/rss-ingest/rss-ingest/skill/queue"
)

// agent is the other side of a world: it runs commands, and not always well.
type agent struct {
	testing.TB
	world *world
	skill *skill.Skill
}

func (a agent) fetch(t *rapid.T) {
	items, _ := fetchItems(a, a.skill, queue.Request{}, rapid.SampledFrom([]int{0, 2}).Draw(t, "room"))
	a.world.receive(t, items)
}

func (a agent) fetchInAHurry(t *rapid.T) {
	hurried := *a.skill
	hurried.Settings.UserAgent = hurriedAgent
	deadline := time.Duration(rapid.IntRange(1, 3000).Draw(t, "microseconds")) * time.Microsecond
	hurried.Settings.Deadline = config.Seconds(deadline)
	items, _ := fetchItems(a, &hurried, queue.Request{}, 0)
	a.world.receive(t, items)
}

func (a agent) keep(t *rapid.T) {
	items, batch := fetchItems(a, a.skill, queue.Request{Keep: true}, 2)
	if batch == "" || rapid.Bool().Draw(t, "forgotten") {
		return
	}
	a.world.receive(t, items)
	if _, err := queue.Ack(t.Context(), a.skill, batch); err != nil {
		t.Fatal(err)
	}
}

func (a agent) closePipe(t *rapid.T) {
	_, _, err := take(a, a.skill, queue.Request{}, 0, func() error { return io.ErrClosedPipe })
	if !errors.Is(err, io.ErrClosedPipe) {
		t.Fatal(err)
	}
}

func (a agent) digest(t *rapid.T) {
	if _, err := digest.Run(t.Context(), a.skill, digest.Request{}); err != nil {
		t.Fatal(err)
	}
}

func (a agent) wait(t *rapid.T) {
	a.world.now = a.world.now.Add(time.Duration(rapid.IntRange(1, 100).Draw(t, "hours")) * time.Hour)
}

// catchUp mends the feeds, waits out every rest and rate limit, and takes all that is left.
func (a agent) catchUp(t *rapid.T) {
	a.world.mutex.Lock()
	for i := range a.world.feeds {
		a.world.feeds[i].fault = ""
	}
	a.world.mutex.Unlock()
	a.world.now = a.world.now.Add(24 * time.Hour)
	items, _ := fetchItems(a, a.skill, queue.Request{}, 0)
	a.world.receive(t, items)
}

func TestEachItemIsPrintedExactlyOnce(outer *testing.T) {
	rapid.Check(outer, func(t *rapid.T) {
		w := &world{now: time.Now()}
		site := serve(outer, &w.mutex, w.ServeHTTP)
		a := agent{TB: outer, world: w, skill: newSkill(outer, site+"/0", site+"/1")}
		a.skill.Now = func() time.Time { return w.now }
		a.skill.Settings.Retention *= 100
		a.catchUp(t) // past first sight, whose history is not printed

		t.Repeat(map[string]func(*rapid.T){
			"publish":        w.locked(w.publish),
			"publish more":   w.locked(w.publish),
			"reuse a guid":   w.locked(w.reuse),
			"edit":           w.locked(w.edit),
			"edit more":      w.locked(w.edit),
			"fail":           w.locked(w.fail),
			"wait":           a.wait,
			"fetch":          a.fetch,
			"short deadline": a.fetchInAHurry,
			"keep":           a.keep,
			"closed pipe":    a.closePipe,
			"digest":         a.digest,
		})
		a.catchUp(t)

		for _, source := range w.feeds {
			for _, item := range source.listed {
				if item.offered != item.version {
					t.Fatalf("the feed of item %d did not get its turn", item.number)
				}
			}
		}
		for _, item := range w.items {
			checkReceived(t, item)
		}
	})
}

func checkReceived(t *rapid.T, item *modelItem) {
	if len(item.received) == 0 && item.offered == 0 {
		return
	}
	if item.asNew != 1 {
		t.Fatalf("%+v was printed as new %d times", item, item.asNew)
	}
	if len(slices.Compact(slices.Clone(item.received))) != len(item.received) || !slices.IsSorted(item.received) {
		t.Fatalf("item %d came in the versions %v", item.number, item.received)
	}
	if slices.Max(item.received) < item.offered {
		t.Fatalf("version %d of item %d was read, but only %v were printed", item.offered, item.number, item.received)
	}
}

// A host answers so many requests of each run, and then turns the rest away or lets them run into the deadline.
func TestEveryFeedGetsItsTurn(t *testing.T) {
	refusals := map[string]http.HandlerFunc{
		"rate limit": func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusTooManyRequests) },
		"deadline":   func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
	}
	for name, refuse := range refusals {
		for _, size := range []struct{ feeds, answered, atOnce int }{{4, 1, 1}, {6, 2, 1}, {9, 2, 4}, {12, 5, 2}} {
			t.Run(fmt.Sprint(name, size), func(t *testing.T) {
				t.Parallel()
				checkTurns(t, size.feeds, size.answered, size.atOnce, refuse)
			})
		}
	}
}

func checkTurns(t *testing.T, feeds, answered, atOnce int, refuse http.HandlerFunc) {
	var requests atomic.Int64
	now := time.Now()
	posted := now
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1) > int64(answered) {
			refuse(w, r)
			return
		}
		item := rssItem("1", r.URL.Path, "https://blog.example"+r.URL.Path, r.URL.Path, posted)
		_, _ = io.WriteString(w, rssFeed(item))
	}))
	defer server.Close()
	var addresses []string
	for i := range feeds {
		addresses = append(addresses, fmt.Sprint(server.URL, "/", i))
	}
	s := newSkill(t, addresses...)
	s.Now = func() time.Time { return now }
	s.Settings.PerHost = atOnce
	s.Settings.Deadline = config.Seconds(200 * time.Millisecond)

	printed := map[string]int{}
	for run := 0; len(printed) < feeds; run++ {
		if run > 6*feeds {
			t.Fatalf("after %d runs, only these were read: %v", run, printed)
		}
		requests.Store(0)
		items, _ := fetchItems(t, s, queue.Request{}, 0)
		for _, item := range items {
			printed[item.Title]++
			if printed[item.Title] > 1 {
				t.Fatalf("%s was printed again", item.Title)
			}
		}
		now = now.Add(time.Hour)
	}
}
