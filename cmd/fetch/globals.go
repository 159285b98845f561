package main

import (
	"net/http"
	"os"
	"time"

	"github.com/alecthomas/kong"

	"github.com/rss-ingest/rss-ingest/internal/config"
	"github.com/rss-ingest/rss-ingest/internal/output/render"
	"github.com/rss-ingest/rss-ingest/skill"
)

// globals are the flags of every command. A nil flag was not given, and leaves its setting alone.
type globals struct {
	Workspace string           `placeholder:"DIR" help:"${workspace_help}"`
	Vault     string           `placeholder:"DIR" help:"The Markdown vault (default: the workspace's vault/)."`
	JSON      bool             `name:"json" help:"Print JSON."`
	MaxBytes  *int             `placeholder:"24000" help:"Print at most this much; 0 for no limit."`
	Version   kong.VersionFlag `help:"Print the version."`

	isTool bool // the command runs for an MCP client
}

const workspaceHelp = "Where skill-state/ and vault/ are " +
	"(default: $RSS_INGEST_WORKSPACE, the pinned one, $DECAFCLAW_WORKSPACE, or here)."

// networkFlags belong to the commands that poll.
type networkFlags struct {
	Timeout *config.Seconds `group:"Limits:" placeholder:"15s" help:"Time limit for each request."`
	Retries *int            `group:"Limits:" placeholder:"2" help:"More tries after a network error, 408, 429 or 5xx."`
	PerHost *int            `group:"Limits:" placeholder:"8" help:"Requests to one host at a time."`
	MaxSize *config.Size    `group:"Limits:" placeholder:"64MiB" help:"Largest reply, after decompression."`
}

func (f *networkFlags) apply(core *skill.Skill) {
	override(&core.Settings.Timeout, f.Timeout)
	override(&core.Settings.Retries, f.Retries)
	override(&core.Settings.PerHost, f.PerHost)
	override(&core.Settings.MaxSize, f.MaxSize)
}

// deadlineFlag belongs to the commands that must finish within a host's time limit.
type deadlineFlag struct {
	Deadline *config.Seconds `group:"Limits:" placeholder:"20s" help:"Time limit for the whole run; 0 for none."`
}

func (f *deadlineFlag) apply(core *skill.Skill) { override(&core.Settings.Deadline, f.Deadline) }

// limitFlags belong to the commands that poll within that limit.
type limitFlags struct {
	networkFlags
	deadlineFlag
}

func (f *limitFlags) apply(core *skill.Skill) {
	f.networkFlags.apply(core)
	f.deadlineFlag.apply(core)
}

// fromFlag belongs to the commands whose output comes in pages.
type fromFlag struct {
	From int `placeholder:"N" help:"Continue a long output, as its last line says."`
}

func override[T any](setting, flag *T) {
	if flag != nil {
		*setting = *flag
	}
}

// settingFlags is a command, or a part of one, whose flags change settings.
type settingFlags interface{ apply(*skill.Skill) }

// applyFlags lets a command's flags beat the settings.
func applyFlags(core *skill.Skill, command any) error {
	if flags, hasFlags := command.(settingFlags); hasFlags {
		flags.apply(core)
	}
	if err := core.Settings.Check(); err != nil {
		return skill.Usagef("%w", err)
	}
	return nil
}

// newSkill builds the skill for a command.
func (g *globals) newSkill(place place, settings config.Settings, command any) (*skill.Skill, error) {
	override(&settings.MaxBytes, g.MaxBytes)
	core := &skill.Skill{
		Settings: settings,
		Dir:      place.stateDir,
		CacheDir: place.cacheDir(),
		Version:  version,
		Models:   modelsInEnvironment(),
		Proxy:    http.ProxyFromEnvironment,
		Now:      time.Now,
		Warn:     warn,
		Progress: terminalProgress(),
	}
	return core, applyFlags(core, command)
}

func (g *globals) printer(maxBytes int) render.Printer {
	return render.Printer{W: os.Stdout, JSON: g.JSON, MaxBytes: maxBytes, Voice: voice{g}}
}

// forPrograms lifts the budget from output that a program reads, unless --max-bytes was given.
func (g *globals) forPrograms(out render.Printer) render.Printer {
	if g.MaxBytes == nil && !g.isTool {
		out.MaxBytes = 0
	}
	return out
}
