package skill_test

import (
	"io"
	"net/http"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/config"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/queue"
	"github.com/rss-ingest/rss-ingest/skill/recall"
)

func TestOnePollWithTheClockAYearAheadDeletesAndHidesNothing(t *testing.T) {
	var mutex sync.Mutex
	var listed []string
	now := time.Date(2027, 1, 1, 12, 0, 0, 0, time.UTC)
	publish := func(count int) {
		mutex.Lock()
		defer mutex.Unlock()
		for range count {
			name := strconv.Itoa(len(listed))
			listed = append(listed, rssItem(name, "Post "+name, "https://blog.example/"+name, "Text "+name, now))
		}
	}
	s := newSkill(t, serve(t, &mutex, func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, rssFeed(listed...))
	}))
	var clockError time.Duration
	s.Now = func() time.Time { return now.Add(clockError) }
	fetch := func() []skill.ShownItem {
		items, _ := fetchItems(t, s, queue.Request{}, 0)
		return items
	}

	publish(1)
	first := fetch()
	clockError = 365 * config.Day
	publish(1)
	expect(t, []int{len(fetch())}, 1)
	clockError = 0
	for range 4 {
		now = now.Add(config.Day)
		publish(30)
		expect(t, []int{len(fetch())}, 30)
	}
	if _, err := recall.Show(t.Context(), s, recall.ShowRequest{IDs: []string{first[0].ID}}); err != nil {
		t.Error(err)
	}
}
