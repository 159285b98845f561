package main

import (
	"context"

	"github.com/rss-ingest/rss-ingest/internal/config"
	"github.com/rss-ingest/rss-ingest/internal/output/render"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/recall"
)

type showCommand struct {
	IDs   []string `arg:"" name:"id" help:"Ids of items, or of notes."`
	Brief bool     `help:"Print only how each text opens and ends."`
	Full  bool     `help:"Print the main text of each linked article, which is fetched once and stored."`

	Page     fromFlag     `embed:""`
	Network  networkFlags `embed:""`
	Deadline deadlineFlag `embed:""`
}

func (*showCommand) Help() string { return example("show k3f9x2ab 7hq2mx4c --full", "show pxf2t4") }

func (c *showCommand) apply(settings *config.Settings) {
	c.Network.apply(settings)
	c.Deadline.apply(settings)
}

func (c *showCommand) Run(ctx context.Context, core *skill.Skill, out render.Printer) error {
	return out.Show(ctx, core, recall.ShowRequest{IDs: c.IDs, Full: c.Full, Brief: c.Brief, From: c.Page.From})
}

func (v voice) Show(request recall.ShowRequest, from int) string {
	line := v.command("show").argument(request.IDs...)
	return line.toggle("full", request.Full).toggle("brief", request.Brief).number("from", from).String()
}
