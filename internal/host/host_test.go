//go:build unix

package host_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	rssingest "github.com/rss-ingest/rss-ingest"
	"github.com/rss-ingest/rss-ingest/internal/confine"
	"github.com/rss-ingest/rss-ingest/internal/host"
)

// reporter is installed in place of the binary, to show what the real fetch.sh hands it.
const reporter = "#!/bin/sh\nprintf '%s|%s' \"$*\" \"${GODEBUG:-}\"\n"

const reported = "--as-agent list|"

func request(t *testing.T, name string) host.Installation {
	t.Helper()
	root := t.TempDir()
	workspace := root + "/agent/workspace"
	r := host.Installation{
		Host: name, Dir: root + "/skills/rss-ingest",
		Pins:   confine.Pins{Workspace: workspace, Approved: confine.Approval{Vault: workspace + "/vault"}},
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

func install(t *testing.T, r host.Installation) (changed bool) {
	t.Helper()
	changed, err := r.Install()
	must(t, err)
	return changed
}

// wantToRun gives the script no PATH, since it must need no other program.
func wantToRun(t *testing.T, dir string) {
	t.Helper()
	cmd := exec.Command(dir+"/fetch.sh", "list")
	cmd.Env = []string{"PATH=/nowhere", "GODEBUG=http2debug=2"}
	got, err := cmd.CombinedOutput()
	if string(got) != reported {
		t.Errorf("fetch.sh printed %q (%v), want %q", got, err, reported)
	}
}

func wantRefusal(t *testing.T, r host.Installation, want string) {
	t.Helper()
	_, err := r.Install()
	if !strings.Contains(fmt.Sprint(err), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func entriesOf(t *testing.T, dir string) []os.DirEntry {
	t.Helper()
	entries, err := os.ReadDir(dir)
	must(t, err)
	return entries
}

func TestEachHostHasAUsualPlace(t *testing.T) {
	places := map[string]string{
		"decafclaw": "/.local/bin", "claude": "/.claude/skills", "dsh": "/.dsh/skills",
		"codex": "/.agents/skills", "openclaw": "/.agents/skills",
	}
	for _, name := range host.Names {
		got, err := host.UsualDir(name, "/home", "")
		must(t, err)
		if want := "/home" + places[name] + "/rss-ingest"; got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
		if _, err := host.UsualDir(name, "", ""); !strings.Contains(fmt.Sprint(err), "--dir") {
			t.Errorf("%s with no home: %v", name, err)
		}
	}
	if got, _ := host.UsualDir("dsh", "/home", "/dsh"); got != "/dsh/skills/rss-ingest" {
		t.Errorf("with DSH_HOME: %s", got)
	}
}

func TestEachHostGetsItsOwnFormOfAllowedTools(t *testing.T) {
	for _, name := range host.Names {
		r := request(t, name)
		if !install(t, r) || len(r.Steps()) == 0 {
			t.Errorf("%s: nothing changed, or no step is left", name)
		}
		want := "Bash(DIR/fetch.sh *) Edit(rss-notes.json)"
		if name == "decafclaw" {
			want = "shell(DIR/fetch.sh), shell(DIR/fetch.sh *), workspace_write, vault_read, vault_search, current_time"
		}
		want = "\nallowed-tools: " + strings.ReplaceAll(want, "DIR", r.Dir) + "\n---\n"
		for _, file := range []string{"SKILL.md", "SCHEDULE.md"} {
			text := read(t, r.Dir+"/"+file)
			if strings.Contains(text, "SKILL_DIR") || !strings.Contains(text, want) {
				t.Errorf("%s: %s lacks %q:\n%s", name, file, want, text)
			}
		}
		if install(t, r) {
			t.Errorf("%s: a second install reports a change", name)
		}
	}
}

// Root may write anything, so this looks at the modes.
func TestFilesAreReadOnlyInFoldersThatTheOwnerCanChange(t *testing.T) {
	r := request(t, "dsh")
	install(t, r)
	r.Version = "2.0.0"
	install(t, r)
	must(t, filepath.Walk(r.Dir, func(path string, info os.FileInfo, err error) error {
		must(t, err)
		if isWritable := info.Mode()&0o222 != 0; isWritable != info.IsDir() {
			t.Errorf("%s has the mode %s", path, info.Mode())
		}
		return nil
	}))
	must(t, os.RemoveAll(r.Dir))
}

func TestAPathCannotAddAnAllowRuleOrACommand(t *testing.T) {
	source, _, _ := strings.Cut(read(t, "../../SKILL.md"), "\n---\n")
	for _, name := range []string{"a), Bash(b", "a*", "a: b", "it's", `'; exit 1; \'`} {
		r := request(t, "claude")
		r.Dir = t.TempDir() + "/" + name
		install(t, r)
		frontmatter, body, _ := strings.Cut(read(t, r.Dir+"/SKILL.md"), "\n---\n")
		if frontmatter != source || !strings.Contains(body, host.ShellWord(r.Dir+"/fetch.sh")) {
			t.Errorf("%s: got %s\n%s", name, frontmatter, body)
		}
		if !strings.Contains(r.Steps()[0].Text, "plainer path") {
			t.Errorf("%s: the steps are %v", name, r.Steps())
		}
		wantToRun(t, r.Dir)
	}
}

func TestUpgradeReplacesARunningBinaryAndKeepsData(t *testing.T) {
	r := request(t, "claude")
	r.Binary = "/bin/cat"
	install(t, r)
	write(t, r.Dir+"/agentspace/feeds.txt", "mine")
	old := &exec.Cmd{Path: r.Dir + "/bin/rss-ingest", Args: []string{"cat"}}
	input, err := old.StdinPipe()
	must(t, err)
	must(t, old.Start())

	r.Binary = request(t, "claude").Binary
	if !install(t, r) {
		t.Error("the upgrade reports no change")
	}
	wantToRun(t, r.Dir)
	must(t, input.Close())
	must(t, old.Wait())
	if read(t, r.Dir+"/agentspace/feeds.txt") != "mine" {
		t.Error("data changed")
	}
}

func TestTheInstalledCopyRepairsItself(t *testing.T) {
	r := request(t, "codex")
	install(t, r)
	must(t, os.Chmod(r.Dir+"/fetch.sh", 0o644))
	r.Binary = r.Dir + "/bin/rss-ingest"
	if !install(t, r) {
		t.Error("the repair reports no change")
	}
	wantToRun(t, r.Dir)
}

func TestAnInterruptedInstallIsFinished(t *testing.T) {
	for name, content := range map[string]string{".fetch.sh.new": "#!/bin", "fetch.sh": read(t, "../../fetch.sh")} {
		r := request(t, "codex")
		write(t, r.Dir+"/"+name, content)
		install(t, r)
		wantToRun(t, r.Dir)
	}
}

func TestThePinsOfAnEarlierReleaseAreRead(t *testing.T) {
	dir := t.TempDir()
	write(t, dir+"/fetch.sh", read(t, "../../fetch.sh"))
	write(t, dir+"/pinned.sh", `# Written by fetch.sh install.
[ -n "${RSS_INGEST_WORKSPACE:-}" ] || export RSS_INGEST_WORKSPACE='/it'\''s $(x)'
[ -n "${RSS_INGEST_VAULT:-}" ] || export RSS_INGEST_VAULT='/my
notes'
`)
	pins, err := host.EarlierPins(dir)
	must(t, err)
	if pins.Workspace != "/it's $(x)" || pins.GivenVault != "/my\nnotes" {
		t.Errorf("got %+v", pins)
	}
}

func TestDSHBundleMountsTheServer(t *testing.T) {
	r := request(t, "dsh")
	r.Dir = t.TempDir() + `/it's "z" \ é: #[b]`
	install(t, r)
	bundle := r.Dir + "/dsh-bundle/"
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
		if len(entriesOf(t, r.Dir)) != 1 || read(t, r.Dir+"/"+file) != theirs {
			t.Errorf("%s: the folder changed", file)
		}
	}
}

func TestNothingIsWrittenThroughALink(t *testing.T) {
	for _, name := range []string{"SKILL.md", "pins.json", "bin/rss-ingest", "bin"} {
		r := request(t, "claude")
		install(t, r)
		dir := r.Dir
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
	for _, bad := range []struct{ host, dir, binary, want string }{
		{"emacs", "skill", "program", "unknown host"},
		{"claude", "skill", "gone", "cannot read"},
		{"claude", "!`date`", "program", "backtick"},
		{"claude", "a\nb", "program", "control character"},
		{"claude", "program", "program", "not a directory"},
		{"claude", "agent/workspace/vault/agent/skill", "program", "is in the vault"},
		{"decafclaw", "agent/workspace/vendor/rss-ingest", "program", "is in the workspace"},
		{"decafclaw", "my skills", "program", "cannot pre-approve"},
	} {
		r := request(t, bad.host)
		root := filepath.Dir(r.Binary)
		r.Dir = filepath.Join(root, bad.dir)
		r.Binary = filepath.Join(root, bad.binary)
		wantRefusal(t, r, bad.want)
		if entries := entriesOf(t, root); len(entries) != 1 {
			t.Errorf("%s: files were written: %v", bad.want, entries)
		}
	}
}
