package main

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// recorder keeps the bodies of the requests to one path of a site.
type recorder struct {
	mutex  sync.Mutex
	bodies []string
}

// record answers each request with the status and body that answer gives for its number, counted from 0.
func (s *site) record(path string, answer func(number int) (int, string)) *recorder {
	r := &recorder{}
	s.handle(path, func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		r.mutex.Lock()
		defer r.mutex.Unlock()
		status, reply := answer(len(r.bodies))
		r.bodies = append(r.bodies, string(body))
		w.WriteHeader(status)
		_, _ = io.WriteString(w, reply)
	})
	return r
}

func always(body string) func(int) (int, string) {
	return func(int) (int, string) { return http.StatusOK, body }
}

// take returns the bodies that have come so far.
func (r *recorder) take() []string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return append([]string{}, r.bodies...)
}

func (r *recorder) all() string { return strings.Join(r.take(), "\n") }

// withRecordedModel sets a model up through the environment alone.
func (w *workspace) withRecordedModel() (*site, *recorder) {
	model := w.withModel("")
	return model, model.record(chatPath, always(chatReply("The model's words.", "stop")))
}

func TestAKeyInTheEnvironmentIsAnnouncedAndSparesPrivateFeeds(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	// The site is also the proxy, so that its feeds can have a public name.
	public := func(address string) string { return strings.Replace(address, s.URL, "http://news.example", 1) }
	withHeader := public(s.publish("/header", fresh("Boardroom")))
	w := newWorkspace(t, public(s.publish("/open", fresh("Harbour"))), withHeader,
		public(s.publish("/private", fresh("Payroll")))+"?token=0a1b2c3d4e5f6a7b", s.publish("/lan", fresh("Intranet")))
	w.env = append(w.env, "HTTP_PROXY="+s.URL)
	perFeed := "per_feed: [{feed: '" + withHeader + "', headers: {X-Key: letmein-123}}]\n"
	w.configure(perFeed)
	model, sent := w.withRecordedModel()
	host := strings.TrimPrefix(model.URL, "http://")
	holds(t, w.ok("status"), "model: gpt-6-luna at "+host+" (from the environment")

	commands := []string{"summarize", "digest", "digest --mode single", "digest --since 2d --lang zh"}
	for _, command := range commands {
		got := w.exits(0, strings.Fields(command)...)
		holds(t, got.stdout, "The model's words.", "About Payroll.", "About Boardroom.", "About Intranet.")
		holds(t, got.stderr, "note: sending feed text to gpt-6-luna at "+host, "set model.name")
	}
	holds(t, sent.all(), "Harbour")
	lacks(t, sent.all(), "Payroll", "Boardroom", "Intranet")

	equal(t, w.exits(0, "digest", "--model", "picked").stderr, "")
	holds(t, sent.all(), "Payroll", "Boardroom", "Intranet")
	w.configure(perFeed + "model: {name: mine}")
	equal(t, strings.Count(w.ok("summarize"), "llm:mine"), 4)
	holds(t, w.ok("status"), "model: mine at "+host+"\n")

	w.write("job.json", fmt.Sprintf(`{"rssUrls": [%q], "openaiBaseUrl": %q}`, withHeader, s.URL))
	holds(t, w.exits(2, "summarize", "--input", "job.json").stderr, "not sent to a job's server")
	w.configure("model: {enabled: false}")
	holds(t, w.ok("status"), "model: none")
	lacks(t, w.ok("summarize", "--model", "picked"), "llm")
}

func TestTheMCPServerNeedsANamedModel(t *testing.T) {
	w, _ := oneFeed(t, fresh("Harbour"))
	_, sent := w.withRecordedModel()
	tools := []string{"rss_digest", "rss_summarize"}
	unnamed := w.connect()
	for _, tool := range tools {
		holds(t, unnamed.use(tool, `{}`), "About Harbour.", "set model.name")
	}
	equal(t, sent.all(), "")
	named := w.connect("--model", "default")
	for _, tool := range tools {
		holds(t, named.use(tool, `{}`), "llm:gpt-6-luna")
	}
}

func TestWatchNeedsANamedModel(t *testing.T) {
	t.Parallel()
	for setting, method := range map[string]string{"": "extractive", "model: {name: mine}": "llm:mine"} {
		s := newSite(t)
		w := newWorkspace(t, s.publish("/feed", fresh("Harbour")))
		_, sent := w.withRecordedModel()
		posted := s.record("/hook", always(""))
		w.configure(setting + "\ndeliver: {webhook: " + s.URL + "/hook}")
		watch := w.command("watch", "--digest-time", "00:00")
		w.must(watch.Start())
		for deadline := time.Now().Add(time.Minute); posted.all() == "" && time.Now().Before(deadline); {
			time.Sleep(20 * time.Millisecond)
		}
		w.must(watch.Process.Signal(syscall.SIGTERM))
		w.must(watch.Wait())
		holds(t, posted.all(), "Summaries: "+method+".")
		equal(t, sent.all() == "", setting == "")
	}
}

func TestTheDefaultModelIsAskedInItsOwnDialect(t *testing.T) {
	w, s := oneFeed(t, fresh("Harbour"))
	sent := s.record("/openai/deployments/d/chat/completions", always(chatReply("Gist.", "stop")))
	w.configure("model: {api_key: azure-key-123, base_url: '" + s.URL + "/openai/deployments/d?api-version=1'}")
	holds(t, w.ok("summarize"), "llm:gpt-6-luna")
	holds(t, sent.all(), `"model":"gpt-6-luna"`, `"reasoning_effort":"none"`, `"max_completion_tokens"`)
	lacks(t, sent.all(), `"max_tokens"`, "temperature")
	equal(t, s.lastRequest("/openai/deployments/d/chat/completions").URL.RawQuery, "api-version=1")
}

func TestAReplyThatBrokeOffIsNeitherUsedNorCached(t *testing.T) {
	w, _ := oneFeed(t, fresh("Harbour"))
	model := w.withNamedModel("")
	for _, reason := range []string{"insufficient_system_resource", "error"} {
		model.reply(chatPath, http.StatusOK, chatReply("The board will not", reason))
		records, warning := w.summarize()
		equal(t, records[0]["summary"], "About Harbour.")
		holds(t, warning, "cut off")
	}
	model.reply(chatPath, http.StatusOK, chatReply("The board will not object.", "stop"))
	records, _ := w.summarize()
	equal(t, records[0]["summary"], "The board will not object.")
}

func TestCSVBeginsWithAByteOrderMark(t *testing.T) {
	w, _ := oneFeed(t, fresh("Café"))
	csv := w.ok("summarize", "--format", "csv")
	equal(t, strings.Index(csv, "\uFEFFfeedUrl,"), 0)
	holds(t, csv, ",Café,")
}
