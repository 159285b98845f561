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

const awkward = "/it's $(x) `y` \"z\" \\ '\\'' é: #\n[b]"

func request(t *testing.T, name string) host.Request {
	t.Helper()
	root := t.TempDir()
	r := host.Request{
		Host: name, Home: root + "/home", HostWorkspace: root + "/agent",
		Binary: root + "/program", Version: "1.2.3", Files: rssingest.SkillFiles,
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
	if got, err := cmd.CombinedOutput(); err != nil || string(got) != want {
		t.Errorf("fetch.sh printed %q (%v), want %q", got, err, want)
	}
}

func TestEachHostGetsAReadySkillInItsUsualPlace(t *testing.T) {
	places := map[string]string{
		"decafclaw": "/agent/vendor", "claude": "/home/.claude/skills", "dsh": "/home/.dsh/skills",
		"codex": "/home/.agents/skills", "openclaw": "/home/.agents/skills",
	}
	for _, name := range host.Names {
		r := request(t, name)
		got := install(t, r)
		if want := filepath.Dir(r.Home) + places[name] + "/rss-ingest"; got.Dir != want || !got.Changed || got.NextStep == "" {
			t.Errorf("%s: got %+v, want a change in %s", name, got, want)
		}
		for _, file := range []string{"SKILL.md", "SCHEDULE.md", "fetch.sh"} {
			if read(t, got.Dir+"/"+file) != read(t, "../../"+file) {
				t.Errorf("%s: %s differs from its source", name, file)
			}
		}
		if install(t, r).Changed {
			t.Errorf("%s: a second install reports a change", name)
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
	r := request(t, "codex")
	r.Dir = t.TempDir()
	write(t, r.Dir+"/bin/rss-ingest", "old")
	write(t, r.Dir+"/fetch.sh123456", "#!/bin")
	wantOutput(t, install(t, r).Dir, "|")
}

func TestPinsSurviveUpgradesAndYieldToTheEnvironment(t *testing.T) {
	r := request(t, "claude")
	r.PinWorkspace = awkward
	dir := install(t, r).Dir
	wantOutput(t, dir, awkward+"|")

	r.PinWorkspace, r.PinVault = "", "/vault'"
	install(t, r)
	r.PinVault = ""
	install(t, r)
	wantOutput(t, dir, awkward+"|/vault'")
	wantOutput(t, dir, "/other|/vault'", "RSS_INGEST_WORKSPACE=/other")
}

func TestDSHKeepsTheWorkspaceOfItsFirstInstall(t *testing.T) {
	r := request(t, "dsh")
	r.DSHHome = t.TempDir()
	first := r.HostWorkspace
	install(t, r)
	r.HostWorkspace = "/elsewhere"
	if next := install(t, r).NextStep; !strings.Contains(next, first) {
		t.Errorf("%q does not name the pinned workspace", next)
	}
	wantOutput(t, r.DSHHome+"/skills/rss-ingest", first+"|")
}

func TestDSHBundleMountsTheServer(t *testing.T) {
	r := request(t, "dsh")
	r.Dir = t.TempDir() + awkward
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
	if config.Command != r.Dir+"/fetch.sh" || !slices.Equal(config.Args, []string{"mcp", "--watch"}) {
		t.Errorf("the bundle runs %q %q", config.Command, config.Args)
	}
	if key := config.Env["DEEPSEEK_API_KEY"]; key.Tag != "!!js" || key.Value != "process.env.DEEPSEEK_API_KEY ?? ''" {
		t.Errorf("the key is passed as %s %s", key.Tag, key.Value)
	}
}

func TestOtherPeoplesFoldersAreLeftAlone(t *testing.T) {
	for file, want := range map[string]string{
		"go.mod": "source checkout", "SKILL.md": "other files", "fetch.sh": "other files", "another/SKILL.md": "other files",
	} {
		r := request(t, "claude")
		r.Dir = t.TempDir()
		write(t, r.Dir+"/"+file, "name: rss-ingest")
		if _, err := host.Install(r); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", file, err, want)
		}
		if entries, _ := os.ReadDir(r.Dir); len(entries) != 1 || read(t, r.Dir+"/"+file) != "name: rss-ingest" {
			t.Errorf("%s: the folder changed", file)
		}
	}
}

func TestABadRequestWritesNothing(t *testing.T) {
	for want, spoil := range map[string]func(*host.Request){
		"unknown host":     func(r *host.Request) { r.Host = "emacs" },
		"--dir":            func(r *host.Request) { r.Home = "" },
		"must be absolute": func(r *host.Request) { r.PinVault = "notes" },
		"cannot read":      func(r *host.Request) { r.Binary += "-gone" },
		"workspace to pin": func(r *host.Request) { r.Host, r.HostWorkspace = "dsh", "" },
	} {
		r := request(t, "claude")
		home := r.Home
		spoil(&r)
		if _, err := host.Install(r); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if _, err := os.Stat(home); err == nil {
			t.Errorf("%s: files were written", want)
		}
	}
}
