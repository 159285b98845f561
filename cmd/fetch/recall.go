package main

import (
	"context"

	"github.com/rss-ingest/rss-ingest/internal/output/render"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/recall"
)

type recallCommand struct {
	Subject []string `arg:"" optional:"" help:"A page, an interest or a search query."`
	Since   string   `placeholder:"7d" help:"Only notes and stories this recent."`
	fromFlag
	deadlineFlag
}

func (*recallCommand) Help() string {
	return "With no subject and no --since, every page gets a line.\n\n" +
		example("recall SQLite --since 7d", "recall --since 14d", "recall")
}

func (c *recallCommand) Run(ctx context.Context, core *skill.Skill, out render.Printer) error {
	request := recall.Request{Subject: joinQuery(c.Subject), Since: c.Since, From: c.From}
	answer, err := recall.Run(ctx, core, request)
	if err != nil {
		return err
	}
	return out.Recalled(answer)
}
