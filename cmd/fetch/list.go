package main

import (
	"context"

	"github.com/rss-ingest/rss-ingest/internal/output/render"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/search"
	"github.com/rss-ingest/rss-ingest/skill/subscriptions"
)

type listCommand struct {
	Items  bool      `xor:"view" help:"List the latest items instead."`
	Stats  bool      `xor:"view" help:"Show each feed's items, those cited, and a bar of the last eight weeks."`
	Choice itemFlags `embed:"" group:"With --items:"`
}

func (*listCommand) Help() string { return example("list", "list --stats", "list --items --since 2d") }

func (c *listCommand) Run(ctx context.Context, core *skill.Skill, out render.Printer) error {
	if c.Items {
		found, err := search.Recent(ctx, core, c.Choice.request(""))
		if err != nil {
			return err
		}
		return out.Found(found)
	}
	if len(c.Choice.Feed) > 0 || c.Choice.Since != "" || c.Choice.Limit != 0 {
		return skill.Usagef("--feed, --since and --limit go with --items")
	}
	if c.Stats {
		stats, err := subscriptions.Stats(ctx, core)
		if err != nil {
			return err
		}
		return out.Stats(stats, c.Choice.Page.From)
	}
	feeds, err := subscriptions.List(ctx, core)
	if err != nil {
		return err
	}
	return out.Feeds(feeds, c.Choice.Page.From)
}

func (v voice) List(from int) string { return v.command("list").number("from", from).String() }

func (v voice) Stats(from int) string {
	return v.command("list").toggle("stats", true).number("from", from).String()
}

type statusCommand struct {
	Page fromFlag `embed:""`
}

func (*statusCommand) Help() string { return example("status") }

func (c *statusCommand) Run(ctx context.Context, core *skill.Skill, out render.Printer) error {
	status, err := subscriptions.Status(ctx, core)
	if err != nil {
		return err
	}
	return out.Status(status, c.Page.From)
}

func (v voice) Status(from int) string { return v.command("status").number("from", from).String() }
