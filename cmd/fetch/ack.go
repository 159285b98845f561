package main

import (
	"context"

	"github.com/rss-ingest/rss-ingest/internal/output/render"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/queue"
)

type ackCommand struct {
	Batch     string   `arg:"" optional:"" help:"From the last line of a triage, or of a fetch with --keep."`
	Feed      []string `sep:"none" placeholder:"FEED" help:"Instead, clear what waits in this feed or folder, unread."`
	OlderThan *string  `placeholder:"3d" help:"Instead, clear what waits and is older than this, unread."`
}

func (*ackCommand) Help() string { return example("ack 7kq2m9xd", "ack --older-than 3d") }

func (c *ackCommand) Run(ctx context.Context, core *skill.Skill, out render.Printer) error {
	request := queue.ClearRequest{Feeds: c.Feed}
	override(&request.OlderThan, c.OlderThan)
	if c.OlderThan != nil && request.OlderThan == "" {
		// An unset shell variable must not clear a whole feed.
		return skill.BadOptionf("older-than", "needs a value")
	}
	acked, err := queue.Acknowledge(ctx, core, c.Batch, request)
	if err != nil {
		return err
	}
	return out.Acked(acked)
}
