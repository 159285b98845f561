package mcp

import (
	"cmp"
	"context"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/config"
	"github.com/rss-ingest/rss-ingest/internal/output/render"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/digest"
	"github.com/rss-ingest/rss-ingest/skill/summarize"
)

// modelDeadline is within the 60 seconds that clients commonly allow a call.
const modelDeadline = config.Seconds(45 * time.Second)

type digestInput struct {
	oneFeed
	Since    string `json:"since,omitempty" jsonschema:"a one-off review, such as 7d"`
	Language string `json:"language,omitempty" jsonschema:"en or zh"`
	Mode     string `json:"mode,omitempty" jsonschema:"batch or single"`
	MaxItems int    `json:"maxItems,omitempty"`
}

type summarizeInput struct {
	URLs     []string `json:"urls,omitempty" jsonschema:"default: the subscriptions"`
	Length   string   `json:"length,omitempty" jsonschema:"short, medium or long"`
	MaxItems int      `json:"maxItems,omitempty" jsonschema:"for each feed"`
}

func (s *server) addSummaryTools() {
	// Both can spend money on a model, so neither is marked as read-only.
	addTool(s, tool{
		name:        "rss_digest",
		description: "Poll, then return and save today's briefing. It takes nothing from the queue.",
		writes:      true, repeatable: true, network: true,
	}, digestTool)
	addTool(s, tool{
		name:        "rss_summarize",
		description: "Summarise the newest items of any feeds, as JSON. It takes nothing from the queue.",
		writes:      true, repeatable: true, network: true,
	}, summarizeTool)
}

func digestTool(ctx context.Context, core *skill.Skill, in digestInput, out render.Printer) error {
	layout := &core.Settings.Digest
	layout.Lang = cmp.Or(in.Language, layout.Lang)
	layout.Mode = cmp.Or(in.Mode, layout.Mode)
	layout.MaxItems = cmp.Or(in.MaxItems, layout.MaxItems)
	briefing, err := digest.Run(ctx, core, digest.Request{Since: in.Since, Feeds: in.feeds(), Deadline: modelDeadline})
	if err != nil {
		return err
	}
	return out.Digest(briefing, layout.Lang)
}

func summarizeTool(ctx context.Context, core *skill.Skill, in summarizeInput, out render.Printer) error {
	request := summarize.NewRequest()
	request.URLs = append(request.URLs, in.URLs...)
	request.Length = cmp.Or(in.Length, request.Length)
	request.MaxItems = cmp.Or(in.MaxItems, request.MaxItems)
	request.Deadline = modelDeadline
	request.Fit = out.FitSummaries("json")
	summaries, err := summarize.Run(ctx, core, request)
	if err != nil {
		return err
	}
	return out.Summaries(summaries, "json")
}
