package main

import (
	"context"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/config"
	"github.com/rss-ingest/rss-ingest/internal/render"
	"github.com/rss-ingest/rss-ingest/internal/summary"
	"github.com/rss-ingest/rss-ingest/skill"
)

type modelFlags struct {
	Model       string         `placeholder:"NAME" help:"The chat model (default: gpt-4o-mini, or deepseek-flash with a DeepSeek key)."`
	NoLLM       bool           `name:"no-llm" help:"Extract sentences even if a model is set up."`
	TokenBudget *int           `placeholder:"200000" help:"Stop calling the model after this many tokens; 0 for no limit."`
	Deadline    config.Seconds `placeholder:"20s" help:"Extract whatever the model has not done by then (default: no limit)."`
}

func (f *modelFlags) apply(settings *config.Settings) {
	settings.Model.Enabled = settings.Model.Enabled && !f.NoLLM
	override(&settings.Model.TokenBudget, f.TokenBudget)
}

type summarizeCommand struct {
	URLs     []string        `arg:"" optional:"" name:"url" help:"Feeds (default: the subscriptions)."`
	Length   *string         `placeholder:"medium" help:"short, medium or long: 1, 3 or 6 sentences."`
	MaxItems *int            `placeholder:"10" help:"Newest items of each feed, from 1 to 100."`
	Timeout  *config.Seconds `placeholder:"30s" help:"Time limit for each request, from 1s to 120s."`
	Retries  *int            `placeholder:"2" help:"Further tries for a feed that fails."`
	Format   string          `enum:"json,jsonl,csv,markdown" default:"json" help:"json, jsonl, csv or markdown."`
	Input    string          `placeholder:"FILE" help:"The job as JSON, from a file or - for standard input. Flags beat it."`

	Models modelFlags `embed:""`
}

func (*summarizeCommand) Help() string {
	return example("summarize https://go.dev/blog/feed.atom --length short --format markdown")
}

const jobShape = "a JSON object with rssUrls, and optionally summaryLength, maxItemsPerFeed, requestTimeoutSecs, openaiApiKey, model and openaiBaseUrl"

func readJob(path string, request *skill.SummarizeRequest) error {
	var job struct {
		RSSURLs            []string
		SummaryLength      *string
		MaxItemsPerFeed    *int
		RequestTimeoutSecs *float64
		OpenAIAPIKey       string
		Model              string
		OpenAIBaseURL      string
	}
	if err := readJSON(path, &job, jobShape); err != nil {
		return err
	}
	request.URLs = append([]string{}, job.RSSURLs...) // never nil: a job with no feeds does not mean the subscriptions
	request.Endpoint = summary.Endpoint{BaseURL: job.OpenAIBaseURL, Key: job.OpenAIAPIKey, Model: job.Model}
	override(&request.Length, job.SummaryLength)
	override(&request.MaxItems, job.MaxItemsPerFeed)
	if job.RequestTimeoutSecs != nil {
		request.Timeout = config.Seconds(min(*job.RequestTimeoutSecs, 1e6) * float64(time.Second))
	}
	return nil
}

func (c *summarizeCommand) apply(settings *config.Settings) {
	c.Models.apply(settings)
	override(&settings.Retries, c.Retries)
}

func (c *summarizeCommand) Run(ctx context.Context, g *globals, core *skill.Skill, out render.Printer) error {
	request := skill.NewSummarizeRequest()
	if c.Input != "" {
		if err := readJob(c.Input, &request); err != nil {
			return err
		}
	}
	if len(c.URLs) > 0 {
		request.URLs = c.URLs
	}
	override(&request.Length, c.Length)
	override(&request.MaxItems, c.MaxItems)
	override(&request.Timeout, c.Timeout)
	request.Model = c.Models.Model
	request.Deadline = c.Models.Deadline
	if c.Format != "markdown" {
		out = g.forPrograms(out)
	}
	request.Fit = out.FitSummaries(c.Format)
	summaries, err := core.Summarize(ctx, request)
	if err != nil {
		return err
	}
	return out.Summaries(summaries, c.Format)
}

// digestFlags shape a digest, whether it is asked for or scheduled.
type digestFlags struct {
	Lang      *string `placeholder:"en" help:"en or zh: the labels, and the model's language."`
	Mode      *string `placeholder:"batch" help:"batch makes one model call; single makes one for each item."`
	MaxItems  *int    `placeholder:"20" help:"Stories to show; the rest are counted."`
	MaxLength *int    `placeholder:"800" help:"Characters in the summary."`
	Timezone  *string `placeholder:"ZONE" help:"IANA zone that decides the day (default: this machine's)."`
	NoLinks   bool    `help:"Write no URLs."`
}

func (f *digestFlags) apply(settings *config.Settings) {
	override(&settings.Digest.Lang, f.Lang)
	override(&settings.Digest.Mode, f.Mode)
	override(&settings.Digest.MaxItems, f.MaxItems)
	override(&settings.Digest.MaxLength, f.MaxLength)
	override(&settings.Timezone, f.Timezone)
	settings.Digest.Links = settings.Digest.Links && !f.NoLinks
}

type digestCommand struct {
	NoFetch bool   `help:"Use what has already arrived, without polling."`
	Since   string `placeholder:"7d" help:"Make a one-off digest of this window, and mark nothing."`
	Out     string `placeholder:"FILE" help:"Write here instead of digests/DAY.md."`

	Layout  digestFlags  `embed:""`
	Models  modelFlags   `embed:""`
	Network networkFlags `embed:""`
}

func (*digestCommand) Help() string {
	return example("digest", "digest --since 7d --lang zh --out week.md")
}

func (c *digestCommand) apply(settings *config.Settings) {
	c.Layout.apply(settings)
	c.Models.apply(settings)
	c.Network.apply(settings)
}

func (c *digestCommand) Run(ctx context.Context, core *skill.Skill, out render.Printer) error {
	briefing, err := core.Digest(ctx, skill.DigestRequest{
		NoFetch: c.NoFetch, Since: c.Since, Out: c.Out, Model: c.Models.Model, Deadline: c.Models.Deadline, Deliver: true,
	})
	if err != nil {
		return err
	}
	return out.Digest(briefing, core.Settings.Digest.Lang)
}
