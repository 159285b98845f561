//go:build linux

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"slices"
	"strconv"
	"sync"
	"time"
)

// judgedItem is a line of one of the labelled collections of news.
type judgedItem struct {
	Source, Date, Title, Text string

	Event    string // reports of one event share it
	Category string
	Like     bool
}

func (j judgedItem) published() time.Time {
	for _, layout := range []string{time.RFC3339, time.DateOnly} {
		moment, err := time.Parse(layout, j.Date)
		if err == nil {
			return moment
		}
	}
	return time.Time{}
}

// A newsroom serves labelled items, each source as a feed, to a workspace of its own.
type newsroom struct {
	*httptest.Server
	workspace
	items []judgedItem // an item's link ends with its index

	mutex sync.Mutex
	feeds map[string][]map[string]string // the entries of each, by its path
}

func (b *bench) newNewsroom() (*newsroom, error) {
	dir, err := os.MkdirTemp(b.scratch, "")
	if err != nil {
		return nil, err
	}
	n := &newsroom{workspace: workspace{dir, b.Script}}
	n.Server = httptest.NewServer(n)
	return n, nil
}

func (n *newsroom) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	feed := map[string]any{"version": "https://jsonfeed.org/version/1.1", "items": n.feeds[r.URL.Path]}
	_ = json.NewEncoder(w).Encode(feed)
}

func linkOf(index int) string { return fmt.Sprint("https://news.example/", index) }

// publish makes the feeds list these items alone. Their dates keep their distances, and end now.
func (n *newsroom) publish(items []judgedItem) error {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	byDate := func(a, b judgedItem) int { return a.published().Compare(b.published()) }
	latest := slices.MaxFunc(items, byDate).published()
	now := time.Now()
	n.feeds = map[string][]map[string]string{}
	var urls []string
	for _, item := range items {
		feed := fmt.Sprintf("/%x.json", item.Source)
		if n.feeds[feed] == nil {
			urls = append(urls, n.URL+feed)
		}
		link := linkOf(len(n.items))
		n.items = append(n.items, item)
		n.feeds[feed] = append(n.feeds[feed], map[string]string{
			"id": link, "url": link, "title": item.Title, "content_text": item.Text,
			"date_published": now.Add(item.published().Sub(latest)).Format(time.RFC3339),
		})
	}
	return subscribe(n.dir, urls)
}

// triage publishes items, and returns their batch and their stories, best first, as indexes into n.items.
func (n *newsroom) triage(ctx context.Context, items []judgedItem) (batch string, stories [][]int, err error) {
	if err := n.publish(items); err != nil {
		return "", nil, err
	}
	_, output, err := n.run(ctx, "", "triage", "--json", "--first-sight", "3650d", "--deadline", "0")
	if err != nil {
		return "", nil, err
	}
	var triaged struct {
		Batch   string
		Stories []struct{ Items []struct{ Link string } }
	}
	if err := json.Unmarshal([]byte(output), &triaged); err != nil {
		return "", nil, err
	}
	for _, story := range triaged.Stories {
		var members []int
		for _, item := range story.Items {
			index, err := strconv.Atoi(path.Base(item.Link))
			if err != nil {
				return "", nil, err
			}
			members = append(members, index)
		}
		stories = append(stories, members)
	}
	// A few lines of a collection repeat another, and a feed gives each item once.
	listed := len(slices.Concat(stories...))
	if listed < len(items)*97/100 {
		return "", nil, fmt.Errorf("triage listed %d of %d items", listed, len(items))
	}
	return triaged.Batch, stories, nil
}
