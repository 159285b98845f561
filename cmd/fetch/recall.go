package main

import (
	"context"

	"github.com/rss-ingest/rss-ingest/internal/config"
	"github.com/rss-ingest/rss-ingest/internal/output/render"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/recall"
)

type recallCommand struct {
	Subject  []string     `arg:"" optional:"" help:"A page, an interest or a search query. With none and no --since, every page gets a line."`
	Since    string       `placeholder:"7d" help:"Only notes and stories this recent."`
	Page     fromFlag     `embed:""`
	Deadline deadlineFlag `embed:""`
}

func (c *recallCommand) apply(settings *config.Settings) { c.Deadline.apply(settings) }

func (*recallCommand) Help() string {
	return example("recall SQLite --since 7d", "recall --since 14d", "recall")
}

func (c *recallCommand) Run(ctx context.Context, core *skill.Skill, out render.Printer) error {
	request := recall.Request{Subject: joinQuery(c.Subject), Since: c.Since, From: c.Page.From}
	answer, err := recall.Run(ctx, core, request)
	if err != nil {
		return err
	}
	return out.Recalled(answer)
}

func (v voice) Recall(request recall.Request) string {
	return v.command("recall").query(request.Subject).flag("since", request.Since).number("from", request.From).String()
}
