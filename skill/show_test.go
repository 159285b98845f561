package skill_test

import (
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/recall"
)

func TestOnlyTeasersAreReplacedByTheirArticles(t *testing.T) {
	var mutex sync.Mutex
	requests := map[string]int{}
	paragraphs := func(count int) string {
		return strings.Repeat("<p>The story, told at length, with commas and detail.</p>", count)
	}
	s := newSkill(t, serve(t, &mutex, func(w http.ResponseWriter, r *http.Request) {
		requests[r.URL.Path]++
		pages := map[string]string{"/teaser": paragraphs(50), "/paywalled": paragraphs(8)}
		if r.URL.Path != "/" {
			_, _ = io.WriteString(w, "<html><article>"+pages[r.URL.Path])
			return
		}
		now := time.Now()
		_, _ = io.WriteString(w, rssFeed(
			rssItem("1", "Teaser", "/teaser", paragraphs(1), now.Add(-3*time.Minute)),
			rssItem("2", "Whole", "/whole", paragraphs(50), now.Add(-2*time.Minute)),
			rssItem("3", "Paywalled", "/paywalled", paragraphs(20), now.Add(-time.Minute))))
	}))
	items, _ := fetchItems(t, s, skill.FetchRequest{}, 0)
	request := recall.ShowRequest{IDs: []string{items[0].ID, items[1].ID, items[2].ID}, Full: true, OnlyTeasers: true}
	shown, err := recall.Show(t.Context(), s, request)
	if err != nil {
		t.Fatal(err)
	}
	expect(t, []string{shown[0].Source, shown[1].Source, shown[2].Source}, "article", "feed", "feed")
	mutex.Lock()
	defer mutex.Unlock()
	expect(t, []int{requests["/teaser"], requests["/whole"]}, 1, 0)
}
