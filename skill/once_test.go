package skill

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/rss-ingest/rss-ingest/internal/feed"
)

type modelItem struct {
	number            int
	guid, title, link string
	date              time.Time
	edited            bool // since the feed was last read; two edits at once may make another item
}

// world is two feeds that publish, edit and fail, and what the agent has been given of them.
type world struct {
	mutex   sync.Mutex
	listed  [2][]*modelItem
	fault   [2]string
	offered map[int]bool // was whole in a reply
	handled map[int]int
	count   int
}

func (w *world) ServeHTTP(reply http.ResponseWriter, request *http.Request) {
	which, _ := strconv.Atoi(request.URL.Path[1:])
	var items []string
	for _, item := range w.listed[which] {
		items = append(items, rssItem(item.guid, item.title, item.link, strconv.Itoa(item.number), item.date))
	}
	body, whole := rssFeed(items...), w.listed[which]
	switch w.fault[which] {
	case "status":
		reply.WriteHeader(http.StatusInternalServerError)
		return
	case "page":
		body, whole = "<html>Oops</html>", nil
	case "cut":
		whole = whole[:len(whole)/2]
		body = "<rss><channel>" + strings.Join(items[:len(whole)], "") + "<item><title>Ha"
	}
	tag := fmt.Sprintf(`"%x"`, feed.Sum(body))
	if reply.Header().Set("ETag", tag); request.Header.Get("If-None-Match") == tag {
		reply.WriteHeader(http.StatusNotModified)
	}
	for _, item := range whole {
		w.offered[item.number], item.edited = true, false
	}
	_, _ = io.WriteString(reply, body)
}

func (w *world) publish(t *rapid.T, now time.Time) {
	which, name := rapid.IntRange(0, 1).Draw(t, "feed"), strconv.Itoa(w.count)
	age := time.Duration(rapid.IntRange(-9000, 9000).Draw(t, "hours old")) * time.Hour
	item := &modelItem{number: w.count, guid: name, title: "Post " + name, link: "https://blog.example/" + name, date: now.Add(-age)}
	w.listed[which] = slices.Insert(w.listed[which], rapid.IntRange(0, len(w.listed[which])).Draw(t, "position"), item)
	w.listed[which], w.count = w.listed[which][:min(len(w.listed[which]), 6)], w.count+1
}

func (w *world) edit(t *rapid.T) {
	field := rapid.SampledFrom([]string{"guid", "title", "link", "date"}).Draw(t, "field")
	for _, item := range w.listed[rapid.IntRange(0, 1).Draw(t, "feed")] {
		if item.edited || rapid.Bool().Draw(t, "skip") {
			continue
		}
		if item.edited = true; field == "date" {
			item.date = item.date.Add(time.Hour)
		} else {
			*map[string]*string{"guid": &item.guid, "title": &item.title, "link": &item.link}[field] += "x"
		}
	}
}

func (w *world) handle(items []Item, _ string) {
	for _, c := range items {
		number, _ := strconv.Atoi(c.Excerpt)
		w.handled[number]++
	}
}

func TestEachItemIsPrintedExactlyOnce(outer *testing.T) {
	rapid.Check(outer, func(t *rapid.T) {
		w, now := &world{offered: map[int]bool{}, handled: map[int]int{}}, time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
		site := serve(outer, &w.mutex, w.ServeHTTP)
		s := newSkill(outer, site+"/0", site+"/1")
		s.Now = func() time.Time { return now }
		fetchItems(outer, s, FetchRequest{}, 0) // past first sight, whose backlog is not printed
		locked := func(action func(*rapid.T)) func(*rapid.T) {
			return func(t *rapid.T) {
				w.mutex.Lock()
				defer w.mutex.Unlock()
				action(t)
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"publish":      locked(func(t *rapid.T) { w.publish(t, now) }),
			"publish more": locked(func(t *rapid.T) { w.publish(t, now); w.publish(t, now) }),
			"edit":         locked(w.edit),
			"fail": locked(func(t *rapid.T) {
				w.fault[rapid.IntRange(0, 1).Draw(t, "feed")] = rapid.SampledFrom([]string{"", "", "status", "page", "cut"}).Draw(t, "fault")
			}),
			"wait": func(t *rapid.T) { now = now.Add(time.Duration(rapid.IntRange(1, 100).Draw(t, "hours")) * time.Hour) },
			"fetch": func(t *rapid.T) {
				w.handle(fetchItems(outer, s, FetchRequest{}, rapid.SampledFrom([]int{0, 2}).Draw(t, "budget")))
			},
			"keep": func(t *rapid.T) {
				if items, batch := fetchItems(outer, s, FetchRequest{Keep: true}, 2); batch != "" && rapid.Bool().Draw(t, "acknowledged") {
					w.handle(items, batch)
					if _, err := s.Ack(t.Context(), batch); err != nil {
						t.Fatal(err)
					}
				}
			},
			"closed pipe": func(t *rapid.T) {
				if _, _, err := take(outer, s, FetchRequest{}, 0, func() error { return io.ErrClosedPipe }); !errors.Is(err, io.ErrClosedPipe) {
					t.Fatal(err)
				}
			},
			"digest": func(t *rapid.T) {
				if _, err := s.Digest(t.Context(), DigestRequest{}); err != nil {
					t.Fatal(err)
				}
			},
		})
		w.handle(fetchItems(outer, s, FetchRequest{NoFetch: true}, 0))
		for number := range w.count {
			if want := map[bool]int{true: 1}[w.offered[number]]; w.handled[number] != want {
				t.Fatalf("item %d was printed %d times, want %d", number, w.handled[number], want)
			}
		}
	})
}
