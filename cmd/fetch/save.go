package main

import (
	"context"

	"github.com/rss-ingest/rss-ingest/internal/output/render"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/save"
)

type saveCommand struct {
	URL string `arg:"" help:"The address of an article."`

	limitFlags
}

func (*saveCommand) Help() string { return example("save https://example.com/posts/pier") }

func (c *saveCommand) Run(ctx context.Context, core *skill.Skill, out render.Printer) error {
	saved, err := save.Run(ctx, core, c.URL)
	if err != nil {
		return err
	}
	return out.Saved(saved)
}
