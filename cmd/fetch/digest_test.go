package main

import (
	"io"
	"io/fs"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"
)

// These zones are 26 hours apart, so the second is always on a later date than the first.
const earlierDay, laterDay = "--timezone=Etc/GMT+12", "--timezone=Etc/GMT-14"

func numbered(digest string) []string {
	var titles []string
	for _, match := range regexp.MustCompile(`(?m)^\d+\. \[?([^]—]*[^]— ])`).FindAllStringSubmatch(digest, -1) {
		titles = append(titles, match[1])
	}
	return titles
}

func (w *workspace) digestFiles() []string {
	files, _ := fs.Glob(os.DirFS(w.dir), stateFile("digests/*.md"))
	return files
}

func TestTheDigestIsPrintedAndSavedAndConsumesNothing(t *testing.T) {
	w, s := oneFeed(t, fresh("First"), post{guid: "2", title: "Script [x](y)",
		text: "Sign up at https://spam.example today, friends.", link: "javascript:alert(1)", date: started})
	w.write(stateFile("feeds.txt"), "Blog|"+s.URL+"/feed\nBroken|"+s.URL+"/missing")
	digest := w.ok("digest")
	holds(t, digest, "# RSS digest — 20", "2 items from 1 source.",
		". [First](https://blog.example/first) — Blog, 20", "About First.",
		"Summaries: extractive.", "Feeds that failed: Broken (HTTP 404 Not Found)")
	lacks(t, digest, "javascript", "[x](y)")
	equal(t, w.read(w.digestFiles()[0]), digest)
	equal(t, w.ok("digest", "--no-fetch"), digest)
	equal(t, len(s.requestsFor("/feed")), 1)
	equal(t, len(w.fetch().Items), 2)

	chinese := w.ok("digest", "--lang", "zh", "--no-links", "--out", "out/today.md")
	holds(t, chinese, "每日摘要", "First")
	lacks(t, chinese, "https://")
	equal(t, w.read("out/today.md"), chinese)
	holds(t, w.ok("status"), "out/today.md")
}

func TestNoItemIsInTwoDaysDigests(t *testing.T) {
	w, s := oneFeed(t, fresh("First"))
	w.prints("First")
	same(t, numbered(w.ok("digest", earlierDay)), []string{"First"})
	s.publish("/feed", fresh("Second"), fresh("First"))
	sameSet(t, numbered(w.ok("digest", earlierDay)), []string{"First", "Second"})
	s.publish("/feed", fresh("Third"))
	sameSet(t, numbered(w.ok("digest", earlierDay, "--max-items", "2")), []string{"First", "Second"})
	equal(t, len(numbered(w.ok("digest", earlierDay, "--max-items", "1"))), 1)
	equal(t, len(numbered(w.read(w.digestFiles()[0]))), 2)
	sameSet(t, numbered(w.ok("digest", "--since", "2d")), []string{"First", "Second", "Third"})
	same(t, numbered(w.ok("digest", laterDay)), []string{"Third"})
	sameSet(t, numbered(w.ok("digest", earlierDay)), []string{"First", "Second"})
	equal(t, len(w.digestFiles()), 2)
}

func TestADigestTooLongForTheWebhookKeepsItsFile(t *testing.T) {
	w, s := oneFeed(t, series("Post", 200, sevenSentences)...)
	w.configure("deliver: {to: agents, webhook: " + s.reply("/hook", http.StatusOK, "") + "}")
	w.ok("digest", "--max-items", "200")
	equal(t, len(s.requestsFor("/hook")), 1)
	equal(t, len(numbered(w.read(w.digestFiles()[0]))), 200)
}

func TestWhatArrivesAfterDeliveryWaitsForTomorrow(t *testing.T) {
	w, s := oneFeed(t, fresh("First"))
	w.configure("deliver: {webhook: " + s.reply("/hook", http.StatusOK, "") + "}")
	w.ok("digest", earlierDay, "--out", "mine.md")
	equal(t, len(s.requestsFor("/hook")), 0)
	w.ok("digest", earlierDay)
	s.publish("/feed", fresh("Second"))
	same(t, numbered(w.ok("digest", earlierDay)), []string{"First"})
	same(t, numbered(w.ok("digest", laterDay)), []string{"Second"})
	equal(t, len(s.requestsFor("/hook")), 2)
}

func TestLaterCopiesAreOneStoryAndARepeatOnlyIfItWasShown(t *testing.T) {
	t.Parallel()
	s, shown, counted := newSite(t), fresh("Shown"), aged("Counted", 2*time.Hour)
	w := newWorkspace(t, "A|"+s.publish("/a", shown, counted), "B|"+s.publish("/b"), "C|"+s.publish("/c"))
	same(t, numbered(w.ok("digest", earlierDay, "--max-items", "1")), []string{"Shown"})
	s.publish("/b", shown, counted)
	s.publish("/c", shown, counted)
	digest := w.ok("digest", laterDay)
	same(t, numbered(digest), []string{"Counted", "Shown"})
	holds(t, digest, "About Counted.\n   - also in: C", "The same story was in A earlier.")

	// A third day, on which the story that only a copy told comes again.
	w.sql(`UPDATE digests SET record = replace(record, '"day":"2', '"day":"1')`)
	w.ok("add", s.publish("/d", counted))
	holds(t, w.ok("digest"), "1. [Counted]", "The same story was in A earlier.")
}

func TestAnEmptyDaySaysSo(t *testing.T) {
	w, _ := oneFeed(t, aged("Old", 3*day))
	model := w.withNamedModel("Invented.")
	holds(t, w.ok("digest"), "No new items.")
	equal(t, len(model.requestsFor(chatPath)), 0)
}

func TestTheDigestChoosesSharedStoriesThenEachFeedInTurn(t *testing.T) {
	t.Parallel()
	s, shared := newSite(t), aged("Shared story", 20*time.Hour)
	w := newWorkspace(t, s.publish("/busy", append(series("Busy", 30, nil), shared)...),
		s.publish("/quiet", aged("Quiet", 9*time.Hour)), s.publish("/copy", shared))
	digest := w.ok("digest", "--max-items", "4")
	same(t, numbered(digest), []string{"Shared story", "Busy 29", "Quiet", "Busy 28"})
	holds(t, digest, "32 items from 3 sources.", "28 more items not shown.")
	cut, _ := w.pages(1500, "digest", "--max-items", "32", "--max-bytes", "1500")
	holds(t, cut, "The whole digest is in ")
	equal(t, len(numbered(w.read(w.digestFiles()[0]))), 32)
}

func TestDigestModes(t *testing.T) {
	w, _ := oneFeed(t, series("Post", 3, sevenSentences)...)
	model := w.withNamedModel("The model wrote this first. And then it wrote a good deal more than this.")
	digest := w.ok("digest", "--max-length", "40")
	holds(t, digest, "The model wrote this first.\n", "Summaries: llm:gpt-6-luna.")
	equal(t, len(model.requestsFor(chatPath)), 1)
	equal(t, strings.Count(w.ok("digest", "--mode", "single"), "The model wrote this first."), 3)
	equal(t, len(model.requestsFor(chatPath)), 4)
}

func TestAFailedDeliveryIsRetriedAndASuccessfulOneIsNot(t *testing.T) {
	w, s := oneFeed(t, fresh("Hello @channel"))
	w.configure("deliver:\n  to: agents\n  webhook: " + s.reply("/hook/secret-path", http.StatusBadGateway, ""))
	warning := w.exits(0, "digest", earlierDay).stderr
	holds(t, warning, "not delivered yet")
	lacks(t, warning, "secret-path")
	equal(t, len(w.digestFiles()), 1)

	posted := make(chan string, 9)
	s.handle("/hook/secret-path", func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		posted <- decode[struct{ Text string }](t, string(body)).Text
	})
	w.ok("digest", laterDay)
	equal(t, len(w.digestFiles()), 0)
	w.ok("digest", laterDay)
	equal(t, len(posted), 2)
	text := <-posted
	holds(t, text, "Hello")
	lacks(t, text, " @channel")
}
