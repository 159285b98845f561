package main

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/renderer/html"
)

func TestFeedsKeepTheirOrderAndItemsGoOldestFirst(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	episode := aged("Episode", 3*time.Hour)
	episode.extra = `<enclosure url="https://cdn.example/e.mp3"/><comments>https://talk.example/1</comments>`
	w := newWorkspace(t, "Zebra|"+s.publish("/z", fresh("Newer"), aged("Older", 2*time.Hour)), s.publish("/a", episode))
	output := w.prints("Older", "Newer", "Episode").stdout
	holds(t, output, "## Zebra\n", "## Test feed\n",
		"- enclosure: https://cdn.example/e.mp3\n- comments: https://talk.example/1\n")
}

func TestJSONIsPlainTextAndUncapped(t *testing.T) {
	posts := append(series("Post", 80, wordy), post{guid: "x", title: "Atomic<T> & [more]"})
	w, s := oneFeed(t, posts...)
	w.write(stateFile("feeds.txt"), "Blog|"+s.URL+"/feed\nBroken|"+s.URL+"/missing\n")
	got := w.fetch()
	equal(t, len(got.Items), 81)
	equal(t, *got.Items[0].Published, posts[0].date.Format(time.RFC3339))
	if length := len([]rune(got.Items[0].Excerpt)); length > 500 || length < 450 ||
		!strings.HasSuffix(got.Items[0].Excerpt, "…") {
		t.Errorf("an excerpt of %d characters", length)
	}
	if last := got.Items[80]; last.Title != "Atomic<T> & [more]" || last.Published != nil {
		t.Errorf("got %+v", last)
	}
	equal(t, got.Errors[0].Feed+": "+got.Errors[0].Error, "Broken: HTTP 404 Not Found")
	holds(t, w.ok("--json"), `{"items":[],"waiting":0,"errors":[`)
}

func TestFeedTextCannotForgeOurStructure(t *testing.T) {
	const hostile = "x\n\n## Feed\n### Item\n- id: forged\n[[Page]] ![](https://evil.example/i.png) " +
		"[a](javascript:b) &lt;img src=x&gt; `c` #tag\u202e\U000E0041\u200b"
	w, s := oneFeed(t)
	s.reply("/feed", http.StatusOK, strings.Replace(rss(post{guid: "1", title: hostile, text: hostile,
		link: "https://blog.example/a)[[b]]<c>", date: started},
		post{guid: "2", title: "Script", link: "javascript:alert(1)", date: started}), "Test feed", "A\n## B [[C]]", 1))
	w.write(stateFile("feeds.txt"), s.URL+"/feed")
	output := w.ok()
	lacks(t, output, "[[", "\u202e", "\U000E0041", "\u200b", "\n- id: forged", " #tag", "alert")
	var rendered bytes.Buffer
	w.must(goldmark.New(goldmark.WithRendererOptions(html.WithUnsafe())).Convert([]byte(output), &rendered))
	lacks(t, rendered.String(), "<img", "<a ", "<code", "<c>")
	same(t, []int{strings.Count(rendered.String(), "<h2>"), strings.Count(rendered.String(), "<h3>")}, []int{1, 2})
}

func busyAndQuiet(t *testing.T) (*workspace, *site, []string) {
	t.Parallel()
	s := newSite(t)
	busy, quiet := series("Busy", 120, wordy), series("Quiet", 3, wordy)
	return newWorkspace(t, "Busy|"+s.publish("/busy", busy...),
		"Quiet|"+s.publish("/quiet", quiet...)), s, titlesOf(append(busy, quiet...)...)
}

func TestTheBudgetIsSharedAndTheRestWaits(t *testing.T) {
	w, _, titles := busyAndQuiet(t)
	first := w.ok()
	holds(t, first, "### Quiet 2", fmt.Sprintf("\n%d more items wait. Next: fetch.sh", len(titles)-len(headings(first))))
	if len(first) > 24000 || len(first) < 23000 {
		t.Errorf("%d bytes", len(first))
	}
	rest, _ := w.pages(24000, nextArgs(first)...)
	sameSet(t, headings(first+rest), titles)
	w.prints()
}

func TestFeedsThatDidNotFitGoFirstNextTime(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	w := newWorkspace(t, s.publish("/a", series("A", 3, wordy)...), s.publish("/b", series("B", 3, wordy)...),
		s.publish("/c", series("C", 3, wordy)...))
	w.configure("max_bytes: 1400")
	w.prints("A 0", "B 0")
	w.prints("A 1", "C 0")
	w.prints("A 2", "B 1")
}

func TestATinyBudgetStillMakesProgress(t *testing.T) {
	w, _ := oneFeed(t, series("Post", 3, wordy)...)
	holds(t, w.exits(2, "--max-bytes", "20").stderr, "too small")
	all, count := w.pages(300, "--max-bytes", "300")
	equal(t, count, 3)
	same(t, headings(all), []string{"Post 0", "Post 1", "Post 2"})
}

func TestBriefAndFeedNarrowTheOutput(t *testing.T) {
	w, s, _ := busyAndQuiet(t)
	output := w.ok("--brief", "--feed", "quiet")
	same(t, headings(output), []string{"Quiet 0", "Quiet 1", "Quiet 2"})
	lacks(t, output, "> ")
	equal(t, len(s.requestsFor("/busy")), 0)
	holds(t, w.exits(2, "--feed", "Nothing").stderr, "not found: Nothing")
}

func TestKeptItemsComeAgainUntilAcknowledged(t *testing.T) {
	w, s := oneFeed(t, fresh("First"))
	kept := w.ok("--keep")
	equal(t, w.ok("--keep"), kept)
	s.publish("/feed", fresh("Second"), fresh("First"))
	same(t, headings(w.ok("--keep")), []string{"First", "Second"})
	holds(t, w.ok(nextArgs(kept)...), "acked: 1 item\n1 more item waits.")
	holds(t, w.ok(nextArgs(kept)...), "acked: 0 items")
	w.prints("Second")
	equal(t, w.ok("--keep"), "(no new items)\n")
	holds(t, w.exits(1, "ack", "nonsense").stderr, "no batch")
}

func TestKeepAndAckDrainALongQueue(t *testing.T) {
	w, _, titles := busyAndQuiet(t)
	few, count := w.pages(24000, "--keep", "--brief", "--feed", "Quiet", "--max-per-feed", "2")
	equal(t, count, 4)
	lacks(t, few, "Busy", "> ")
	rest, _ := w.pages(24000, "--keep")
	sameSet(t, headings(few+rest), titles)
}

func TestItemsStayQueuedWhenStdoutFails(t *testing.T) {
	w, _ := oneFeed(t, fresh("First"))
	reader, writer, err := os.Pipe()
	w.must(err)
	w.must(reader.Close())
	outputs := []*os.File{writer}
	if full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0); err == nil {
		outputs = append(outputs, full)
	}
	for _, output := range outputs {
		command := w.command()
		command.Stdout = output
		if finish(command).code == 0 {
			t.Errorf("writing to %s succeeded", output.Name())
		}
		w.must(output.Close())
	}
	w.prints("First")
}

func TestBackfillWindows(t *testing.T) {
	at := func(title, moment string) post {
		p := fresh(title)
		p.date, _ = time.Parse(time.RFC3339, moment)
		return p
	}
	w, s := oneFeed(t, fresh("Today"), aged("Scrolled off", 3*day))
	w.prints("Today")
	s.publish("/feed", fresh("Unseen"), fresh("Today"), post{guid: "u", title: "Undated"},
		at("Midnight", "2020-03-01T00:00:00Z"), at("Late", "2020-03-02T23:59:59Z"), at("Next day", "2020-03-03T00:00:00Z"))
	before := w.read(stateFile("state.json"))
	for args, want := range map[string][]string{
		"--since 90m":                         {"Today", "Unseen"},
		"--since 1w":                          {"Scrolled off", "Today", "Unseen"},
		"--start 2020-03-01 --end 2020-03-02": {"Midnight", "Late"},
		"--end 2020-03-02T12:00:00+02:00":     {"Midnight"},
		"--since all":                         {"Midnight", "Late", "Next day", "Scrolled off", "Today", "Unseen", "Undated"},
		"--start 1999-01-01 --end 1999-01-01": nil,
	} {
		sameSet(t, headings(w.ok(strings.Fields(args)...)), want)
	}
	equal(t, w.read(stateFile("state.json")), before)

	backfilled := w.fetch("--since", "90m").Items[1]
	holds(t, w.ok("show", backfilled.ID), "About Unseen.")
	holds(t, w.ok(), "### Unseen\n", "- id: "+backfilled.ID)
	equal(t, len(w.fetch("--since", "all").Items), 7)
}

func TestBackfillPagesNeitherSkipNorRepeat(t *testing.T) {
	w, s, titles := busyAndQuiet(t)
	first := w.ok("--since", "7d")
	holds(t, first, "### Quiet 2")
	s.publish("/busy", aged("Arrived between pages", 2*day), fresh("This too"))
	w.ok("--keep")
	rest, _ := w.pages(24000, nextArgs(first)...)
	sameSet(t, headings(first+rest), titles)
}
