package main

import (
	"context"

	"github.com/rss-ingest/rss-ingest/internal/output/render"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/triage"
)

type triageCommand struct {
	Brief bool `help:"Leave out the excerpts."`
	Keep  bool `hidden:"" help:"A triage always leaves its items queued."`
	queueFlags
}

func (*triageCommand) Help() string {
	return "Polls, groups the reports of each event into a story, and prints the stories best first. " +
		"They stay queued until the command on the last line acknowledges them.\n\n" +
		example("triage", "triage --feed Databases --no-fetch")
}

func (c *triageCommand) Run(ctx context.Context, g *globals, core *skill.Skill, out render.Printer) error {
	if out.JSON {
		out = g.forPrograms(out)
	}
	request := c.request()
	request.Brief = c.Brief
	triaged, err := triage.Run(ctx, core, request)
	if err != nil {
		return err
	}
	return out.Triaged(ctx, triaged)
}
