package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/rss-ingest/rss-ingest/skill"
)

type listCommand struct {
	Items  bool      `help:"List the latest items instead."`
	Choice itemFlags `embed:"" group:"With --items:"`
}

func (*listCommand) Help() string { return example("list", "list --items --since 2d") }

func (c *listCommand) Run(g *globals) error {
	return g.run(func(core *skill.Skill, out skill.Output) error {
		if c.Items {
			return core.Recent(c.Choice.request(nil), out)
		}
		if len(c.Choice.Feed) > 0 || c.Choice.Since != "" || c.Choice.Limit != 0 {
			return skill.Usagef("--feed, --since and --limit go with --items")
		}
		return core.List(c.Choice.Page.From, out)
	})
}

type addCommand struct {
	URL     string   `arg:"" help:"A feed, or any page of a site."`
	Name    []string `arg:"" optional:"" help:"The heading for its items (default: the feed's title)."`
	NoCheck bool     `help:"Add the URL without using the network."`

	Network  networkFlags `embed:""`
	Deadline deadlineFlag `embed:""`
}

func (*addCommand) Help() string {
	return example("add go.dev/blog", `add https://example.com/feed.xml "Example news"`)
}

func (c *addCommand) Run(ctx context.Context, g *globals) error {
	return g.run(func(core *skill.Skill, out skill.Output) error {
		return core.Add(ctx, skill.AddRequest{URL: c.URL, Name: strings.Join(c.Name, " "), NoCheck: c.NoCheck}, out)
	}, c.Network.apply, c.Deadline.apply)
}

type feedArgument struct {
	Feed string `arg:"" help:"Its id, name or URL."`
}

type removeCommand struct{ feedArgument }

func (*removeCommand) Help() string { return example("remove 4tq8w1zc") }

func (c *removeCommand) Run(ctx context.Context, g *globals) error {
	return g.run(func(core *skill.Skill, out skill.Output) error {
		err := core.Remove(ctx, c.Feed, out)
		if !errors.Is(err, skill.ErrNotFound) {
			return err
		}
		// Like "already subscribed", this is an answer and not a failure.
		answer := err.Error()
		if out.JSON {
			answer = `{"result":"not found"}`
		}
		_, err = fmt.Fprintln(out.W, answer)
		return err
	})
}

type enableCommand struct{ feedArgument }

func (*enableCommand) Help() string { return example("enable 4tq8w1zc") }

func (c *enableCommand) Run(ctx context.Context, g *globals) error { return c.setEnabled(ctx, g, true) }

type disableCommand struct{ feedArgument }

func (*disableCommand) Help() string { return example("disable 4tq8w1zc") }

func (c *disableCommand) Run(ctx context.Context, g *globals) error {
	return c.setEnabled(ctx, g, false)
}

func (a feedArgument) setEnabled(ctx context.Context, g *globals, enabled bool) error {
	return g.run(func(core *skill.Skill, out skill.Output) error { return core.SetEnabled(ctx, a.Feed, enabled, out) })
}

type statusCommand struct {
	Page fromFlag `embed:""`
}

func (*statusCommand) Help() string { return example("status") }

func (c *statusCommand) Run(g *globals) error {
	return g.run(func(core *skill.Skill, out skill.Output) error { return core.Status(c.Page.From, out) })
}

type importCommand struct {
	File string `arg:"" help:"An OPML file, or - for standard input."`
}

func (*importCommand) Help() string { return example("import subscriptions.opml") }

func (c *importCommand) Run(ctx context.Context, g *globals) error {
	opml, err := readInput(c.File)
	if err != nil {
		return err
	}
	return g.run(func(core *skill.Skill, out skill.Output) error {
		if err := core.Import(ctx, opml, out); err != nil {
			return fmt.Errorf("importing %s: %w", c.File, err)
		}
		return nil
	})
}

type exportCommand struct{}

func (*exportCommand) Help() string {
	return "The file is whole, whatever --max-bytes says, and holds the passwords and tokens of private feeds.\n\n" + example("export > subscriptions.opml")
}

func (*exportCommand) Run(g *globals) error { return g.run((*skill.Skill).Export) }
