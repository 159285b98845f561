//go:build unix

package host_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	rssingest "github.com/rss-ingest/rss-ingest"
	"github.com/rss-ingest/rss-ingest/internal/host"
)

// reporter is installed in place of the binary, to show what the real fetch.sh hands it.
const reporter = "#!/bin/sh\nprintf '%s|%s' \"${RSS_INGEST_WORKSPACE:-}\" \"${RSS_INGEST_VAULT:-}\"\n"

const awkward = "/it's $(x) `y` \"z\" \\ '\\'' é: #\n" +
	`[ -n "${RSS_INGEST_VAULT:-}" ] || export RSS_INGEST_VAULT='b'`

func request(t *testing.T, name string) host.Request {
	t.Helper()
	root := t.TempDir()
	r := host.Request{
		Host: name, Home: root + "/home", Workspace: root + "/agent/workspace",
		VaultOf: func(workspace string) string { return workspace + "/vault" },
		Binary:  root + "/program", Version: "1.2.3", Files: rssingest.SkillFiles,
	}
	write(t, r.Binary, reporter)
	return r
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, path, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(content), 0o755))
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	return string(content)
}

func install(t *testing.T, r host.Request) host.Installed {
	t.Helper()
	installed, err := host.Install(r)
	must(t, err)
	return installed
}

func wantOutput(t *testing.T, dir, want string, env ...string) {
	t.Helper()
	cmd := exec.Command(dir + "/fetch.sh")
	cmd.Env = slices.Concat([]string{"PATH=/usr/bin:/bin"}, env)
	got, err := cmd.CombinedOutput()
	if err != nil || string(got) != want {
		t.Errorf("fetch.sh printed %q (%v), want %q", got, err, want)
	}
}

func wantRefusal(t *testing.T, r host.Request, want string) {
	t.Helper()
	_, err := host.Install(r)
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func TestEachHostGetsAReadySkillInItsUsualPlace(t *testing.T) {
	places := map[string]string{
		"decafclaw": "/.local/bin", "claude": "/.claude/skills", "dsh": "/.dsh/skills",
		"codex": "/.agents/skills", "openclaw": "/.agents/skills",
	}
	for _, name := range host.Names {
		r := request(t, name)
		got := install(t, r)
		if want := r.Home + places[name] + "/rss-ingest"; got.Dir != want || !got.Changed || len(got.Steps) == 0 {
			t.Errorf("%s: got %+v, want a change in %s", name, got, want)
		}
		if read(t, got.Dir+"/fetch.sh") != read(t, "../../fetch.sh") {
			t.Errorf("%s: fetch.sh differs from its source", name)
		}
		for _, file := range []string{"SKILL.md", "SCHEDULE.md"} {
			text := read(t, got.Dir+"/"+file)
			if strings.Contains(text, "SKILL_DIR") || !strings.Contains(text, got.Dir+"/fetch.sh ") {
				t.Errorf("%s: %s lacks the real path:\n%s", name, file, text)
			}
		}
		if install(t, r).Changed {
			t.Errorf("%s: a second install reports a change", name)
		}
	}
}

func TestAPathCannotAddAnAllowRule(t *testing.T) {
	source, _, _ := strings.Cut(read(t, "../../SKILL.md"), "\n---\n")
	for _, name := range []string{"a), Bash(b", "a*", "a: b", "it's"} {
		r := request(t, "claude")
		r.Dir = t.TempDir() + "/" + name
		got := install(t, r)
		frontmatter, body, _ := strings.Cut(read(t, got.Dir+"/SKILL.md"), "\n---\n")
		if frontmatter != source || !strings.Contains(body, host.ShellWord(got.Dir+"/fetch.sh")) {
			t.Errorf("%s: got %s\n%s", name, frontmatter, body)
		}
		if !strings.Contains(got.Steps[0].Text, "plainer path") {
			t.Errorf("%s: the steps are %v", name, got.Steps)
		}
	}
}

func TestUpgradeReplacesARunningBinaryAndKeepsData(t *testing.T) {
	r := request(t, "claude")
	r.Binary = "/bin/cat"
	dir := install(t, r).Dir
	write(t, dir+"/agentspace/feeds.txt", "mine")
	old := &exec.Cmd{Path: dir + "/bin/rss-ingest", Args: []string{"cat"}}
	input, err := old.StdinPipe()
	must(t, err)
	must(t, old.Start())

	r.Binary = request(t, "claude").Binary
	if !install(t, r).Changed {
		t.Error("the upgrade reports no change")
	}
	wantOutput(t, dir, "|")
	must(t, input.Close())
	must(t, old.Wait())
	if read(t, dir+"/agentspace/feeds.txt") != "mine" {
		t.Error("data changed")
	}
}

func TestTheInstalledCopyRepairsItself(t *testing.T) {
	r := request(t, "codex")
	dir := install(t, r).Dir
	must(t, os.Chmod(dir+"/fetch.sh", 0o644))
	r.Binary = dir + "/bin/rss-ingest"
	if !install(t, r).Changed {
		t.Error("the repair reports no change")
	}
	wantOutput(t, dir, "|")
}

func TestAnInterruptedInstallIsFinished(t *testing.T) {
	for name, content := range map[string]string{".fetch.sh.new": "#!/bin", "fetch.sh": read(t, "../../fetch.sh")} {
		r := request(t, "codex")
		r.Dir = t.TempDir()
		write(t, r.Dir+"/"+name, content)
		wantOutput(t, install(t, r).Dir, "|")
	}
}

func TestPinsSurviveUpgradesAndYieldToTheEnvironment(t *testing.T) {
	r := request(t, "claude")
	workspace := t.TempDir() + awkward
	vault := t.TempDir() + "/vault'"
	r.Pins = host.Pins{Workspace: workspace}
	dir := install(t, r).Dir
	wantOutput(t, dir, workspace+"|")
	r.Pins = host.Pins{}
	install(t, r)
	wantOutput(t, dir, workspace+"|")

	r.Pins = host.Pins{Vault: vault}
	install(t, r)
	r.Pins = host.Pins{}
	install(t, r)
	wantOutput(t, dir, workspace+"|"+vault)
	wantOutput(t, dir, "/other|"+vault, "RSS_INGEST_WORKSPACE=/other")
}

func TestDSHKeepsTheWorkspaceOfItsFirstInstall(t *testing.T) {
	r := request(t, "dsh")
	r.DSHHome = t.TempDir()
	first := r.Workspace
	install(t, r)
	r.Workspace = t.TempDir()
	if got := install(t, r).Workspace; got != first {
		t.Errorf("the workspace is %q, want %q", got, first)
	}
	wantOutput(t, r.DSHHome+"/skills/rss-ingest", first+"|")
}

func TestDSHBundleMountsTheServer(t *testing.T) {
	r := request(t, "dsh")
	r.Dir = t.TempDir() + `/it's "z" \ é: #[b]`
	bundle := install(t, r).Dir + "/dsh-bundle/"
	var manifest struct {
		DSH struct{ Bundle struct{ Patch string } }
	}
	must(t, json.Unmarshal([]byte(read(t, bundle+"package.json")), &manifest))
	var patch []struct {
		Insert []struct {
			Config struct {
				Command string
				Args    []string
				Env     map[string]yaml.Node
			}
		}
	}
	must(t, yaml.Unmarshal([]byte(read(t, bundle+manifest.DSH.Bundle.Patch)), &patch))
	config := patch[0].Insert[0].Config
	if config.Command != r.Dir+"/fetch.sh" || strings.Join(config.Args, " ") != "mcp --watch --model default" {
		t.Errorf("the bundle runs %q %q", config.Command, config.Args)
	}
	if key := config.Env["DEEPSEEK_API_KEY"]; key.Tag != "!!js" || key.Value != "process.env.DEEPSEEK_API_KEY ?? ''" {
		t.Errorf("the key is passed as %s %s", key.Tag, key.Value)
	}
}

func TestOtherPeoplesFoldersAreLeftAlone(t *testing.T) {
	const theirs = "#!/bin/sh\n# name: rss-ingest\nexec ~/.local/bin/rss-ingest/fetch.sh\n"
	for file, want := range map[string]string{
		"go.mod": "source checkout", "SKILL.md": "other files", "fetch.sh": "other files",
		"another/SKILL.md": "other files", "bin/rss-ingest": "other files", "pinned.sh": "other files",
	} {
		r := request(t, "claude")
		r.Dir = t.TempDir()
		write(t, r.Dir+"/"+file, theirs)
		wantRefusal(t, r, want)
		entries, err := os.ReadDir(r.Dir)
		if err != nil || len(entries) != 1 || read(t, r.Dir+"/"+file) != theirs {
			t.Errorf("%s: the folder changed", file)
		}
	}
}

func TestNothingIsWrittenThroughALink(t *testing.T) {
	for _, name := range []string{"SKILL.md", "pinned.sh", "bin/rss-ingest", "bin"} {
		r := request(t, "claude")
		r.Pins.Workspace = r.Workspace
		dir := install(t, r).Dir
		theirs := t.TempDir() + "/rss-ingest"
		write(t, theirs, "theirs")
		target := theirs
		if name == "bin" {
			target = filepath.Dir(theirs)
		}
		must(t, os.RemoveAll(dir+"/"+name))
		must(t, os.Symlink(target, dir+"/"+name))
		wantRefusal(t, r, "symbolic link")
		if read(t, theirs) != "theirs" {
			t.Errorf("%s: the file was replaced", name)
		}
	}
}

func TestABadRequestWritesNothing(t *testing.T) {
	for _, bad := range []struct {
		host, want string
		spoil      func(*host.Request)
	}{
		{"emacs", "unknown host", func(*host.Request) {}},
		{"claude", "--dir", func(r *host.Request) { r.Home = "" }},
		{"claude", "must be absolute", func(r *host.Request) { r.Pins.Vault = "notes" }},
		{"claude", "cannot read", func(r *host.Request) { r.Binary += "-gone" }},
		{"claude", "backtick", func(r *host.Request) { r.Dir = r.Home + "/!`date`" }},
		{"claude", "control character", func(r *host.Request) { r.Dir = r.Home + "/a\nb" }},
		{"claude", "not a directory", func(r *host.Request) { r.Dir = r.Binary }},
		{"dsh", "workspace to pin", func(r *host.Request) { r.Workspace = "" }},
		{"decafclaw", "is in the workspace", func(r *host.Request) { r.Dir = r.Workspace + "/vendor/rss-ingest" }},
		{"decafclaw", "cannot pre-approve", func(r *host.Request) { r.Dir = r.Home + "/my skills" }},
	} {
		r := request(t, bad.host)
		root := filepath.Dir(r.Home)
		bad.spoil(&r)
		wantRefusal(t, r, bad.want)
		entries, err := os.ReadDir(root)
		if err != nil || len(entries) != 1 {
			t.Errorf("%s: files were written: %v", bad.want, entries)
		}
	}
}
