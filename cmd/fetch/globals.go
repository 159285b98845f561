package main

import (
	"cmp"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/alecthomas/kong"

	"github.com/rss-ingest/rss-ingest/internal/summary"
	"github.com/rss-ingest/rss-ingest/skill"
)

// globals are the flags of every command. A nil flag was not given, and leaves its setting alone.
type globals struct {
	Workspace string           `placeholder:"DIR" help:"Where skill-state/ and vault/ are (default: $$RSS_INGEST_WORKSPACE, $$DECAFCLAW_WORKSPACE, or here)."`
	Vault     string           `placeholder:"DIR" help:"The Markdown vault (default: the workspace's vault/)."`
	JSON      bool             `name:"json" help:"Print JSON."`
	MaxBytes  *int             `placeholder:"24000" help:"Print at most this much; 0 for no limit."`
	Version   kong.VersionFlag `help:"Print the version."`
}

// networkFlags belong to the commands that poll.
type networkFlags struct {
	Timeout *skill.Seconds `placeholder:"15s" help:"Time limit for each request."`
	Retries *int           `placeholder:"2" help:"Further tries after a network error, 408, 429 or 5xx."`
	PerHost *int           `placeholder:"8" help:"Requests to one host at a time."`
	MaxSize *skill.Size    `placeholder:"64MiB" help:"Largest reply, after decompression."`
}

func (f *networkFlags) apply(settings *skill.Settings) {
	override(&settings.Timeout, f.Timeout)
	override(&settings.Retries, f.Retries)
	override(&settings.PerHost, f.PerHost)
	override(&settings.MaxSize, f.MaxSize)
}

// deadlineFlag belongs to the commands that must finish within a host's time limit.
type deadlineFlag struct {
	Deadline *skill.Seconds `placeholder:"20s" help:"Time limit for the whole run; 0 for none."`
}

func (f *deadlineFlag) apply(settings *skill.Settings) { override(&settings.Deadline, f.Deadline) }

// fromFlag belongs to the commands whose output comes in pages.
type fromFlag struct {
	From int `placeholder:"N" help:"Continue a long output, as its last line says."`
}

func override[T any](setting, flag *T) {
	if flag != nil {
		*setting = *flag
	}
}

// open builds the skill: flags beat the environment, which beats config.yaml.
func (g *globals) open(flags ...func(*skill.Settings)) (*skill.Skill, skill.Output, error) {
	place, err := locate(g.Workspace)
	if err != nil {
		return nil, skill.Output{}, err
	}
	settings, err := loadSettings(place)
	if err != nil {
		return nil, skill.Output{}, err
	}
	if g.Vault != "" {
		settings.Vault = absolute(g.Vault, "")
	}
	override(&settings.MaxBytes, g.MaxBytes)
	for _, apply := range flags {
		apply(&settings)
	}
	core := &skill.Skill{
		Settings: settings, Dir: place.stateDir, CacheDir: place.cacheDir(), Version: version,
		Models: summary.Environment{
			OpenAIKey: os.Getenv("OPENAI_API_KEY"), OpenAIBaseURL: os.Getenv("OPENAI_BASE_URL"),
			DeepSeekKey: os.Getenv("DEEPSEEK_API_KEY"), DeepSeekBaseURL: os.Getenv("DEEPSEEK_BASE_URL"),
		},
		Proxy: http.ProxyFromEnvironment, Now: time.Now, Warn: warn, Progress: terminalProgress(), Spell: g.spell,
	}
	return core, skill.Output{W: os.Stdout, JSON: g.JSON, MaxBytes: settings.MaxBytes}, settings.Check()
}

// run opens the skill and calls one operation.
func (g *globals) run(operation func(*skill.Skill, skill.Output) error, flags ...func(*skill.Settings)) error {
	core, out, err := g.open(flags...)
	if err != nil {
		return err
	}
	return operation(core, out)
}

// forPrograms lifts the budget from output that a program reads, unless --max-bytes was given.
func (g *globals) forPrograms(out skill.Output) skill.Output {
	if g.MaxBytes == nil {
		out.MaxBytes = 0
	}
	return out
}

func commandName() string {
	return shellWord(cmp.Or(os.Getenv("RSS_INGEST_COMMAND"), filepath.ToSlash(os.Args[0])))
}
