//go:build linux

package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// scribe writes text whose words are as unevenly common as those of real prose.
type scribe struct {
	random *rand.Rand
	rank   *rand.Zipf
	site   *site // has the articles that posts link to
}

func newScribe(s *site) scribe {
	random := rand.New(rand.NewPCG(7, 2027))
	text := scribe{random, rand.NewZipf(random, 1.1, 4, 50000), s}
	s.page("/article", "<html><body><article><h1>Title</h1>"+text.paragraphs(30)+"</article></body></html>")
	return text
}

func (s scribe) words(count int) string {
	return s.spell(count, strings.Fields("ba ke li mo nu pa re si to vu ban ken lin mon nun pan ren sin ton vun"), " ")
}

func (s scribe) spell(count int, syllables []string, gap string) string {
	base := uint64(len(syllables))
	var text strings.Builder
	for range count {
		for rank := s.rank.Uint64() + base; rank > 0; rank /= base {
			text.WriteString(syllables[rank%base])
		}
		text.WriteString(gap)
	}
	return strings.TrimSpace(text.String())
}

// title is now and then in another script.
func (s scribe) title() string {
	switch s.random.IntN(20) {
	case 0:
		return s.spell(6, strings.Split("天地人山川水火木金土日月星云风雨电光海", ""), "")
	case 1:
		return s.spell(8, strings.Fields("ка ло ми ну пре ста во де ры жи ré çà ño üb ße"), " ")
	}
	return s.words(5 + s.random.IntN(8))
}

func (s scribe) paragraphs(count int) string {
	var html strings.Builder
	for range count {
		html.WriteString("<p>The " + s.words(25) + ". A <em>" + s.words(3) + "</em> " + s.words(22) + ".</p>")
	}
	return html.String()
}

// posts have this many paragraphs on average.
func (s scribe) posts(count, paragraphs int, date time.Time) []post {
	posts := make([]post, count)
	for i := range posts {
		id := fmt.Sprint(s.random.Uint64())
		posts[i] = post{
			guid:  id,
			title: s.title(),
			link:  s.site.URL + "/article?id=" + id,
			text:  s.paragraphs(1 + s.random.IntN(2*paragraphs-1)),
			date:  date,
		}
	}
	return posts
}

// writePages fills a vault, a third with the owner's pages, and returns the names of the agent's.
func (s scribe) writePages(w *workspace, count int) []string {
	var names []string
	for i := range count {
		name := fmt.Sprintf("%s %d", s.words(1+s.random.IntN(3)), i)
		link := fmt.Sprint("https://old.example/", i)
		text := fmt.Sprintf("---\nsummary: %s\nsources: [%s]\n---\n%s\n", s.words(8), link, s.words(s.random.IntN(400)))
		if len(names) > 0 {
			text += "\nSee [[" + names[s.random.IntN(len(names))] + "]].\n"
		}
		text += "\n## Sources\n\n- <" + link + ">\n"
		if i%3 == 2 {
			w.write(fmt.Sprintf("vault/Folder %d/%s.md", i%50, name), text)
			continue
		}
		w.write(ownPage(name), text)
		names = append(names, name)
	}
	return names
}

// A step prepares one run, outside the timing, and returns its arguments.
type step func() []string

func withArgs(args ...string) step { return func() []string { return args } }

// timeCommand reports a whole process's time, its processor time, and the highest peak of its memory.
func timeCommand(b *testing.B, w *workspace, name string, code int, prepare step) {
	b.Run(name, func(b *testing.B) {
		var cpu time.Duration
		peakKB := 0
		for b.Loop() {
			b.StopTimer()
			// A direct child of this large process would inherit its peak.
			command := w.program("/usr/bin/time", append([]string{"-f", "%M", binary}, prepare()...)...)
			b.StartTimer()
			got := finish(command)
			if got.code != code {
				b.Fatalf("%q: exit %d\n%.500s%s", command.Args, got.code, got.stdout, got.stderr)
			}
			words := strings.Fields(got.stderr)
			peakKB = max(peakKB, decode[int](b, words[len(words)-1]))
			cpu += command.ProcessState.UserTime() + command.ProcessState.SystemTime()
		}
		reportUse(b, cpu, peakKB)
	})
}

func reportUse(b *testing.B, cpu time.Duration, peakKB int) {
	b.ReportMetric(0, "ns/op") // hides it
	b.ReportMetric(1000*b.Elapsed().Seconds()/float64(b.N), "ms")
	b.ReportMetric(1000*cpu.Seconds()/float64(b.N), "ms-CPU")
	b.ReportMetric(float64(peakKB>>10), "MB")
}

// useOf returns the processor time that a running process has had, and the peak of its memory.
func useOf(w *workspace, process *os.Process) (cpu time.Duration, peakKB int) {
	threads, err := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", process.Pid))
	w.must(err)
	for _, thread := range threads {
		times, err := os.ReadFile(thread)
		w.must(err)
		cpu += decode[time.Duration](w, strings.Fields(string(times))[0])
	}
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", process.Pid))
	w.must(err)
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	return cpu, decode[int](w, strings.Fields(peak)[0])
}
