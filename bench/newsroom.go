//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// judgedItem is a line of one of the labelled collections.
type judgedItem struct {
	ID, Source, Date, Title, Text string

	Event    string // reports of one event share it
	Category string
	Like     bool
}

func readJudged[Line any](b *bench, name string) (lines []Line) {
	if b.Judged == "" {
		log.Panic("these rows need --judged")
	}
	for text := range strings.Lines(string(must(os.ReadFile(filepath.Join(b.Judged, name+".jsonl"))))) {
		lines = append(lines, decode[Line](text))
	}
	return lines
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

// A newsroom offers labelled items, each source as a feed.
type newsroom struct {
	*stand
	items []judgedItem // an item's link ends with its index
}

func (b *bench) newNewsroom() *newsroom { return &newsroom{stand: b.newStand()} }

func linkOf(index int) string { return fmt.Sprint("https://news.example/", index) }

// publish makes the feeds list these items alone. Their dates keep their distances, and end now.
func (n *newsroom) publish(items []judgedItem) {
	byDate := func(a, b judgedItem) int { return a.published().Compare(b.published()) }
	latest := slices.MaxFunc(items, byDate).published()
	now := time.Now()
	entries := map[string][]map[string]string{}
	var names, bodies []string
	for _, item := range items {
		feed := fmt.Sprintf("%x.json", item.Source)
		if entries[feed] == nil {
			names = append(names, feed)
		}
		link := linkOf(len(n.items))
		n.items = append(n.items, item)
		entries[feed] = append(entries[feed], map[string]string{
			"id": link, "url": link, "title": item.Title, "content_text": item.Text,
			"date_published": now.Add(item.published().Sub(latest)).Format(time.RFC3339),
		})
	}
	for _, name := range names {
		feed := map[string]any{"version": "https://jsonfeed.org/version/1.1", "items": entries[name]}
		bodies = append(bodies, string(must(json.Marshal(feed))))
	}
	n.offer(names, bodies)
}

// printedItems is a story, or the results of a search.
type printedItems struct{ Items []struct{ Link string } }

func (p printedItems) indexes() (indexes []int) {
	for _, item := range p.Items {
		indexes = append(indexes, must(strconv.Atoi(path.Base(item.Link))))
	}
	return indexes
}

// triage publishes items, and returns their batch and their stories, best first, as indexes into n.items.
func (n *newsroom) triage(items []judgedItem) (batch string, stories [][]int) {
	n.publish(items)
	_, output := n.run("", "triage", "--json", "--first-sight", "3650d", "--deadline", "0")
	triaged := decode[struct {
		Batch   string
		Stories []printedItems
	}](output)
	for _, story := range triaged.Stories {
		stories = append(stories, story.indexes())
	}
	// A few lines of a collection repeat another, and a feed gives each item once.
	if listed := len(slices.Concat(stories...)); listed < len(items)*97/100 {
		log.Panicf("triage listed %d of %d items", listed, len(items))
	}
	return triaged.Batch, stories
}
