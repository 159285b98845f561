package skill

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mmcdole/gofeed"

	"github.com/rss-ingest/rss-ingest/internal/config"
	"github.com/rss-ingest/rss-ingest/internal/feed"
)

// BenchmarkSearch searches 90 days of 200 items, each about 3 KB of HTML.
func BenchmarkSearch(b *testing.B) {
	random, now := rand.New(rand.NewPCG(1, 2)), time.Now().Add(-90*config.Day)
	words := rand.NewZipf(random, 1.1, 2, 20000)
	site := serve(b, &sync.Mutex{}, func(w http.ResponseWriter, _ *http.Request) {
		items := make([]string, 200)
		for i := range items {
			var text strings.Builder
			for range 8 {
				text.WriteString(`<p class="body">The 数据库 &amp; café`)
				for range 45 {
					fmt.Fprint(&text, " word", words.Uint64())
				}
				text.WriteString(".</p>")
			}
			id := fmt.Sprint(random.Uint64())
			items[i] = rssItem(id, fmt.Sprint("On word", words.Uint64(), " and ", id), "https://blog.example/"+id, text.String(), now)
		}
		_, _ = io.WriteString(w, rssFeed(items...))
	})
	s := newSkill(b, site)
	s.Now = func() time.Time { return now }
	for range 90 {
		now = now.Add(config.Day)
		fetchItems(b, s, FetchRequest{Brief: true}, 0)
	}
	for _, query := range []string{"word9000", "the word1", "数据库", "café"} {
		b.Run(query, func(b *testing.B) {
			for b.Loop() {
				if _, err := s.Search(b.Context(), SearchRequest{Words: query}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkSummarize compares summarising real feeds, served from loopback, with only parsing them. Run it with -cpu 1.
func BenchmarkSummarize(b *testing.B) {
	dir := filepath.Join("..", "..", "shared", "corpus", "feeds")
	files, err := os.ReadDir(dir)
	if err != nil {
		b.Skip("no corpus beside this checkout")
	}
	site := httptest.NewServer(http.FileServer(http.Dir(dir)))
	defer site.Close()
	request := NewSummarizeRequest()
	var documents [][]byte
	for _, file := range files {
		data, _ := os.ReadFile(filepath.Join(dir, file.Name()))
		request.URLs, documents = append(request.URLs, site.URL+"/"+file.Name()), append(documents, data)
	}
	for name, parse := range map[string]func([]byte){
		"parse":        func(data []byte) { _, _ = feed.Parse(data, "", site.URL) },
		"plain gofeed": func(data []byte) { _, _ = gofeed.NewParser().ParseString(string(data)) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				for _, data := range documents {
					parse(data)
				}
			}
		})
	}
	b.Run("summarize", func(b *testing.B) {
		for s := newSkill(b); b.Loop(); {
			if _, err := s.Summarize(b.Context(), request); err != nil {
				b.Fatal(err)
			}
		}
	})
}
