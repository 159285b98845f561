package main

import (
	"cmp"
	"fmt"
	"os"

	"github.com/rss-ingest/rss-ingest/internal/config"
	"github.com/rss-ingest/rss-ingest/internal/model/llm"
	"github.com/rss-ingest/rss-ingest/skill"
)

// modelFlags belong to the commands that can call a model.
type modelFlags struct {
	Model       string `placeholder:"NAME" help:"The chat model; \"default\" for the usual one of the key that is set."`
	NoLLM       bool   `name:"no-llm" help:"Call no model, even if one is set up."`
	TokenBudget *int   `placeholder:"200000" help:"Stop calling the model after this many tokens; 0 for no limit."`
}

func (f *modelFlags) apply(core *skill.Skill) {
	core.Models.Flag = cmp.Or(f.Model, core.Models.Flag) // a tool has the server's
	core.Settings.Model.Enabled = core.Settings.Model.Enabled && !f.NoLLM
	override(&core.Settings.Model.TokenBudget, f.TokenBudget)
}

// modelDeadlineFlag belongs to the commands that can do without the model's answer.
type modelDeadlineFlag struct {
	Deadline config.Seconds `placeholder:"20s" help:"Extract what the model has not done by then (default: no limit)."`
}

func modelsInEnvironment() skill.Models {
	return skill.Models{
		Environment: llm.Environment{
			OpenAIKey:       os.Getenv("OPENAI_API_KEY"),
			OpenAIBaseURL:   os.Getenv("OPENAI_BASE_URL"),
			DeepSeekKey:     os.Getenv("DEEPSEEK_API_KEY"),
			DeepSeekBaseURL: os.Getenv("DEEPSEEK_BASE_URL"),
		},
		Announce: func(message string) { fmt.Fprintln(os.Stderr, "note:", printable(message)) },
	}
}
