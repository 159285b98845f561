package main

import (
	"encoding/csv"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

const chatPath = "/v1/chat/completions"

func chatReply(content, finish string) string {
	return fmt.Sprintf(`{"choices":[{"message":{"role":"assistant","content":%q},"finish_reason":%q}],`+
		`"usage":{"total_tokens":100}}`, content, finish)
}

// withModel points the workspace at a loopback chat server that answers with content.
func (w *workspace) withModel(content string) *site {
	model := newSite(w)
	model.reply(chatPath, http.StatusOK, chatReply(content, "stop"))
	w.env = append(w.env, "OPENAI_BASE_URL="+model.URL+"/v1", "OPENAI_API_KEY=sk-env-secret")
	return model
}

// withNamedModel also names the model, without which it is sent nothing from a feed on loopback.
func (w *workspace) withNamedModel(content string) *site {
	w.configure("model: {name: gpt-6-luna}")
	return w.withModel(content)
}

func sevenSentences(_ int, p *post) {
	p.text = "<figure><figcaption>A photo.</figcaption></figure><p>Dr. Lee shipped v1.2 of " + p.title +
		" in the U.S. today. It has a second point. " +
		"It has a third point. It has a fourth point. It has a fifth point. It has a sixth point. It has a seventh point.</p>"
}

func (w *workspace) summarize(args ...string) ([]map[string]string, string) {
	w.Helper()
	got := w.exits(0, append([]string{"summarize"}, args...)...)
	return decode[[]map[string]string](w, got.stdout), got.stderr
}

func TestSummarizeNeedsNoWorkspace(t *testing.T) {
	t.Parallel()
	posts := series("Post", 120, sevenSentences)
	w, address := newWorkspace(t), newSite(t).publish("/feed", posts...)
	records, _ := w.summarize(address)
	equal(t, len(records), 10)
	if !regexp.MustCompile(`^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$`).MatchString(records[0]["scrapedAt"]) {
		t.Errorf("scrapedAt is %q", records[0]["scrapedAt"])
	}
	want := map[string]string{
		"feedUrl": address, "feedTitle": "Test feed", "title": "Post 119", "link": posts[119].link,
		"pubDate":       posts[119].date.Format(http.TimeFormat),
		"summary":       "Dr. Lee shipped v1.2 of Post 119 in the U.S. today. It has a second point. It has a third point.",
		"summaryLength": "medium", "summaryMethod": "extractive", "scrapedAt": records[0]["scrapedAt"],
	}
	if !maps.Equal(records[0], want) {
		t.Errorf("got %v", records[0])
	}
	for args, want := range map[string][2]int{"--length short --max-items 0": {1, 0},
		"--length long --max-items 500": {100, 5}} {
		records, _ = w.summarize(append(strings.Fields(args), address)...)
		equal(t, [2]int{len(records), strings.Count(records[0]["summary"], "It has")}, want)
	}
	left, _ := os.ReadDir(w.dir)
	equal(t, len(left), 0)
}

func TestSummarizeFormats(t *testing.T) {
	w, _ := oneFeed(t, post{guid: "1", title: `=HYPERLINK("x") [[y]]`, date: started}, fresh("Plain"))
	rows, err := csv.NewReader(strings.NewReader(w.ok("summarize", "--format", "csv"))).ReadAll()
	w.must(err)
	same(t, []string{rows[0][2], rows[1][2], rows[1][5], rows[2][2]},
		[]string{"title", `'=HYPERLINK("x") [[y]]`, `'=HYPERLINK("x") [[y]]`, "Plain"})
	lines := slices.Collect(strings.Lines(w.ok("summarize", "--format", "jsonl")))
	equal(t, decode[map[string]string](t, lines[1])["title"], "Plain")
	markdown := w.ok("summarize", "--format", "markdown")
	holds(t, markdown, "## Test feed\n", "### Plain\n", "> About Plain.")
	lacks(t, markdown, "[[")
	equal(t, len(w.fetch().Items), 2) // nothing was consumed
}

func TestSummarizeGoesOnPastBadFeeds(t *testing.T) {
	t.Parallel()
	s, w := newSite(t), newWorkspace(t)
	bad := []string{s.URL + "/missing", s.publish("/empty"), s.page("/page", "<html></html>"), "not-a-url"}
	records, warnings := w.summarize(append(bad, s.publish("/good", fresh("Good")))...)
	same(t, []int{len(records), strings.Count(warnings, "warning: ")}, []int{1, 4})
	records, warnings = w.summarize(bad...)
	equal(t, len(records), 0)
	holds(t, warnings, "no feed gave any items")
	w.write("job.json", `{"rssUrls": []}`)
	holds(t, w.exits(2, "summarize", "--input", "job.json").stderr, "no valid http(s)")
}

func TestModelSummariesAreCachedAndStayText(t *testing.T) {
	w, _ := oneFeed(t, series("Post", 3, sevenSentences)...)
	model := w.withNamedModel("<think>hm</think>The gist, see [here](https://evil.example).\n\n## Forged")
	w.ok("--keep")
	records, _ := w.summarize("--no-llm")
	equal(t, records[0]["summaryMethod"], "extractive")
	equal(t, len(model.requestsFor(chatPath)), 0)
	for range 2 {
		records, _ = w.summarize()
		equal(t, records[2]["summaryMethod"], "llm:gpt-6-luna")
		equal(t, len(model.requestsFor(chatPath)), 3)
	}
	equal(t, model.lastRequest(chatPath).Header.Get("Authorization"), "Bearer sk-env-secret")
	markdown := w.ok("summarize", "--format", "markdown", "--model", "other")
	holds(t, markdown, "The gist")
	lacks(t, markdown, "evil.example", "\n## Forged", "hm<")
	equal(t, len(model.requestsFor(chatPath)), 6)
}

func TestTheBudgetIsSharedBeforeTheModelIsCalled(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	w := newWorkspace(t, s.publish("/a", series("A", 10, sevenSentences)...),
		s.publish("/b", series("B", 10, sevenSentences)...))
	model := w.withNamedModel("Short.")
	records, warning := w.summarize("--max-bytes", "2000")
	holds(t, warning, "left out")
	same(t, []string{records[0]["title"], records[(len(records)+1)/2]["title"]}, []string{"A 9", "B 9"})
	equal(t, len(model.requestsFor(chatPath)), len(records))
}

func TestEveryModelFailureFallsBack(t *testing.T) {
	t.Parallel()
	answer := func(status int, body string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(status)
			_, _ = fmt.Fprint(w, body)
		}
	}
	silent := func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		hang(w, r)
	}
	for name, test := range map[string]struct {
		model http.HandlerFunc
		args  string
	}{
		"bad key":      {answer(401, `{"error":{"message":"Incorrect key sk-env-secret"}}`), ""},
		"rate limited": {answer(429, `{"error":{"message":"slow down"}}`), ""},
		"empty":        {answer(200, chatReply("", "stop")), ""},
		"cut off":      {answer(200, chatReply("Half a sen", "length")), ""},
		"not JSON":     {answer(200, "<html>"), ""},
		"timeout":      {silent, "--timeout 2"},
		"deadline":     {silent, "--deadline 3s"},
	} {
		t.Run(name, func(t *testing.T) {
			w, _ := oneFeed(t, series("Post", 10, sevenSentences)...)
			model := w.withNamedModel("")
			model.handle(chatPath, test.model)
			records, warnings := w.summarize(strings.Fields(test.args)...)
			equal(t, len(records), 10)
			for _, record := range records {
				equal(t, record["summaryMethod"], "extractive (llm-fallback)")
				holds(t, record["summary"], "Dr. Lee")
			}
			equal(t, strings.Count(warnings, "warning: "), 1)
			lacks(t, warnings, "sk-env-secret")
			if calls := len(model.requestsFor(chatPath)); name == "bad key" && calls > 4 {
				t.Errorf("%d calls with a bad key", calls)
			}
		})
	}
}

func TestAnEndpointNamedInAFileGetsOnlyItsOwnKey(t *testing.T) {
	w, s := oneFeed(t, series("Post", 2, sevenSentences)...)
	fromEnvironment := w.withNamedModel("From the environment.")
	s.reply(chatPath, http.StatusOK, chatReply("From the file.", "stop"))
	for key, header := range map[string]string{"": "", "sk-file": "Bearer sk-file"} {
		w.write("job.json", fmt.Sprintf(`{"rssUrls": [%q], "summaryLength": "short", "maxItemsPerFeed": 1,
			"requestTimeoutSecs": 900,
			"openaiApiKey": %q, "model": %q, "openaiBaseUrl": %q}`, s.URL+"/feed", key, "model"+key, s.URL+"/v1"))
		records, _ := w.summarize("--input", "job.json")
		equal(t, fmt.Sprint(len(records), records[0]["summary"], records[0]["summaryLength"]), "1From the file.short")
		equal(t, s.lastRequest(chatPath).Header.Get("Authorization"), header)
	}
	w.configure("model: {base_url: " + s.URL + "/v1, name: local}")
	holds(t, w.ok("digest"), "From the file.", "llm:local")
	equal(t, s.lastRequest(chatPath).Header.Get("Authorization"), "")
	equal(t, len(fromEnvironment.requestsFor(chatPath)), 0)
}

func TestLookAlikesStayApart(t *testing.T) {
	t.Parallel()
	like := func(title, link string, hoursBeforeMidnight time.Duration) post {
		return post{guid: link, title: title, link: "https://" + link, text: title + " inside.",
			date: started.Truncate(day).Add(-hoursBeforeMidnight * time.Hour)}
	}
	s := newSite(t)
	w := newWorkspace(t,
		s.publish("/a", like("Weekly links", "a.example/1", 3), like("Changelog", "a.example/log#1", 2),
			like("Changelog", "a.example/log#2", 3),
			like("v2.0", "a.example/2", 1), like("", "a.example/3", 1), like("Apple releases new iPhone today", "a.example/4",
				1)),
		s.publish("/b", like("Weekly links", "b.example/1", 30), like("v2.0", "b.example/2", 1), like("", "b.example/3", 1),
			like("Apple Releases New iPhone Today!", "b.example/4", 1)))
	var merged []string
	for _, item := range w.fetch("--first-sight", "3d").Items {
		if len(item.AlsoIn) > 0 {
			merged = append(merged, item.Title)
		}
	}
	same(t, merged, []string{"Apple releases new iPhone today"})
}

func TestDuplicateStoriesAreOneItem(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	story := fresh("Council approves the new harbour bridge")
	tracked, reworded, later := story, fresh("Council Approves the New Harbour Bridge!"), story
	tracked.link = "http://www.blog.example/council-approves-the-new-harbour-bridge?utm_source=b"
	tracked.title = "Bridge vote"
	reworded.link, reworded.text = "https://c.example/bridge", "Another report."
	w := newWorkspace(t, "A|"+s.publish("/a", story, aged("Tool v1.2.3 released", 2*time.Hour)),
		"B|"+s.publish("/b", tracked, fresh("Tool v1.2.4 released")), "C|"+s.publish("/c", reworded), "D|"+s.publish("/d"))
	equal(t, len(w.fetch("--since", "1d").Items[1].AlsoIn), 2)
	first := w.fetch("--keep").Items[1]
	same(t, []string{first.AlsoIn[0].Feed, first.AlsoIn[1].Link}, []string{"B", reworded.link})
	holds(t, w.ok("digest"), "1. ["+story.title, "- also in: C (https://c.example/bridge)", "3 items from 3 sources")
	holds(t, w.prints("Tool v1.2.3 released", story.title, "Tool v1.2.4 released").stdout,
		"- also in: B ("+tracked.link+")\n")

	s.publish("/d", later)
	lines := strings.Split(strings.TrimSpace(w.ok()), "\n")
	equal(t, len(lines), 3)
	holds(t, lines[2], "- same story as "+first.ID+" A")
	w.prints()
}
