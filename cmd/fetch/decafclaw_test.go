package main

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/rss-ingest/rss-ingest/internal/files"
)

// decafclawAgent lays out an agent's folder, and returns a workspace that runs commands as decafclaw does.
func decafclawAgent(t *testing.T, configJSON string) *workspace {
	w := newWorkspace(t)
	w.write("data/decafclaw/config.json", configJSON)
	w.dir = filepath.Join(w.dir, "data", "decafclaw", "workspace")
	w.must(os.Mkdir(w.dir, 0o755))
	w.env = append(w.env, "DECAFCLAW_WORKSPACE=data/decafclaw/workspace")
	return w
}

func TestDecafclawsVaultSettingsAreFollowed(t *testing.T) {
	t.Parallel()
	elsewhere := t.TempDir()
	const moved = `{"vault": {"vault_path": "notes/"}, "agent": {"id": "decafclaw"}}`
	for _, test := range []struct{ config, variable, ours, want string }{
		{config: `{}`, want: "vault/agent"},
		{config: moved, want: "../notes/agent"},
		{config: fmt.Sprintf(`{"vault": {"vault_path": %q}}`, elsewhere), want: elsewhere + "/agent"},
		{config: moved, variable: "VAULT_VAULT_PATH=other", want: "../other/agent"},
		{config: `{"vault": {"agent_folder": "ai/bot/"}}`, want: "vault/ai/bot"},
		{config: moved, variable: "VAULT_AGENT_FOLDER=bot/", want: "../notes/bot"},
		{config: `{"vault": {"agent_folder": "bot"}}`, ours: "vault: mine", want: "mine/agent"},
		{config: `{"vault": {"agent_folder": "bot"}}`, ours: "vault_agent_folder: rss", want: "vault/rss"},
	} {
		w := decafclawAgent(t, test.config)
		if test.variable != "" {
			w.env = append(w.env, test.variable)
		}
		w.configure(test.ours)
		w.ok("vault", "add", "Topic", "--note", "A note.")
		page, err := os.ReadFile(absolute(test.want+"/pages/rss/Topic.md", w.dir))
		if err != nil {
			t.Fatalf("%+v: %v", test, err)
		}
		holds(t, string(page), "A note.")
	}
}

func TestTheOwnersShellFindsDecafclawsVaultToo(t *testing.T) {
	t.Parallel()
	agent := decafclawAgent(t, `{"vault": {"vault_path": "notes"}}`)
	agent.ok("vault", "add", "Topic", "--note", "A note.")
	owner := newWorkspace(t)
	owner.env = append(owner.env, "VAULT_VAULT_PATH=meant-for-another-program")
	holds(t, owner.ok("--workspace", agent.dir, "vault", "read", "Topic"), "A note.")
}

func TestOnlyTheFoldersThatDecafclawOpensAreWritable(t *testing.T) {
	t.Parallel()
	w := decafclawAgent(t, `{"vault": {"user_writable_paths": ["/shared/", "/", "shared/../diary"]}}`)
	w.write("vault/shared/Plans.md", "Mine.\n")
	w.write("vault/diary/Today.md", "Mine.\n")
	w.ok("vault", "add", "Plans", "--note", "A note.")
	holds(t, w.read("vault/shared/Plans.md"), "Mine.", "A note.")
	finish(w.command("vault", "add", "Today", "--note", "A note."))
	equal(t, w.read("vault/diary/Today.md"), "Mine.\n")
}

func TestABrokenDecafclawConfigDoesNotSplitTheVault(t *testing.T) {
	t.Parallel()
	w := decafclawAgent(t, `{"vault": {"vault_path": "notes"},}`)
	holds(t, w.exits(1, "vault", "add", "Topic", "--note", "A note.").stderr, "config.json")
	equal(t, files.Exists(w.dir, "vault"), false)
}

func TestThePrintedStepsTakeOverFromThePythonSkill(t *testing.T) {
	t.Parallel()
	const config = `{"extra_skill_paths": ["$DECAFCLAW_REPO/contrib/skills/rss-ingest"]}`
	w := decafclawAgent(t, config)
	feed := newSite(t).publish("/feed", fresh("First"))
	w.write("data/decafclaw/workspace/"+stateFile("feeds.txt"), "Blog|"+feed+"\n")
	w.write("../schedules/rss-ingest.md", "The Python skill's schedule.\n")
	w.write("../skills/rss-ingest/SKILL.md", "The Python skill.\n")
	w.write("vendor/rss-ingest/SKILL.md", "An earlier install.\n")

	owner := newWorkspace(t)
	owner.env = append(owner.env, "PATH="+os.Getenv("PATH"))
	installed := decode[installReport](t, owner.ok("install", "decafclaw", "--workspace", w.dir, "--json"))
	holds(t, installed.Dir, "/.local/bin/rss-ingest")
	holds(t, installed.Next, `first in "extra_skill_paths"`, "decafclaw/skills/rss-ingest away", "vendor/rss-ingest away")
	equal(t, w.read("../config.json"), config)
	for _, step := range installed.Steps {
		owner.ended(0, owner.program("/bin/sh", "-c", step.Command))
	}

	script := installed.Dir + "/fetch.sh"
	schedule := w.read("../schedules/rss-ingest.md")
	holds(t, schedule, "schedule: \"0 */4 * * *\"", "shell("+script+" *)", "workspace_write")
	lacks(t, schedule, "vault_write", "The Python skill")
	holds(t, w.ended(0, w.program(script, "triage")).stdout, "First", script+" ")
}

func TestDecafclawIsNotGivenTheCurrentFolderAsItsWorkspace(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	w.env = []string{"HOME=" + w.dir}
	holds(t, w.exits(2, "install", "decafclaw").stderr, "name it with --workspace")
	w.write("data/decafclaw/config.json", "{}")
	holds(t, w.ok("install", "decafclaw"), "workspace: "+w.dir+"/data/decafclaw/workspace\n")
	holds(t, w.ok("install", "decafclaw", "--workspace", "feeds"), "In data/decafclaw/config.json")
}
