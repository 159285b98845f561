package main

import (
	"context"

	"github.com/rss-ingest/rss-ingest/internal/config"
	"github.com/rss-ingest/rss-ingest/internal/output/render"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/recall"
)

type showCommand struct {
	IDs  []string `arg:"" name:"id" help:"Item ids."`
	Full bool     `help:"Print the main text of each linked article, which is fetched once and stored."`

	Page     fromFlag     `embed:""`
	Network  networkFlags `embed:""`
	Deadline deadlineFlag `embed:""`
}

func (*showCommand) Help() string { return example("show k3f9x2ab 7hq2mx4c --full") }

func (c *showCommand) apply(settings *config.Settings) {
	c.Network.apply(settings)
	c.Deadline.apply(settings)
}

func (c *showCommand) Run(ctx context.Context, core *skill.Skill, out render.Printer) error {
	request := recall.ShowRequest{IDs: c.IDs, Full: c.Full, Continued: c.Page.From > 0}
	items, err := recall.Show(ctx, core, request)
	if err != nil {
		return err
	}
	return out.WholeItems(items, request, c.Page.From)
}

func (v voice) Show(request recall.ShowRequest, from int) string {
	return v.command("show").argument(request.IDs...).toggle("full", request.Full).number("from", from).String()
}
