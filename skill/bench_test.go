package skill_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/mmcdole/gofeed"

	"github.com/rss-ingest/rss-ingest/internal/source/feed"
	"github.com/rss-ingest/rss-ingest/internal/testcorpus"
	"github.com/rss-ingest/rss-ingest/skill/summarize"
)

// BenchmarkSummarize compares summarising real feeds, served from loopback, with only parsing them. Run it with -cpu 1.
func BenchmarkSummarize(b *testing.B) {
	dir := testcorpus.Path(b, "feeds")
	files, err := os.ReadDir(dir)
	if err != nil {
		b.Fatal(err)
	}
	site := httptest.NewServer(http.FileServer(http.Dir(dir)))
	defer site.Close()
	request := summarize.NewRequest()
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
			if _, err := summarize.Run(b.Context(), s, request); err != nil {
				b.Fatal(err)
			}
		}
	})
}
