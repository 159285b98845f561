package scrape

import (
	"encoding/json"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/testcorpus"
)

// judgedPage is a real index page, with the items that its site's own feed lists.
type judgedPage struct {
	Repository, Path, HTML string
	Complete               bool // false if the page may list more than Items
	Items                  []struct{ Path, Date string }
}

func readJudgedPages(t testing.TB) []judgedPage {
	file, err := os.Open(testcorpus.Path(t, "judged/index-pages.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	var pages []judgedPage
	for decoder := json.NewDecoder(file); decoder.More(); {
		var page judgedPage
		err := decoder.Decode(&page)
		if err != nil {
			t.Fatal(err)
		}
		pages = append(pages, page)
	}
	return pages
}

func comparablePath(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return address
	}
	return strings.TrimSuffix(strings.TrimSuffix(u.Path, "index.html"), "/")
}

// Nine pages in ten must give at least 80% of their items, with at most 20% strays.
// Run with -v for each page's figures.
func TestRealIndexPages(t *testing.T) {
	pages := readJudgedPages(t)
	good := 0
	for _, page := range pages {
		result, err := Parse([]byte(page.HTML), "utf-8", "https://site.example/", "")
		if err != nil {
			t.Logf("%s: %v", page.Repository, err)
			continue
		}
		dates := map[string]time.Time{}
		for _, item := range result.Items {
			dates[comparablePath(item.Link)] = item.Published
		}
		found := 0
		dated := 0
		for _, wanted := range page.Items {
			date, isFound := dates[comparablePath(wanted.Path)]
			if isFound {
				found++
			}
			day, err := time.Parse(time.DateOnly, wanted.Date)
			if err == nil && date.Sub(day).Abs() < 48*time.Hour {
				dated++
			}
		}
		strays := max(0, len(result.Items)-found) // a row may list an item twice
		t.Logf("%s: %d of %d items, %d others, %d with the feed's date", page.Repository, found, len(page.Items),
			strays, dated)
		if 5*found >= 4*len(page.Items) && (5*strays <= len(result.Items) || !page.Complete) {
			good++
		}
	}
	if 10*good < 9*len(pages) {
		t.Errorf("only %d of %d pages are read well", good, len(pages))
	}
}
