package main

import (
	"context"

	"github.com/rss-ingest/rss-ingest/internal/render"
	"github.com/rss-ingest/rss-ingest/skill"
)

type ackCommand struct {
	Batch string `arg:"" help:"From the last line of a fetch with --keep."`
}

func (*ackCommand) Help() string { return example("ack 7kq2m9xd") }

func (c *ackCommand) Run(ctx context.Context, core *skill.Skill, out render.Printer) error {
	acked, err := core.Ack(ctx, c.Batch)
	if err != nil {
		return err
	}
	return out.Acked(acked)
}

func (v voice) Ack(batchID string) string { return v.command("ack").argument(batchID).String() }
