package skill_test

import (
	"context"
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

	"github.com/rss-ingest/rss-ingest/internal/config"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/queue"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/state/lists"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "2027")
	_ = flag.Set("rapid.nofailfile", "true")
	startCompression()
	m.Run()
}

// startCompression makes the shared compressor and decompressor. They hold
// channels, which no other test could use if a synctest bubble made them.
func startCompression() {
	state.Compress("")
	absent := state.Store{Folder: lists.Folder{Dir: "no such folder"}}
	_ = absent.Use(context.Background(), func(db *state.DB) error {
		_, err := db.Texts.HTML(&state.Item{})
		return err
	})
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

func newSkill(t testing.TB, feeds ...string) *skill.Skill {
	s := &skill.Skill{Settings: config.Defaults(), Dir: t.TempDir(), Now: time.Now, Warn: func(string) {}}
	s.Settings.Retries, s.Settings.Vault = 0, filepath.Join(s.Dir, "vault")
	subscribe(t, s, feeds...)
	return s
}

func subscribe(t testing.TB, s *skill.Skill, feeds ...string) {
	if err := os.WriteFile(filepath.Join(s.Dir, "feeds.txt"), []byte(strings.Join(feeds, "\n")), 0o600); err != nil {
		t.Fatal(err)
	}
}

func rssItem(guid, title, link, text string, date time.Time) string {
	return fmt.Sprintf("<item><guid>%s</guid><title>%s</title><link>%s</link>"+
		"<description><![CDATA[%s]]></description><pubDate>%s</pubDate></item>",
		guid, title, link, text, date.Format(time.RFC1123Z))
}

func rssFeed(items ...string) string {
	return "<rss><channel>" + strings.Join(items, "") + "</channel></rss>"
}

// take fetches as an agent does, with room for so many items, or for all if that is 0.
// It returns the items, and their batch if they are kept. send stands for printing them.
func take(t testing.TB, s *skill.Skill, request queue.Request, room int, send func() error) ([]skill.ShownItem, string, error) {
	fetched, err := queue.Fetch(t.Context(), s, request)
	if err != nil {
		t.Fatal(err)
	}
	defer fetched.Close()
	var items []skill.ShownItem
	for _, listed := range fetched.Items {
		if room == 0 || len(items) < room {
			items = append(items, listed.ShownItem)
		}
	}
	batch := fetched.Batch(items)
	err = fetched.HandOver(t.Context(), batch, send)
	if !fetched.Keep {
		return items, "", err
	}
	return items, batch.ID, err
}

func fetchItems(t testing.TB, s *skill.Skill, request queue.Request, room int) (items []skill.ShownItem, batchID string) {
	items, batchID, err := take(t, s, request, room, func() error { return nil })
	if err != nil {
		t.Fatal(err)
	}
	return items, batchID
}
