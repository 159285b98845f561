package main

import (
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestScripts runs the offline cases, one topic a file.
func TestScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{Dir: "testdata", Setup: func(env *testscript.Env) error {
		env.Setenv("PATH", filepath.Dir(binary)+string(os.PathListSeparator)+env.Getenv("PATH"))
		return nil
	}})
}

func TestUsageErrorsExitWithTwo(t *testing.T) {
	w, s := oneFeed(t)
	for _, args := range []string{
		"--since 7", "--since 1M", "--since=-7d", "--since=", "--since soon", "--start 01/02/2027",
		"--start 2027-02-01 --end 2027-01-01", "--since 7d --start 2027-01-01",
		"--since 7d --keep", "--after x", "--nonsense", "nonsense", "add", "add not-a-url",
		"add ftp://files.example/x", "--max-bytes=-1", "--timeout 0",
		"digest --lang fr", "digest --timezone Mars/Base", "summarize --length huge",
		"summarize mailto:x", "watch --interval 1m", "watch --digest-time 25:00",
		"watch --no-poll --no-digest", "install emacs", "search !", "list --since 7d",
		"vault add Page --url https://a.example",
	} {
		got := w.exits(2, strings.Fields(args)...)
		if got.stdout != "" || !strings.Contains(got.stderr, "error: ") {
			t.Errorf("%s: %+v", args, got)
		}
	}
	equal(t, len(s.requestsFor("/feed")), 0)
}

func TestEveryCommandHasHelpWithAnExample(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	for _, command := range []string{
		"", "fetch", "ack", "show", "search", "digest", "summarize", "list", "add",
		"remove", "enable", "disable", "status", "import", "export",
		"vault", "vault add", "vault apply", "vault search", "vault read", "vault check", "install", "mcp", "watch",
	} {
		holds(t, w.ok(append(strings.Fields(command), "--help")...), "Example:",
			"fetch.sh "+strings.TrimPrefix(command, "fetch"))
	}
	equal(t, w.ok("--version"), "rss-ingest "+version+"\n")
}

func TestFeedsTxtIsReadAsMeant(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	w := newWorkspace(t)
	for _, name := range []string{"a", "b", "c|d", "e", "f"} {
		s.publish("/"+name, fresh(strings.ToUpper(name[:1])))
	}
	host := strings.TrimPrefix(s.URL, "http://")
	w.write(stateFile("feeds.txt"),
		strings.ReplaceAll("\uFEFF# mine\r\n\r\n  Spaced  |  http://H/a \r\nhttp://H/a\r\n"+
			"This | That|HTTP://H/b\r\nnot a url\r\nhttp://H/c|d\r\nfeed://H/e # why\r\nLast|http://H/f",
			"//H", "//"+host))
	got := w.prints("A", "B", "C", "E", "F")
	holds(t, got.stdout, "## Spaced\n", "## This | That\n", "## Last\n")
	holds(t, got.stderr, "feeds.txt line 6")
	equal(t, strings.Count(got.stderr, "\n"), 1)
}

func TestTheStateFolderIsPrivate(t *testing.T) {
	w, _ := oneFeed(t, fresh("First"))
	w.write(stateFile("state.json"), "{}")
	w.ok("digest")
	w.must(filepath.WalkDir(filepath.Join(w.dir, stateFile("")), func(path string, entry fs.DirEntry, _ error) error {
		info, err := entry.Info()
		if err == nil && info.Mode().Perm()&0o077 != 0 && entry.Name() != "feeds.txt" {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return err
	}))
}

func TestALinkedFeedsTxtIsEditedInPlace(t *testing.T) {
	w, _ := oneFeed(t)
	link, target := filepath.Join(w.dir, stateFile("feeds.txt")), filepath.Join(w.dir, "dotfile")
	w.must(os.Rename(link, target))
	w.must(os.Symlink(target, link))
	w.must(os.Chmod(target, 0o664))
	w.ok("add", "--no-check", "https://new.example/feed")
	holds(t, w.read("dotfile"), "Blog|", "new.example")
	info, err := os.Stat(target)
	w.must(err)
	equal(t, info.Mode().Perm(), 0o664)
}

func TestACorruptStateIsSetAsideForTheLastGoodCopy(t *testing.T) {
	t.Parallel()
	for _, damage := range []string{"", `{"version":1,"feeds":{"a`, "[1]", "null", `{"version":2,"feeds":{"a":null}}`,
		"\x00\x00\x00"} {
		s := newSite(t)
		w := newWorkspace(t, s.publish("/feed", fresh("First")))
		w.prints("First")
		s.publish("/feed", fresh("Kept"), fresh("First"))
		w.ok("--keep")
		s.publish("/feed", fresh("First"))
		w.write(stateFile("state.json"), damage)
		holds(t, w.prints("Kept").stderr, "state.json.corrupt-", "last good copy")
		aside, _ := fs.Glob(os.DirFS(w.dir), stateFile("state.json.corrupt-*"))
		equal(t, w.read(aside[0]), damage)
		equal(t, w.prints().stderr, "")
	}
}

// TestFormat1Opens reads a workspace as it was written with format 1: one item printed, one kept, and a digest made.
func TestFormat1Opens(t *testing.T) {
	t.Parallel()
	proxy, w := newSite(t), newWorkspace(t)
	w.must(os.CopyFS(filepath.Join(w.dir, stateFile("")), os.DirFS("testdata/format1")))
	w.env = append(w.env, "HTTP_PROXY="+proxy.URL, "RSS_INGEST_RETENTION=5000w")
	proxy.reply("/feed", 200,
		strings.Replace(w.read(stateFile("feed.xml")), "<item>", "<item><guid>3</guid><title>Third</title></item><item>", 1))
	holds(t, w.ok("--keep"), "### Kept\n", "> Still queued.", "### Third\n")
	holds(t, w.ok("ack", "96zdfd1b"), "acked: 1 item")
	w.prints("Third")
	holds(t, w.ok("show", "7nj86gzd"), "Already read.")
	lacks(t, w.ok("digest", "--timezone", "UTC"), "[Printed]")
}

func TestANewerStateIsRefusedUntouched(t *testing.T) {
	w, _ := oneFeed(t, fresh("First"))
	for _, newer := range []string{`{"version":3,"feeds":{}}`, `{"feeds":["another shape"],"version":99}`} {
		w.write(stateFile("state.json"), newer)
		holds(t, w.exits(1).stderr, "newer")
		equal(t, w.read(stateFile("state.json")), newer)
	}
}

func TestConcurrentRunsPrintEachItemOnceAndLoseNoAdd(t *testing.T) {
	posts := series("Post", 60, wordy)
	w, s := oneFeed(t, posts...)
	results := make([]result, 16)
	var runs sync.WaitGroup
	for i := range 8 {
		runs.Go(func() { results[i] = finish(w.command()) })
		runs.Go(func() { results[8+i] = finish(w.command("add", s.publish(fmt.Sprint("/", i)))) })
	}
	runs.Wait()
	var printed []string
	for _, got := range results {
		equal(t, fmt.Sprint(got.code, got.stderr), "0")
		printed = append(printed, headings(got.stdout)...)
	}
	sameSet(t, printed, titlesOf(posts...))
	equal(t, strings.Count(w.ok("list"), "\n"), 9)
}

func TestFlagBeatsEnvironmentBeatsConfig(t *testing.T) {
	w, _ := oneFeed(t, series("Post", 9, nil)...)
	w.configure("max_per_feed: 1\n")
	holds(t, w.prints("Post 0").stdout, "8 more items wait")
	w.env = append(w.env, "RSS_INGEST_MAX_PER_FEED=2")
	w.prints("Post 1", "Post 2")
	equal(t, len(headings(w.ok("--max-per-feed", "3"))), 3)
}

func TestASlowPollForgetsNoFeedThatWasAddedMeanwhile(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	arrived, release := make(chan bool), make(chan bool)
	slow := s.handle("/slow", func(reply http.ResponseWriter, _ *http.Request) {
		close(arrived)
		<-release
		_, _ = io.WriteString(reply, rss())
	})
	w := newWorkspace(t, slow)
	polled := make(chan result)
	go func() { polled <- finish(w.command()) }()
	<-arrived

	// The second run stores the new feed, and then waits for another, so that it has saved no cursor yet.
	held := make(chan bool)
	w.write(stateFile("feeds.txt"), s.publish("/new", series("Post", 900, wordy)...)+"\n"+
		s.handle("/held", func(reply http.ResponseWriter, _ *http.Request) {
			<-held
			_, _ = io.WriteString(reply, rss())
		})+"\n")
	go func() { polled <- finish(w.command("--keep")) }()
	for !strings.Contains(w.ok("list", "--items"), "Post") {
		time.Sleep(10 * time.Millisecond)
	}
	close(release)
	equal(t, (<-polled).code, 0)
	close(held)
	equal(t, (<-polled).code, 0)
	equal(t, w.exits(0, "--keep").stderr, "")
}
