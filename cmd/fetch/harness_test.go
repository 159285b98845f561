package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// binary is the real program, built once for all tests.
var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "rss-ingest-test")
	if err != nil {
		panic(err)
	}
	binary = filepath.Join(dir, "rss-ingest")
	build := exec.Command("go", "build", "-o", binary, ".")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	output, err := build.CombinedOutput()
	if err != nil {
		panic(string(output))
	}
	_ = flag.Set("test.parallel", "8") // most tests wait on timeouts, not on a core
	code := m.Run()
	_ = os.RemoveAll(dir)
	os.Exit(code)
}

// workspace runs the binary in a folder of its own, with none of the tester's environment.
type workspace struct {
	testing.TB
	dir string
	env []string
}

func newWorkspace(t testing.TB, feeds ...string) *workspace {
	w := &workspace{TB: t, dir: t.TempDir()}
	w.env = []string{"HOME=" + t.TempDir(), "RSS_INGEST_COMMAND=fetch.sh", "RSS_INGEST_RETRIES=0"}
	if len(feeds) > 0 {
		w.write(stateFile("feeds.txt"), strings.Join(feeds, "\n")+"\n")
	}
	return w
}

// oneFeed starts a parallel test with a workspace that subscribes to a site's /feed.
func oneFeed(t *testing.T, posts ...post) (*workspace, *site) {
	t.Parallel()
	s := newSite(t)
	return newWorkspace(t, "Blog|"+s.publish("/feed", posts...)), s
}

func stateFile(name string) string { return "skill-state/rss-ingest/" + name }

func (w *workspace) write(path, content string) {
	w.Helper()
	path = filepath.Join(w.dir, path)
	w.must(os.MkdirAll(filepath.Dir(path), 0o755))
	w.must(os.WriteFile(path, []byte(content), 0o644))
}

func (w *workspace) configure(yaml string) { w.write(stateFile("config.yaml"), yaml) }

func (w *workspace) read(path string) string {
	w.Helper()
	data, err := os.ReadFile(filepath.Join(w.dir, path))
	w.must(err)
	return string(data)
}

// readAll joins the files under a folder.
func (w *workspace) readAll(dir string) string {
	w.Helper()
	var all strings.Builder
	w.must(fs.WalkDir(os.DirFS(w.dir), dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			all.WriteString(w.read(path))
		}
		return err
	}))
	return all.String()
}

func (w *workspace) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

type result struct {
	stdout, stderr string
	code           int
}

func (w *workspace) program(path string, args ...string) *exec.Cmd {
	command := exec.Command(path, args...)
	command.Dir, command.Env = w.dir, w.env
	return command
}

func (w *workspace) command(args ...string) *exec.Cmd { return w.program(binary, args...) }

func finish(command *exec.Cmd) result {
	var stdout, stderr bytes.Buffer
	command.Stderr = &stderr
	if command.Stdout == nil {
		command.Stdout = &stdout
	}
	err := command.Run()
	if command.ProcessState == nil {
		return result{stderr: err.Error(), code: -1}
	}
	return result{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}

func (w *workspace) exits(code int, args ...string) result {
	w.Helper()
	return w.ended(code, w.command(args...))
}

func (w *workspace) ended(code int, command *exec.Cmd) result {
	w.Helper()
	got := finish(command)
	if got.code != code {
		w.Fatalf("%v: exit %d, want %d\n%s%s", command.Args, got.code, code, got.stdout, got.stderr)
	}
	return got
}

func (w *workspace) ok(args ...string) string {
	w.Helper()
	return w.exits(0, args...).stdout
}

type item struct {
	ID, Feed, Title, Link, Excerpt string
	Published                      *string
	AlsoIn                         []item   `json:"also_in"`
	Pages                          []string `json:"pages"`
	RecordedIn                     []string `json:"recorded_in"`
}

type fetched struct {
	Items   []item
	Waiting int
	Errors  []struct{ Feed, Error string }
	Batch   string
}

func decode[T any](t testing.TB, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in %q", err, text)
	}
	return value
}

func (w *workspace) fetch(args ...string) fetched {
	w.Helper()
	return decode[fetched](w, w.ok(append(args, "--json")...))
}

func headings(output string) []string {
	var titles []string
	for line := range strings.Lines(output) {
		if title, found := strings.CutPrefix(line, "### "); found {
			titles = append(titles, strings.TrimSpace(title))
		}
	}
	return titles
}

// prints checks that a plain fetch prints exactly these titles, and returns its result.
func (w *workspace) prints(titles ...string) result {
	w.Helper()
	got := w.exits(0)
	same(w, headings(got.stdout), titles)
	if len(titles) == 0 {
		holds(w, got.stdout, "(no new items)")
	}
	return got
}

var closingCommand = regexp.MustCompile(`(?:Next|run): fetch\.sh(.*)\n$`)

// nextArgs returns the arguments of the command that an output ends with, or nil.
func nextArgs(output string) []string {
	if match := closingCommand.FindStringSubmatch(output); match != nil {
		return strings.Fields(match[1])
	}
	return nil
}

// pages follows the closing commands to the end, and checks each page against the budget.
func (w *workspace) pages(budget int, args ...string) (all string, count int) {
	w.Helper()
	for ; args != nil; count++ {
		page := w.ok(args...)
		if len(page) > budget || count > 500 {
			w.Fatalf("page %d of %v has %d bytes", count, args, len(page))
		}
		all, args = all+page, nextArgs(page)
	}
	return all, count
}

func same[T comparable](t testing.TB, got, want []T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("got  %v\nwant %v", got, want)
	}
}

func sameSet(t testing.TB, got, want []string) {
	t.Helper()
	same(t, slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want)))
}

func equal[T comparable](t testing.TB, got, want T) {
	t.Helper()
	same(t, []T{got}, []T{want})
}

func holds(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("no %q in:\n%s", part, text)
		}
	}
}

func lacks(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Fatalf("%q is in:\n%s", part, text)
		}
	}
}
