package host

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/files"
)

// decafclaw keeps each agent in a folder that holds config.json, schedules/, skills/ and workspace/.
const (
	decafclawConfigFile = "config.json"
	workspaceFolder     = "workspace"
	usualAgentDir       = "data/decafclaw" // relative to where decafclaw runs
)

// IsDecafclawWorkspace reports whether a folder lies where decafclaw keeps an agent's workspace.
func IsDecafclawWorkspace(dir string) bool {
	return filepath.Base(dir) == workspaceFolder && files.Exists(filepath.Join(filepath.Dir(dir), decafclawConfigFile))
}

// DecafclawVault is what decafclaw has been told about its vault. An empty field means its default.
type DecafclawVault struct {
	Dir         string   `json:"vault_path"`
	AgentFolder string   `json:"agent_folder"`
	Writable    []string `json:"user_writable_paths"` // the owner's folders that need no consent
}

// ReadDecafclawVault reads the vault settings for a workspace as decafclaw does: a variable beats
// config.json, and a relative vault starts at that file's folder. In the result Dir is absolute,
// and the other folders are relative to it.
func ReadDecafclawVault(workspace string, lookUp func(name string) string) (DecafclawVault, error) {
	agentDir := filepath.Dir(workspace)
	var config struct {
		Vault DecafclawVault `json:"vault"`
	}
	if IsDecafclawWorkspace(workspace) {
		path := filepath.Join(agentDir, decafclawConfigFile)
		data, err := files.ReadIfExists(path)
		if err == nil {
			err = json.Unmarshal(data, &config)
		}
		if err != nil {
			return DecafclawVault{}, fmt.Errorf("cannot read decafclaw's vault settings in %s: %w", path, err)
		}
	}

	vault := config.Vault
	vault.Dir = cmp.Or(lookUp("VAULT_VAULT_PATH"), vault.Dir, filepath.Join(workspace, "vault"))
	if !filepath.IsAbs(vault.Dir) {
		vault.Dir = filepath.Join(agentDir, vault.Dir)
	}
	vault.Dir = filepath.Clean(vault.Dir)

	vault.AgentFolder = cmp.Or(lookUp("VAULT_AGENT_FOLDER"), vault.AgentFolder)
	if filepath.IsAbs(vault.AgentFolder) {
		relative, err := filepath.Rel(vault.Dir, vault.AgentFolder)
		if err != nil {
			return DecafclawVault{}, fmt.Errorf("decafclaw's agent folder is not in its vault: %w", err)
		}
		vault.AgentFolder = relative
	}

	if list := lookUp("VAULT_USER_WRITABLE_PATHS"); list != "" {
		vault.Writable = splitList(list)
	}
	vault.Writable = foldersInVault(vault.Writable)
	return vault, nil
}

// splitList reads the two ways in which decafclaw takes a list from a variable: as JSON, or with commas.
func splitList(text string) []string {
	var list []string
	err := json.Unmarshal([]byte(text), &list)
	if err != nil {
		return strings.Split(text, ",")
	}
	return list
}

// foldersInVault leaves out the entries that decafclaw skips, so that we allow no more than it does.
func foldersInVault(entries []string) []string {
	var folders []string
	for _, entry := range entries {
		folder := strings.Trim(strings.TrimSpace(entry), "/")
		if filepath.Clean(folder) != "." && !strings.Contains(folder, "..") {
			folders = append(folders, folder)
		}
	}
	return folders
}

func (in Installation) checkForDecafclaw() error {
	if IsInside(in.Dir, in.Pins.Workspace) {
		return fmt.Errorf("%s is in the workspace, where the agent could replace the script that it may run unasked: "+
			"leave out --dir, or name a folder outside %s", in.Dir, in.Pins.Workspace)
	}
	if !fitsAllowRule(in.Dir) || strings.Contains(in.Dir, " ") {
		return fmt.Errorf("decafclaw cannot pre-approve a script in %q: "+
			"with --dir, name a folder whose path has only letters, digits and - _ . /", in.Dir)
	}
	return nil
}

func (in Installation) decafclawSteps() []Step {
	agentDir := usualAgentDir
	from := "From the folder where decafclaw runs, schedule"
	var steps []Step
	// A workspace of another name is not decafclaw's own, and says nothing of where its files are.
	if filepath.Base(in.Pins.Workspace) == workspaceFolder {
		agentDir = filepath.Dir(in.Pins.Workspace)
		from = "Schedule"
		steps = in.otherCopies(agentDir)
	}
	schedules := filepath.Join(agentDir, "schedules")
	return append(steps,
		Step{Text: fmt.Sprintf(`In %s, put %q first in "extra_skill_paths", and take out any other %s.`,
			filepath.Join(agentDir, decafclawConfigFile), in.Dir, skillName)},
		Step{
			Text: from + " a heartbeat for every four hours. This replaces an earlier rss-ingest schedule.",
			Command: fmt.Sprintf("mkdir -p %s && cp %s %s", ShellWord(schedules),
				ShellWord(filepath.Join(in.Dir, scheduleFile)), ShellWord(filepath.Join(schedules, skillName+".md"))),
		},
		Step{Text: "Restart decafclaw."},
	)
}

// otherCopies names the skills called rss-ingest that decafclaw would load instead of this one.
func (in Installation) otherCopies(agentDir string) []Step {
	var steps []Step
	for _, parent := range []string{
		filepath.Join(agentDir, "skills"),
		filepath.Join(in.Pins.Workspace, "skills"),
		filepath.Join(in.Pins.Workspace, "vendor"),
	} {
		other := filepath.Join(parent, skillName)
		if other != in.Dir && files.Exists(other, instructionsFile) {
			steps = append(steps, Step{Text: "Move " + other + " away: decafclaw may load that copy instead. " +
				"The subscriptions and what has been read are kept elsewhere, and are taken over."})
		}
	}
	return steps
}
