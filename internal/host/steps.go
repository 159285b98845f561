package host

import "path/filepath"

// Step is something that the owner has to do before a heartbeat runs with no prompt.
type Step struct {
	Text    string `json:"text"`
	Command string `json:"command,omitempty"` // for a shell; "" when the step is done by hand
}

const (
	heartbeatPrompt = "'Run the rss-ingest heartbeat'"
	runUnattended   = "Run a heartbeat with this command, by hand or from cron."
)

// Steps returns what is left for the owner to do.
func (in Installation) Steps() []Step {
	steps := in.hostSteps()
	// Claude Code's agent may write only its notes there.
	if in.Host != Claude && IsInside(in.Dir, in.Pins.Workspace) {
		steps = append(steps, Step{Text: "The skill is in the workspace, where the host may let the agent " +
			"replace it. Install again with a --workspace or a --dir that keeps them apart."})
	}
	return steps
}

func (in Installation) hostSteps() []Step {
	switch in.Host {
	case Decafclaw:
		return in.decafclawSteps()
	case Claude:
		return in.claudeSteps()
	case Codex:
		return in.codexSteps()
	case OpenClaw:
		return in.openClawSteps()
	default:
		return []Step{{
			Text:    "Add the bundle, which gives dsh the tools and the scheduler.",
			Command: "dsh plugin --profile web add " + ShellWord(filepath.Join(in.Dir, bundleDir)),
		}}
	}
}

// inWorkspace starts a host in the workspace, which is where the agent then writes its notes file.
func (in Installation) inWorkspace(command string) string {
	return "cd " + ShellWord(in.Pins.Workspace) + " && " + command
}

func (in Installation) claudeSteps() []Step {
	run := Step{Text: runUnattended, Command: in.inWorkspace("claude -p /rss-ingest")}
	if fitsAllowRule(in.Dir) {
		return []Step{run}
	}
	move := Step{Text: "The skill's path cannot stand in an allow rule, so Claude Code will ask before each command. " +
		"Install again with --dir and a plainer path."}
	return []Step{move, run}
}

// codexSteps opens the sandbox to the network, the workspace and the vault, and to nothing else.
func (in Installation) codexSteps() []Step {
	command := "codex exec --skip-git-repo-check -s workspace-write -c sandbox_workspace_write.network_access=true"
	if vault := in.outsideVault(); vault != "" {
		command += " --add-dir " + ShellWord(vault)
	}
	return []Step{{Text: runUnattended, Command: in.inWorkspace(command + " " + heartbeatPrompt)}}
}

func (in Installation) openClawSteps() []Step {
	return []Step{{
		Text: "With OpenClaw's gateway running, schedule a heartbeat for every four hours.",
		Command: "openclaw automations add --name rss --every 4h --session isolated --no-deliver --message " +
			heartbeatPrompt,
	}}
}
