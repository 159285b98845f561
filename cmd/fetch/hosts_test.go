package main

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	rssingest "github.com/rss-ingest/rss-ingest"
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
		w, elsewhere := newWorkspace(t), newWorkspace(t)
		installed := decode[struct{ Dir, Next string }](t, w.ok("install", host, "--workspace", "it's here", "--vault", "notes", "--json"))
		elsewhere.withoutGo()
		elsewhere.must(os.Symlink(filepath.Join(installed.Dir, "fetch.sh"), filepath.Join(elsewhere.dir, "link")))
		elsewhere.runsTheMainJob("./link")
		holds(t, elsewhere.ended(0, elsewhere.program("./link", "status")).stdout, "it's here/skill-state", "/notes\n")
		holds(t, w.ok("install", host, "--dir", installed.Dir), "already up to date")
		holds(t, w.ok("--workspace", "it's here", "list"), "Test feed")

		w.must(os.Remove(filepath.Join(installed.Dir, "bin", "rss-ingest")))
		holds(t, elsewhere.ended(1, elsewhere.program("./link")).stderr, "install Go")
	}
}

func TestEveryCommandInSkillMdRunsAndIsPreApproved(t *testing.T) {
	w, s := oneFeed(t, fresh("First"))
	w.ok("install", "claude", "--dir", "skill")
	w.withoutGo()
	text, err := fs.ReadFile(rssingest.SkillFiles, "SKILL.md")
	w.must(err)
	lacks(t, string(text), "$ARGUMENTS", "$0", "$1")
	kept := w.fetch("--keep")
	fill := strings.NewReplacer("$SKILL_DIR", filepath.Join(w.dir, "skill"), " ID", " "+kept.Items[0].ID, `"ID"`, `"`+kept.Items[0].ID+`"`, "BATCH", kept.Batch,
		"WORDS", "first", "PAGE", "Topic", "URL", s.publish("/other"), "NAME", "Other", "FEED", "Other")
	w.write("vault/agent/Topic.md", "A page.\n")
	w.write("rss-notes.json", fill.Replace(regexp.MustCompile("(?s)```json(.*?)```").FindStringSubmatch(string(text))[1]))
	commands := regexp.MustCompile(`(?m)^ *(\$SKILL_DIR/fetch\.sh.*)$`).FindAllStringSubmatch(string(text), -1)
	if len(commands) < 10 {
		t.Fatalf("found only %d commands", len(commands))
	}
	for _, command := range commands {
		lacks(t, command[1], "&", ";", "|", "#", "$(", "`", "shutdown", "reboot", "kill ")
		w.ended(0, w.program("/bin/sh", "-c", fill.Replace(command[1])))
	}
	holds(t, w.read("vault/agent/pages/rss/SQLite.md"), "https://blog.example/first")
}

// cloneCheckout commits the working tree to a new repository and clones that by its URL.
func cloneCheckout(t *testing.T) string {
	root, _ := filepath.Abs("../..")
	w := newWorkspace(t)
	w.env = os.Environ()
	git := func(args ...string) {
		w.ended(0, w.program("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"}, args...)...))
	}
	git("init", "--bare", "origin")
	git("--git-dir=origin", "--work-tree="+root, "add", "--all")
	git("--git-dir=origin", "--work-tree="+root, "commit", "-m", "Snapshot")
	git("clone", "file://"+filepath.Join(w.dir, "origin"), "clone")
	return filepath.Join(w.dir, "clone")
}

func TestAFreshCloneBuildsItselfAndCanBeReleased(t *testing.T) {
	if testing.Short() {
		t.Skip("it compiles the program several times")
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

	w, second := developer(), make(chan result)
	go func() { second <- finish(w.program(script, "--version")) }()
	equal(t, w.ended(0, w.program(script, "--version")).stdout, "rss-ingest "+version+"\n")
	equal(t, (<-second).stdout, "rss-ingest "+version+"\n")
	w.runsTheMainJob(script)
	equal(t, w.ended(0, w.program(script)).stderr, "")
	holds(t, w.ended(1, w.program("/bin/sh", "-c", script+" >&-")).stderr, "standard output is closed")
	w.must(os.WriteFile(filepath.Join(clone, "cmd/fetch/edit.go"), []byte("package main\n\nfunc init() { version = \"edited\" }\n"), 0o644))
	equal(t, w.ended(0, w.program(script, "--version")).stdout, "rss-ingest edited\n")
	holds(t, inClone(w, "go", "run", "./examples").stdout, "- also in: Storage Weekly", "added_by: rss-ingest", "(no new items)")

	w = developer()
	inClone(w, "go", "install", "./cmd/fetch")
	w.runsTheMainJob(filepath.Join(w.dir, "fetch"))

	inClone(w, "scripts/release.sh", runtime.GOOS+"/"+runtime.GOARCH)
	archives, _ := filepath.Glob(filepath.Join(clone, "dist", "*.tar.gz"))
	user := newWorkspace(t)
	w.ended(0, w.program("tar", "-xzf", archives[0], "-C", user.dir))
	user.withoutGo()
	user.runsTheMainJob(filepath.Join(user.dir, "rss-ingest", "fetch.sh"))
}
