package main

import (
	"debug/buildinfo"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/rss-ingest/rss-ingest/internal/files"
)

// withoutGo gives the workspace a PATH that has only the tools fetch.sh may rely on.
func (w *workspace) withoutGo() {
	tools := w.TempDir()
	for _, name := range []string{"readlink", "dirname", "find"} {
		path, err := exec.LookPath(name)
		w.must(err)
		w.must(os.Symlink(path, filepath.Join(tools, name)))
	}
	w.env = append(w.env, "PATH="+tools)
}

// runsTheMainJob subscribes, fetches and fetches again with some form of the skill.
func (w *workspace) runsTheMainJob(program string) {
	w.Helper()
	w.ended(0, w.program(program, "add", newSite(w).publish("/feed", fresh("First"))))
	same(w, headings(w.ended(0, w.program(program)).stdout), []string{"First"})
	equal(w, w.ended(0, w.program(program)).stdout, "(no new items)\n")
}

func TestAnInstalledSkillNeedsNoGoAndKeepsItsPins(t *testing.T) {
	t.Parallel()
	for _, host := range []string{"decafclaw", "claude", "codex", "openclaw", "dsh"} {
		w := newWorkspace(t)
		printed := w.ok("install", host, "--workspace", "it's here", "--vault", "notes", "--json")
		installed := decode[struct{ Dir, Next string }](t, printed)
		w.ok("--workspace", "it's here", "approve", "127.0.0.1")
		elsewhere := newWorkspace(t)
		elsewhere.withoutGo()
		elsewhere.must(os.Symlink(filepath.Join(installed.Dir, "fetch.sh"), filepath.Join(elsewhere.dir, "link")))
		elsewhere.runsTheMainJob("./link")
		holds(t, elsewhere.ended(0, elsewhere.program("./link", "status")).stdout, "it's here/skill-state", "/notes\n")
		holds(t, w.ok("install", host, "--dir", installed.Dir), "already up to date")
		holds(t, w.ok("--workspace", "it's here", "list"), "Test feed")

		w.must(os.Remove(filepath.Join(installed.Dir, "bin", "rss-ingest")))
		holds(t, elsewhere.ended(1, elsewhere.program("./link")).stderr, "run install again")
	}
}

func TestInstallCreatesTheWorkspaceAndOpensCodexToTheVault(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	holds(t, w.ok("install", "codex", "--workspace", "feeds"), "cd "+w.dir+"/feeds && codex exec", "network_access=true")
	equal(t, files.Exists(w.dir, "feeds"), true)
	lacks(t, w.ok("install", "codex"), "--add-dir")

	w.write("feeds/"+stateFile("config.yaml"), "vault: ../my notes")
	w.ok("--workspace", "feeds", "approve")
	holds(t, w.ok("install", "codex"), "--add-dir '"+w.dir+"/my notes'")
	equal(t, files.Exists(w.dir, "my notes"), true)

	w.write("feeds/"+stateFile("config.yaml"), "vault: [")
	holds(t, w.ok("install", "codex"), "already up to date")
}

// The scripts that try the real hosts run the printed commands, so this holds the manual to what was tried.
func TestTheManualHasEachCommandThatInstallPrints(t *testing.T) {
	t.Parallel()
	manual, err := os.ReadFile("../../docs/hosts.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"claude", "codex", "openclaw", "dsh"} {
		w := newWorkspace(t)
		w.env = []string{"HOME=" + w.dir}
		printed := w.ok("install", name, "--workspace", "~/feeds", "--vault", "~/notes", "--json")
		for _, step := range decode[installReport](t, printed).Steps {
			holds(t, string(manual), strings.ReplaceAll(step.Command, w.dir, "~"))
		}
	}
}

var testRelease = flag.Bool("release", false, "clone, build and release the checkout; this needs go-licenses")

// cloneCheckout commits the working tree to a new repository and clones that by its URL.
func cloneCheckout(t *testing.T) string {
	root, _ := filepath.Abs("../..")
	w := newWorkspace(t)
	w.env = os.Environ()
	git := func(args ...string) {
		settings := []string{"-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"}
		w.ended(0, w.program("git", append(settings, args...)...))
	}
	git("init", "--bare", "origin")
	git("--git-dir=origin", "--work-tree="+root, "add", "--all")
	git("--git-dir=origin", "--work-tree="+root, "commit", "-m", "Snapshot")
	git("clone", "file://"+filepath.Join(w.dir, "origin"), "clone")
	return filepath.Join(w.dir, "clone")
}

func TestAFreshCloneBuildsItselfAndCanBeReleased(t *testing.T) {
	if !*testRelease {
		t.Skip("needs -release, since it compiles the program several times")
	}
	clone := cloneCheckout(t) // not parallel: compiling takes every core
	script := filepath.Join(clone, "fetch.sh")
	developer := func() *workspace {
		w := newWorkspace(t)
		w.env = append(os.Environ(), "RSS_INGEST_WORKSPACE="+w.dir, "RSS_INGEST_VAULT=", "GOBIN="+w.dir)
		return w
	}
	inClone := func(w *workspace, program string, args ...string) result {
		command := w.program(program, args...)
		command.Dir = clone
		return w.ended(0, command)
	}

	w := developer()
	second := make(chan result)
	go func() { second <- finish(w.program(script, "--version")) }()
	equal(t, w.ended(0, w.program(script, "--version")).stdout, "rss-ingest "+version+"\n")
	equal(t, (<-second).stdout, "rss-ingest "+version+"\n")
	w.runsTheMainJob(script)
	equal(t, w.ended(0, w.program(script)).stderr, "")
	holds(t, w.ended(1, w.program("/bin/sh", "-c", script+" >&-")).stderr, "standard output is closed")
	const edit = "package main\n\nfunc init() { version = \"edited\" }\n"
	w.must(os.WriteFile(filepath.Join(clone, "cmd/fetch/edit.go"), []byte(edit), 0o644))
	equal(t, w.ended(0, w.program(script, "--version")).stdout, "rss-ingest edited\n")
	example := inClone(w, "go", "run", "./examples").stdout
	holds(t, example, "## For you", "more outlet", "## Timeline", "added_by: rss-ingest", "acked: 6 items",
		"recall backups\n## [[Tidepool]]")

	w = developer()
	inClone(w, "go", "install", "./cmd/fetch")
	w.runsTheMainJob(filepath.Join(w.dir, "fetch"))

	inClone(w, "scripts/release.sh", runtime.GOOS+"/"+runtime.GOARCH)
	archives, _ := filepath.Glob(filepath.Join(clone, "dist", "*.tar.gz"))
	user := newWorkspace(t)
	w.ended(0, w.program("tar", "-xzf", archives[0], "-C", user.dir))
	lacks(t, user.read("rss-ingest/SKILL.md")+user.read("rss-ingest/SCHEDULE.md"), "allowed-tools")
	user.holdsEveryNotice("rss-ingest")
	user.withoutGo()
	user.runsTheMainJob(filepath.Join(user.dir, "rss-ingest", "fetch.sh"))
}

// holdsEveryNotice checks an unpacked archive against the modules that its binary says it was built from.
func (w *workspace) holdsEveryNotice(dir string) {
	built, err := buildinfo.ReadFile(filepath.Join(w.dir, dir, "bin", "rss-ingest"))
	w.must(err)
	holds(w, w.read(dir+"/licenses/go/LICENSE"), "The Go Authors")
	holds(w, w.readAll(dir+"/licenses/modernc.org/libc"), "musl")
	for _, module := range built.Deps {
		if w.readAll(dir+"/licenses/"+module.Path) == "" {
			w.Errorf("no notice for %s", module.Path)
		}
	}
}
