package main

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/testcorpus"
)

var firstRelease = flag.String("first-release", "", "the binary of the first release, for tests of upgrading from it")

// runFirstRelease runs the release that wrote format 1.
func (w *workspace) runFirstRelease(code int, args ...string) result {
	w.Helper()
	if *firstRelease == "" {
		w.Skip("needs -first-release")
	}
	return w.ended(code, w.program(*firstRelease, args...))
}

func TestUpgradingFromTheFirstRelease(t *testing.T) {
	posts := []post{underOneGUID("Status", "<p>All is well.</p>", 5*time.Hour), aged("History", 9*day)}
	w, s := oneFeed(t, posts...)
	status := decode[fetched](t, w.runFirstRelease(0, "--json").stdout).Items[0]
	w.runFirstRelease(0, "digest", earlierDay)
	keep := func(title string) string {
		posts = append(posts, fresh(title))
		s.publish("/feed", posts...)
		return decode[fetched](t, w.runFirstRelease(0, "--keep", "--json").stdout).Batch
	}
	acked := keep("Acked")
	open := keep("Open")
	keep("Waiting")
	w.runFirstRelease(0, "ack", acked)

	holds(t, w.ok("ack", open), "acked: 1 item")
	holds(t, w.runFirstRelease(1).stderr, "newer")
	posts[0] = underOneGUID("Status", "<p>The east region is down.</p>", time.Hour)
	s.publish("/feed", append(posts, fresh("New"))...)
	output := w.ok()
	sameSet(t, headings(output), []string{"Waiting", "New"})
	holds(t, output, "updated:", status.ID)
	w.staysSilent()
	sameSet(t, numbered(w.ok("digest", laterDay)), []string{"Acked", "Open", "Waiting", "New"})
	equal(t, len(w.fetch("--since", "all").Items), 6)
}

func TestRealFeedsRepeatNothingAfterAnUpgrade(t *testing.T) {
	corpus := testcorpus.Path(t, ".")
	expected, err := os.ReadFile(filepath.Join(corpus, "expected.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	type entry struct {
		File    string
		Charset string `json:"http_charset"`
	}
	for _, archive := range []string{"kept", "expired"} {
		t.Run(archive, func(t *testing.T) {
			s := newSite(t)
			// White space at the end makes each document another one, so that it is parsed again.
			publish := func(ending string) (addresses []string) {
				for line := range strings.Lines(string(expected)) {
					feed := decode[entry](t, line)
					name := filepath.Base(feed.File)
					data, err := os.ReadFile(filepath.Join(corpus, "feeds", name))
					if err != nil {
						t.Fatal(err)
					}
					kind := "application/xml"
					if feed.Charset != "" {
						kind += "; charset=" + feed.Charset
					}
					addresses = append(addresses, s.reply("/"+name, 200, string(data)+ending, "Content-Type", kind))
				}
				return addresses
			}
			w := newWorkspace(t, publish("")...)
			w.runFirstRelease(0, "--max-bytes", "0", "--first-sight", "5000w")
			if archive == "expired" {
				w.must(os.RemoveAll(filepath.Join(w.dir, stateFile("archive"))))
			}
			publish("  ")
			equal(t, w.ok("--force", "--max-bytes", "0"), "(no new items)\n")
			publish("")
			w.staysSilent()
		})
	}
}
