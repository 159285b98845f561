package skill_test

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"pgregory.net/rapid"

	"github.com/rss-ingest/rss-ingest/internal/source/feed"
	"github.com/rss-ingest/rss-ingest/skill"
)

// hurriedAgent is the user agent of a run whose deadline may end before it has read a reply.
const hurriedAgent = "hurried"

// modelItem is an item that a feed of the world has published.
type modelItem struct {
	number, version   int
	guid, title, link string
	date              time.Time
	changed           bool // since the feed was last read; two changes at once may make another item

	offered  int   // the last version that a run has surely read, or 0
	received []int // the versions that the agent was given
	asNew    int   // how many of them came as a new item
}

func (item *modelItem) rss() string {
	return rssItem(item.guid, item.title, item.link, fmt.Sprintf("%d v%d", item.number, item.version), item.date)
}

// modelFeed is what a feed lists, and how its server misbehaves.
type modelFeed struct {
	listed []*modelItem
	fault  string
}

// world is two feeds that publish, edit and fail.
type world struct {
	mutex sync.Mutex
	now   time.Time
	feeds [2]modelFeed
	items []*modelItem // by number
}

func (w *world) ServeHTTP(reply http.ResponseWriter, request *http.Request) {
	which, _ := strconv.Atoi(request.URL.Path[1:])
	source := w.feeds[which]
	var items []string
	for _, item := range source.listed {
		items = append(items, item.rss())
	}
	body, whole := rssFeed(items...), source.listed
	switch source.fault {
	case "status":
		reply.WriteHeader(http.StatusInternalServerError)
		return
	case "rate limit":
		reply.Header().Set("Retry-After", "7200")
		reply.WriteHeader(http.StatusTooManyRequests)
		return
	case "page":
		body, whole = "<html>Oops</html>", nil
	case "cut":
		whole = whole[:len(whole)/2]
		body = "<rss><channel>" + strings.Join(items[:len(whole)], "") + "<item><title>Ha"
	}
	if request.UserAgent() != hurriedAgent {
		for _, item := range whole {
			item.offered = item.version
			item.changed = false
		}
	}
	tag := fmt.Sprintf(`"%x"`, feed.Sum(body))
	reply.Header().Set("ETag", tag)
	if request.Header.Get("If-None-Match") == tag {
		reply.WriteHeader(http.StatusNotModified)
	}
	_, _ = io.WriteString(reply, body)
}

// locked keeps a change to the world apart from the requests of a run that has given up on them.
func (w *world) locked(change func(*rapid.T, *modelFeed)) func(*rapid.T) {
	return func(t *rapid.T) {
		w.mutex.Lock()
		defer w.mutex.Unlock()
		change(t, &w.feeds[rapid.IntRange(0, 1).Draw(t, "feed")])
	}
}

func (w *world) newItem(t *rapid.T) *modelItem {
	number := len(w.items)
	age := time.Duration(rapid.IntRange(-9000, 9000).Draw(t, "hours old")) * time.Hour
	item := &modelItem{
		number:  number,
		version: 1,
		guid:    strconv.Itoa(number),
		title:   fmt.Sprint("Post ", number),
		link:    fmt.Sprint("https://blog.example/", number),
		// No two items share a moment.
		date: w.now.Add(-age).Truncate(time.Hour).Add(time.Duration(number) * time.Second),
	}
	w.items = append(w.items, item)
	return item
}

func (w *world) publish(t *rapid.T, source *modelFeed) {
	const maxListed = 6
	for range rapid.IntRange(1, 2).Draw(t, "items") {
		position := rapid.IntRange(0, len(source.listed)).Draw(t, "position")
		source.listed = slices.Insert(source.listed, position, w.newItem(t))
	}
	source.listed = source.listed[:min(len(source.listed), maxListed)]
}

// reuse puts a new item in the place of another, under the same guid and link.
func (w *world) reuse(t *rapid.T, source *modelFeed) {
	if len(source.listed) == 0 {
		return
	}
	position := rapid.IntRange(0, len(source.listed)-1).Draw(t, "position")
	item := w.newItem(t)
	item.guid = source.listed[position].guid
	item.link = source.listed[position].link
	source.listed[position] = item
}

func (w *world) edit(t *rapid.T, source *modelFeed) {
	change := rapid.SampledFrom([]string{"guid", "title", "link", "date", "update"}).Draw(t, "change")
	for _, item := range source.listed {
		if item.changed || rapid.Bool().Draw(t, "skip") {
			continue
		}
		item.changed = true
		switch change {
		case "guid":
			item.guid += "x"
		case "title":
			item.title += " again"
		case "link":
			item.link += "x"
		case "date":
			item.date = item.date.Add(time.Hour)
		case "update":
			item.date = item.date.Add(time.Hour)
			item.version++
		}
	}
}

func (w *world) fail(t *rapid.T, source *modelFeed) {
	source.fault = rapid.SampledFrom([]string{"", "", "", "status", "page", "cut", "rate limit"}).Draw(t, "fault")
}

// receive notes what the agent was given.
func (w *world) receive(t *rapid.T, items []skill.ShownItem) {
	for _, given := range items {
		var number, version int
		if _, err := fmt.Sscanf(given.Excerpt, "%d v%d", &number, &version); err != nil {
			t.Fatalf("the excerpt %q: %v", given.Excerpt, err)
		}
		item := w.items[number]
		item.received = append(item.received, version)
		if !given.Updated {
			item.asNew++
		}
	}
}
