package main

import (
	"context"

	"github.com/rss-ingest/rss-ingest/internal/output/render"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/ingest"
)

type ingestCommand struct {
	DryRun bool       `help:"Print the diffs, but write no page and acknowledge nothing."`
	Models modelFlags `embed:""`
	Queue  queueFlags `embed:""`
}

func (*ingestCommand) Help() string {
	return "With no model, each interest that has a page gets the headlines of its stories, and the other items stay " +
		"queued. With a model named in config.yaml, the model picks the stories and writes the notes. " +
		"The model has no time limit unless --deadline is given.\n\n" +
		example("ingest", "ingest --dry-run")
}

func (c *ingestCommand) apply(core *skill.Skill) {
	c.Models.apply(core)
	c.Queue.apply(core)
}

func (c *ingestCommand) Run(ctx context.Context, core *skill.Skill, out render.Printer) error {
	request := ingest.Request{Fetch: c.Queue.request(), DryRun: c.DryRun}
	override(&request.Deadline, c.Queue.Deadline)
	ingested, err := ingest.Run(ctx, core, request)
	if err != nil {
		return err
	}
	return out.Ingested(ingested)
}
