package main

import (
	"context"

	"github.com/rss-ingest/rss-ingest/internal/render"
	"github.com/rss-ingest/rss-ingest/skill"
)

type listCommand struct {
	Items  bool      `help:"List the latest items instead."`
	Choice itemFlags `embed:"" group:"With --items:"`
}

func (*listCommand) Help() string { return example("list", "list --items --since 2d") }

func (c *listCommand) Run(ctx context.Context, core *skill.Skill, out render.Printer) error {
	if c.Items {
		found, err := core.Recent(ctx, c.Choice.request(""))
		if err != nil {
			return err
		}
		return out.Found(found)
	}
	if len(c.Choice.Feed) > 0 || c.Choice.Since != "" || c.Choice.Limit != 0 {
		return skill.Usagef("--feed, --since and --limit go with --items")
	}
	feeds, err := core.List(ctx)
	if err != nil {
		return err
	}
	return out.Feeds(feeds, c.Choice.Page.From)
}

func (v voice) List(from int) string { return v.command("list").number("from", from).String() }

type statusCommand struct {
	Page fromFlag `embed:""`
}

func (*statusCommand) Help() string { return example("status") }

func (c *statusCommand) Run(ctx context.Context, core *skill.Skill, out render.Printer) error {
	status, err := core.Status(ctx)
	if err != nil {
		return err
	}
	return out.Status(status, c.Page.From)
}

func (v voice) Status(from int) string { return v.command("status").number("from", from).String() }
