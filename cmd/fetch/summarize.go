package main

import (
	"context"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/config"
	"github.com/rss-ingest/rss-ingest/internal/model/llm"
	"github.com/rss-ingest/rss-ingest/internal/output/render"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/summarize"
)

type summarizeCommand struct {
	URLs     []string        `arg:"" optional:"" name:"url" help:"Feeds (default: the subscriptions)."`
	Length   *string         `placeholder:"medium" help:"short, medium or long: 1, 3 or 6 sentences."`
	MaxItems *int            `placeholder:"10" help:"Newest items of each feed, from 1 to 100."`
	Timeout  *config.Seconds `placeholder:"30s" help:"Time limit for each request, from 1s to 120s."`
	Retries  *int            `placeholder:"2" help:"Further tries for a feed that fails."`
	Format   string          `enum:"json,jsonl,csv,markdown" default:"json" help:"json, jsonl, csv or markdown."`
	Input    string          `placeholder:"FILE" help:"The job as JSON; - for standard input. Flags beat it."`

	Models modelFlags `embed:""`
	modelDeadlineFlag
}

func (*summarizeCommand) Help() string {
	return example("summarize https://go.dev/blog/feed.atom --length short --format markdown")
}

const jobShape = "a JSON object with rssUrls, and optionally summaryLength, maxItemsPerFeed, " +
	"requestTimeoutSecs, openaiApiKey, model and openaiBaseUrl"

func readJob(path string, request *summarize.Request, models *skill.Models) error {
	var job struct {
		RSSURLs            []string
		SummaryLength      *string
		MaxItemsPerFeed    *int
		RequestTimeoutSecs *float64
		OpenAIAPIKey       string
		Model              string
		OpenAIBaseURL      string
	}
	err := readJSON(path, &job, jobShape)
	if err != nil {
		return err
	}
	// This is never nil, since a job with no feeds does not mean the subscriptions.
	request.URLs = append([]string{}, job.RSSURLs...)
	models.Job = llm.Endpoint{BaseURL: job.OpenAIBaseURL, Key: job.OpenAIAPIKey, Model: job.Model}
	override(&request.Length, job.SummaryLength)
	override(&request.MaxItems, job.MaxItemsPerFeed)
	if job.RequestTimeoutSecs != nil {
		request.Timeout = config.Seconds(min(*job.RequestTimeoutSecs, 1e6) * float64(time.Second))
	}
	return nil
}

func (c *summarizeCommand) apply(core *skill.Skill) {
	c.Models.apply(core)
	override(&core.Settings.Retries, c.Retries)
}

func (c *summarizeCommand) Run(ctx context.Context, g *globals, core *skill.Skill, out render.Printer) error {
	request := summarize.NewRequest()
	if c.Input != "" {
		err := readJob(c.Input, &request, &core.Models)
		if err != nil {
			return err
		}
	}
	if len(c.URLs) > 0 {
		request.URLs = c.URLs
	}
	override(&request.Length, c.Length)
	override(&request.MaxItems, c.MaxItems)
	override(&request.Timeout, c.Timeout)
	request.Deadline = c.Deadline
	if c.Format != "markdown" {
		out = g.forPrograms(out)
	}
	request.Fit = out.FitSummaries(c.Format)
	summaries, err := summarize.Run(ctx, core, request)
	if err != nil {
		return err
	}
	return out.Summaries(summaries, c.Format)
}
