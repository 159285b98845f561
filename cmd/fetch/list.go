package main

import (
	"context"

	"github.com/rss-ingest/rss-ingest/internal/output/render"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/search"
	"github.com/rss-ingest/rss-ingest/skill/subscriptions"
)

type listCommand struct {
	Items     bool `xor:"view" help:"List the latest items instead."`
	Stats     bool `xor:"view" help:"Show each feed's items, those cited, and a bar of the last eight weeks."`
	itemFlags `group:"With --items:"`
}

func (*listCommand) Help() string { return example("list", "list --stats", "list --items --since 2d") }

func (c *listCommand) Run(ctx context.Context, core *skill.Skill, out render.Printer) error {
	if c.Items {
		found, err := search.Recent(ctx, core, c.request(""))
		if err != nil {
			return err
		}
		return out.Found(found)
	}
	if len(c.Feed) > 0 || c.Since != "" || c.Limit != 0 {
		return skill.Usagef("--feed, --since and --limit go with --items")
	}
	if c.Stats {
		stats, err := subscriptions.Stats(ctx, core)
		if err != nil {
			return err
		}
		return out.Stats(stats, c.From)
	}
	feeds, err := subscriptions.List(ctx, core)
	if err != nil {
		return err
	}
	return out.Feeds(feeds, c.From)
}

type statusCommand struct {
	fromFlag
}

func (*statusCommand) Help() string { return example("status") }

func (c *statusCommand) Run(ctx context.Context, core *skill.Skill, out render.Printer) error {
	status, err := subscriptions.Status(ctx, core)
	if err != nil {
		return err
	}
	return out.Status(status, c.From)
}
