package skill

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "2027")
	_ = flag.Set("rapid.nofailfile", "true")
	m.Run()
}

// serve starts a loopback server whose handlers run one at a time, with mutex held.
// It keeps no connection open, so that a client on a fake clock ends with its request.
func serve(t testing.TB, mutex *sync.Mutex, handler http.HandlerFunc) string {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mutex.Lock()
		defer mutex.Unlock()
		handler(w, r)
	}))
	server.Config.SetKeepAlivesEnabled(false)
	server.Start()
	t.Cleanup(server.Close)
	return server.URL
}

func newSkill(t testing.TB, feeds ...string) *Skill {
	s := &Skill{Settings: DefaultSettings(), Dir: t.TempDir(), Now: time.Now, Warn: func(string) {}, Spell: func(call Call) string { return call.Name }}
	s.Settings.Retries, s.Settings.Vault = 0, filepath.Join(s.Dir, "vault")
	subscribe(t, s, feeds...)
	return s
}

func subscribe(t testing.TB, s *Skill, feeds ...string) {
	if err := os.WriteFile(s.store().FeedListPath(), []byte(strings.Join(feeds, "\n")), 0o600); err != nil {
		t.Fatal(err)
	}
}

func rssItem(guid, title, link, text string, date time.Time) string {
	return fmt.Sprintf("<item><guid>%s</guid><title>%s</title><link>%s</link><description><![CDATA[%s]]></description><pubDate>%s</pubDate></item>",
		guid, title, link, text, date.Format(time.RFC1123Z))
}

func rssFeed(items ...string) string {
	return "<rss><channel>" + strings.Join(items, "") + "</channel></rss>"
}

func fetchJSON(t testing.TB, s *Skill, request FetchRequest, maxBytes int) (page sheet) {
	var printed bytes.Buffer
	if err := s.Fetch(t.Context(), request, Output{W: &printed, JSON: true, MaxBytes: maxBytes}); err != nil && !errors.Is(err, errUnreachable) {
		t.Fatal(err)
	}
	if err := json.Unmarshal(printed.Bytes(), &page); err != nil {
		t.Fatal(err)
	}
	return page
}
