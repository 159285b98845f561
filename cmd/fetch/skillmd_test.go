package main

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/adrg/frontmatter"

	rssingest "github.com/rss-ingest/rss-ingest"
	"github.com/rss-ingest/rss-ingest/internal/host"
)

func skillFile(t *testing.T, name string) string {
	text, err := fs.ReadFile(rssingest.SkillFiles, name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// checkAgentSkill applies the rules of the Agent Skills specification (https://agentskills.io/specification).
func checkAgentSkill(t *testing.T, folder, text string) {
	t.Helper()
	var fields map[string]any
	body, err := frontmatter.MustParse(strings.NewReader(text), &fields)
	if err != nil {
		t.Fatalf("SKILL.md has no YAML frontmatter: %v", err)
	}
	if !strings.HasPrefix(text, "---\n") {
		t.Fatal("SKILL.md does not begin with its frontmatter")
	}
	known := []string{"name", "description", "license", "compatibility", "metadata", "allowed-tools"}
	for key := range maps.Keys(fields) {
		if !slices.Contains(known, key) {
			t.Errorf("the specification has no field %q", key)
		}
	}
	name, _ := fields["name"].(string)
	if name != folder || len(name) > 64 || !regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`).MatchString(name) {
		t.Errorf("%q is not a valid name for a skill in the folder %q", name, folder)
	}
	description, _ := fields["description"].(string)
	if description == "" || len(description) > 1024 {
		t.Errorf("the description has %d bytes", len(description))
	}
	tools, hasTools := fields["allowed-tools"]
	if _, isText := tools.(string); hasTools && !isText {
		t.Error("allowed-tools is not one string")
	}
	if lines := strings.Count(string(body), "\n"); lines == 0 || lines > 500 {
		t.Errorf("the body has %d lines", lines)
	}
}

func TestSkillMdIsAValidAgentSkill(t *testing.T) {
	t.Parallel()
	checkAgentSkill(t, "rss-ingest", skillFile(t, "SKILL.md"))
	for _, name := range host.Names {
		w := newWorkspace(t)
		dir := decode[installReport](t, w.ok("install", name, "--workspace", "feeds", "--json")).Dir
		text, err := os.ReadFile(filepath.Join(dir, "SKILL.md"))
		w.must(err)
		checkAgentSkill(t, filepath.Base(dir), string(text))
	}
}

func TestSkillMdStaysShortOnceItHoldsARealPath(t *testing.T) {
	t.Parallel()
	const dir = "/Users/a.rather.long.user.name/.claude/skills/rss-ingest"
	text := strings.ReplaceAll(skillFile(t, "SKILL.md"), "$SKILL_DIR", dir)
	text += "allowed-tools: Bash(" + dir + "/fetch.sh *) Edit(rss-notes.json)\n"
	if len(text) >= 5000 {
		t.Errorf("SKILL.md has %d bytes", len(text))
	}
}

func TestOnlyAnInstalledSkillPreApprovesAnything(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"SKILL.md", "SCHEDULE.md"} {
		// decafclaw fills in $ARGUMENTS and numbered variables wherever they stand.
		lacks(t, skillFile(t, name), "allowed-tools", "$ARGUMENTS", "$0", "$1")
	}
}

// commandsIn returns what follows the script's path in each command of SKILL.md, in a block or in a sentence.
func commandsIn(text string) []string {
	const (
		inBlock    = `(?m)^ *\$SKILL_DIR/fetch\.sh (.+)$`
		inSentence = "`((?:list|status|recall)|[a-z]+ [^`\n]+)`"
	)
	var commands []string
	for _, pattern := range []string{inBlock, inSentence} {
		for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
			commands = append(commands, match[1])
		}
	}
	return slices.DeleteFunc(commands, func(command string) bool { return command == "recorded in" })
}

func TestEveryCommandInSkillMdRunsAndIsPreApproved(t *testing.T) {
	t.Parallel()
	text := skillFile(t, "SKILL.md")
	notes := regexp.MustCompile("(?s)```json(.*?)```").FindStringSubmatch(text)[1]
	commands := commandsIn(text)
	if len(commands) < 20 {
		t.Fatalf("found only these commands: %q", commands)
	}
	for _, command := range commands {
		// Any of these defeats decafclaw's pre-approval, even inside quotes.
		lacks(t, command, "&", ";", "|", "#", "$", "`", "shutdown", "reboot", "kill ")
		t.Run(command, func(t *testing.T) {
			w, s := oneFeed(t, fresh("First"))
			kept := w.fetch("--keep")
			id := kept.Items[0].ID
			w.ok("vault", "add", "Twin", "--note", "A twin.")
			w.ok("vault", "add", "Topic", id, "--note", "A note.")
			noteID := regexp.MustCompile(`\^(\w+)`).FindStringSubmatch(w.read("vault/agent/pages/rss/Topic.md"))[1]
			fill := strings.NewReplacer("ID", id, "BATCH", kept.Batch, "NOTE", noteID, "WORDS", "first",
				"PAGE", "Topic", "TWIN", "Twin", "URL", s.publish("/other"),
				"LINK", s.page("/article", articlePage("A sentence of an article. ", 40)), "FEED", "Blog")
			w.write("rss-notes.json", fill.Replace(notes))

			got := w.ended(0, w.program("/bin/sh", "-c", host.ShellWord(w.installForAgent().script)+" "+fill.Replace(command)))
			if strings.HasPrefix(command, "vault apply") {
				holds(t, w.read("vault/agent/pages/rss/SQLite.md"), "## Now", "https://blog.example/first")
				lacks(t, got.stdout, "unverified")
				lacks(t, finish(w.command("vault", "check")).stdout, "SQLite.md")
				holds(t, w.ok("triage"), "(no new items)")
			}
		})
	}
}
