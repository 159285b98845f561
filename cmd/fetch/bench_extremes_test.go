//go:build linux

package main

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/config"
	"github.com/rss-ingest/rss-ingest/internal/output/render"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/queue"
	"github.com/rss-ingest/rss-ingest/state"
)

func timeFirstPoll(b *testing.B, name string, code int, feeds ...string) {
	w := newWorkspace(b)
	timeCommand(b, w, name, code, func() []string {
		w.must(os.RemoveAll(filepath.Join(w.dir, stateFile(""))))
		w.write(stateFile("feeds.txt"), strings.Join(feeds, "\n"))
		return []string{"--keep"}
	})
}

// BenchmarkLargeFeeds times the inputs at the edge of what we accept, and past it.
func BenchmarkLargeFeeds(b *testing.B) {
	s := newSite(b)
	podcast := rss(newScribe(s).posts(3000, 25, started.Add(-9*day))...)
	name := fmt.Sprintf("a podcast of %d MB", len(podcast)/1e6)
	timeFirstPoll(b, name, 0, s.reply("/podcast", http.StatusOK, podcast))

	spaces := strings.Repeat(" ", 1<<16)
	bomb := gzipped(strings.Repeat(" ", 80<<20))
	endless := func(w http.ResponseWriter, r *http.Request) {
		for r.Context().Err() == nil {
			_, _ = io.WriteString(w, spaces)
		}
	}
	var oversized []string
	for range 50 {
		oversized = append(oversized, newSite(b).reply("/bomb", http.StatusOK, bomb))
		oversized = append(oversized, newSite(b).handle("/endless", endless))
	}
	timeFirstPoll(b, "100 oversized feeds", 1, oversized...)
}

// BenchmarkLongQueue times the commands that work on the queue, with 50,000 items in it.
func BenchmarkLongQueue(b *testing.B) {
	s := newSite(b)
	text := newScribe(s)
	var feeds []string
	for i := range 100 {
		body := rss(text.posts(500, 1, started)...)
		feeds = append(feeds, fmt.Sprint("Feed ", i, "|", s.handle(fmt.Sprint("/", i), withETag(body, "1"))))
	}
	timeFirstPoll(b, "queueing them", 0, feeds...)

	w := newWorkspace(b, feeds...)
	w.ok("interest", "add", "kemoke", "--page", "Rare topic")
	w.ok("--keep", "--deadline", "0")
	for _, line := range []string{"--keep", "triage", "status", "digest", "fetch"} {
		timeCommand(b, w, line, 0, withArgs(strings.Fields(line)...))
	}
	timeCommand(b, w, "ack", 0, func() []string { return nextArgs(w.ok("--keep")) })
	cleared := 0
	timeCommand(b, w, "ack --feed", 0, func() []string {
		cleared++
		return []string{"ack", "--feed", fmt.Sprint("Feed ", cleared%len(feeds))}
	})

	// With no model, what no interest wants stays queued. Each later run has that beside its few new items.
	for range 7 {
		w.ok("ingest")
	}
	timeCommand(b, w, "ingest of 50 more", 0, func() []string {
		posts := text.posts(50, 1, started)
		s.handle("/0", withETag(rss(posts...), posts[0].guid))
		return []string{"ingest"}
	})
	timeCommand(b, w, "ingest of nothing new", 0, withArgs("ingest"))
}

// BenchmarkLargeVault times the steps of a heartbeat beside 50,000 pages, and a triage beside none.
func BenchmarkLargeVault(b *testing.B) {
	w := newStocked(b, 50, 50_000)
	for _, line := range []string{
		"triage --no-fetch", "triage --no-fetch --vault FOLDER", "show ID ID ID", "vault read PAGE --brief",
		"vault add PAGE ID --note NOTE", "vault search WORDS",
	} {
		timeCommand(b, w.workspace, line, 0, w.line(line))
	}
	timeCommand(b, w.workspace, "vault apply --ack", 0, w.notesAndAck)
}

// BenchmarkAYear runs six fetches a day, of 35 new items each, and then times some commands.
// Retention should make a year cost what 100 days do.
func BenchmarkAYear(b *testing.B) {
	for _, days := range []int{100, 365} {
		b.Run(fmt.Sprint(days, " days"), func(b *testing.B) { timeAfter(b, days) })
	}
}

func timeAfter(b *testing.B, days int) {
	s := newSite(b)
	text := newScribe(s)
	feeds := make([]string, 50)
	for i := range feeds {
		feeds[i] = s.publish(fmt.Sprint("/", i))
	}
	w := newWorkspace(b, feeds...)
	now := started.AddDate(0, 0, -days)
	listed := make([][]post, len(feeds))
	publish := func() []string {
		for _, i := range text.random.Perm(len(feeds))[:35] {
			listed[i] = append(text.posts(1, 6, now), listed[i][:min(len(listed[i]), 9)]...)
			s.handle(fmt.Sprint("/", i), withETag(rss(listed[i]...), listed[i][0].guid))
		}
		return nil
	}

	core := &skill.Skill{
		Settings: config.Defaults(),
		Dir:      filepath.Join(w.dir, stateFile("")),
		Now:      func() time.Time { return now },
		Warn:     func(warning string) { b.Fatal(warning) },
	}
	core.Settings.Vault = filepath.Join(w.dir, "vault") // retention asks it which items are cited
	for ; now.Before(started); now = now.Add(4 * time.Hour) {
		publish()
		fetched, err := queue.Fetch(b.Context(), core, queue.Request{View: state.View{Brief: true}})
		w.must(err)
		w.must(render.Printer{W: io.Discard, Voice: voice{&globals{}}}.Fetched(b.Context(), fetched))
		fetched.Close()
	}
	w.ok("search", "bake", "--deadline", "0") // builds the index
	b.Logf("state.json has %d KB and the archive %d MB",
		len(w.read(stateFile("state.json")))>>10, len(w.read(stateFile("items.db")))>>20)
	timeCommand(b, w, "fetch", 0, publish)
	timeCommand(b, w, "search", 0, withArgs("search", "bake"))
	timeCommand(b, w, "--since 7d", 0, withArgs("--since", "7d"))
}
