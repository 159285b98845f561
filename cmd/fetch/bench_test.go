//go:build linux

package main

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/config"
	"github.com/rss-ingest/rss-ingest/internal/render"
	"github.com/rss-ingest/rss-ingest/skill"
)

// scribe writes text whose words are as unevenly common as those of real prose.
type scribe struct {
	random *rand.Rand
	rank   *rand.Zipf
}

func newScribe() scribe {
	random := rand.New(rand.NewPCG(7, 2027))
	return scribe{random, rand.NewZipf(random, 1.1, 4, 50000)}
}

func (s scribe) words(count int) string {
	var text strings.Builder
	for range count {
		for rank := s.rank.Uint64() + 20; rank > 0; rank /= 20 {
			text.WriteString([]string{"ba", "ke", "li", "mo", "nu", "pa", "re", "si", "to", "vu"}[rank%10] + []string{"", "n"}[rank/10%2])
		}
		text.WriteByte(' ')
	}
	return strings.TrimSpace(text.String())
}

func (s scribe) posts(count, paragraphs int, date time.Time) []post {
	posts := make([]post, count)
	for i := range posts {
		id := fmt.Sprint(s.random.Uint64())
		posts[i] = post{guid: id, title: s.words(8), link: "https://blog.example/" + id, date: date}
		for range paragraphs {
			posts[i].text += "<p>The " + s.words(25) + ". A " + s.words(25) + ".</p>"
		}
	}
	return posts
}

// timeCommand reports the whole process's time, and the highest peak of its memory.
func timeCommand(b *testing.B, w *workspace, name string, before func(), args ...string) {
	b.Run(name, func(b *testing.B) {
		peak := 0
		for b.Loop() {
			if before != nil {
				b.StopTimer()
				before()
				b.StartTimer()
			}
			// A direct child of this large process would inherit its peak.
			got := finish(w.program("/usr/bin/time", append([]string{"-f", "%M", binary}, args...)...))
			lines := strings.Fields(got.stderr)
			if got.code > 1 || got.code < 0 || got.code == 1 && !strings.Contains(name, "check") && !strings.Contains(name, "oversized") {
				b.Fatal(got.stderr)
			}
			peak = max(peak, decode[int](b, lines[len(lines)-1]))
		}
		b.ReportMetric(float64(peak>>10), "MB")
	})
}

// BenchmarkCommands times each command and tool on a usual workspace and on one ten times its size. It needs GNU time.
func BenchmarkCommands(b *testing.B) {
	for _, feeds := range []int{50, 500} {
		b.Run(fmt.Sprint(feeds, " feeds"), func(b *testing.B) {
			s, text := newSite(b), newScribe()
			var lines []string
			for i := range feeds {
				lines = append(lines, s.handle(fmt.Sprint("/", i), withETag(rss(text.posts(20, 6, started.Add(-time.Hour))...), "1")))
			}
			w := newWorkspace(b, lines...)
			for i := range feeds * 20 {
				w.write(fmt.Sprintf("vault/agent/Page %d.md", i), "---\nsummary: "+text.words(8)+"\n---\n"+text.words(200)+" [[Page 0]]\n")
			}
			kept := w.fetch("--keep", "--max-bytes", "24000")
			id := kept.Items[0].ID
			w.write("feeds.opml", w.ok("export"))
			var entries []string
			for i, item := range kept.Items[:10] {
				entries = append(entries, fmt.Sprintf(`{"page": "New %d", "ids": [%q], "note": "A note."}`, i, item.ID))
			}
			w.write("notes.json", "["+strings.Join(entries, ",")+"]")
			undo := func() {
				for _, dir := range []string{"vault/agent/pages", "imported"} {
					w.must(os.RemoveAll(filepath.Join(w.dir, dir)))
				}
			}
			for _, args := range []string{
				"--keep", "--since 7d", "digest", "summarize", "search bake", "list --items", "status", "export", "import feeds.opml --workspace imported",
				"vault add New ID", "vault apply notes.json", "vault search bake", "vault read Page 0", "vault check",
			} {
				timeCommand(b, w, args, undo, strings.Fields(strings.Replace(args, "ID", id, 1))...)
			}
			client := w.connect()
			for _, call := range []string{
				`rss_list {}`, `rss_add {"url": "URL"}`, `rss_fetch {"keep": true}`, `rss_fetch {"since": "7d"}`, `rss_ack {"batch": "BATCH"}`, `rss_show {"id": "ID"}`,
				`rss_search {"query": "bake"}`, `rss_digest {}`, `rss_summarize {}`, `vault_add {"page": "New", "ids": ["ID"]}`, `vault_search {"query": "bake"}`,
				`vault_read {"page": "Page 0"}`, `rss_remove {"id": "URL"}`,
			} {
				name, arguments, _ := strings.Cut(strings.NewReplacer("ID", id, "BATCH", kept.Batch, "URL", s.publish("/extra")).Replace(call), " ")
				b.Run(call, func(b *testing.B) {
					for b.Loop() {
						b.StopTimer()
						undo()
						w.ok("add", "--no-check", s.URL+"/extra")
						if name == "rss_add" {
							w.ok("remove", s.URL+"/extra")
						}
						b.StartTimer()
						client.use(name, arguments)
					}
				})
			}
		})
	}
}

// BenchmarkExtremes times the inputs at the edge of what we accept, and past it.
func BenchmarkExtremes(b *testing.B) {
	s, text := newSite(b), newScribe()
	firstPoll := func(name string, feeds ...string) *workspace {
		w := newWorkspace(b, feeds...)
		timeCommand(b, w, name, func() {
			w.must(os.RemoveAll(filepath.Join(w.dir, stateFile(""))))
			w.write(stateFile("feeds.txt"), strings.Join(feeds, "\n"))
		}, "--keep")
		return w
	}
	podcast := rss(text.posts(3000, 25, started.Add(-9*day))...)
	firstPoll(fmt.Sprintf("a podcast of %d MB", len(podcast)/1e6), s.reply("/podcast", http.StatusOK, podcast))

	var busy, oversized []string
	spaces, bomb := strings.Repeat(" ", 1<<16), gzipped(strings.Repeat(" ", 80<<20))
	for i := range 100 {
		busy = append(busy, s.handle(fmt.Sprint("/busy", i), withETag(rss(text.posts(500, 1, started)...), "1")))
		host := newSite(b)
		if i%2 == 0 {
			oversized = append(oversized, host.reply("/bomb", http.StatusOK, bomb))
			continue
		}
		oversized = append(oversized, host.handle("/endless", func(w http.ResponseWriter, r *http.Request) {
			for r.Context().Err() == nil {
				_, _ = io.WriteString(w, spaces)
			}
		}))
	}
	firstPoll("100 oversized feeds", oversized...)
	w := firstPoll("queueing 50000 items", busy...)
	for _, args := range [][]string{{"--keep"}, {"ack", w.fetch("--keep", "--max-bytes", "24000").Batch}, {}, {"digest"}} {
		timeCommand(b, w, fmt.Sprint("with 50000 queued ", args[:min(1, len(args))]), nil, args...)
	}
}

// BenchmarkAYear runs six heartbeats a day, of 35 new items each, on a fake clock, and times the commands along the way.
func BenchmarkAYear(b *testing.B) {
	s, text := newSite(b), newScribe()
	listed, feeds := make([][]post, 50), make([]string, 50)
	for _, days := range []int{100, 365} {
		for i := range feeds {
			feeds[i] = s.publish(fmt.Sprint("/", i))
		}
		w, now := newWorkspace(b, feeds...), started.AddDate(0, 0, -days)
		core := &skill.Skill{Settings: config.Defaults(), Dir: filepath.Join(w.dir, stateFile("")), Now: func() time.Time { return now }, Warn: warn}
		publish := func() {
			for _, i := range text.random.Perm(len(feeds))[:35] {
				listed[i] = append(text.posts(1, 6, now), listed[i][:min(len(listed[i]), 9)]...)
				s.handle(fmt.Sprint("/", i), withETag(rss(listed[i]...), listed[i][0].guid))
			}
		}
		for clear(listed); now.Before(started); now = now.Add(4 * time.Hour) {
			publish()
			fetched, err := core.Fetch(b.Context(), skill.FetchRequest{Brief: true})
			w.must(err)
			w.must(render.Printer{W: io.Discard, Voice: voice{&globals{}}}.Fetched(b.Context(), fetched))
			fetched.Close()
		}
		b.Logf("after %d days: state.json has %d KB and the archive %d MB", days, len(w.read(stateFile("state.json")))>>10, len(w.read(stateFile("items.db")))>>20)
		timeCommand(b, w, fmt.Sprint("day ", days, " heartbeat"), publish)
		timeCommand(b, w, fmt.Sprint("day ", days, " search"), nil, "search", "bake")
		timeCommand(b, w, fmt.Sprint("day ", days, " backfill"), nil, "--since", "7d")
	}
}
