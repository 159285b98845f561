package main

import (
	"context"
	"strings"

	"github.com/rss-ingest/rss-ingest/skill"
)

type fetchCommand struct {
	Feed       []string        `sep:"none" placeholder:"FEED" help:"Only this feed (id, name or URL). May be repeated."`
	Keep       bool            `help:"Leave the items queued, and end with the ack command that dequeues them."`
	Brief      bool            `help:"Leave out the excerpts."`
	Force      bool            `help:"Also poll feeds that are gone, rate-limited or resting."`
	NoFetch    bool            `help:"Print what is already queued or archived, without polling."`
	FirstSight *skill.Duration `placeholder:"24h" help:"How far back a new feed's items are printed."`
	MaxPerFeed *int            `placeholder:"N" help:"Print at most this many items of a feed; the rest wait."`

	Since *string `group:"Backfill (prints items seen or not, and changes no state):" placeholder:"7d" help:"Items of the last 90m, 36h, 7d or 2w; \"all\" for every item."`
	Start *string `group:"Backfill (prints items seen or not, and changes no state):" placeholder:"DATE" help:"Items from this date (UTC) or RFC 3339 time."`
	End   *string `group:"Backfill (prints items seen or not, and changes no state):" placeholder:"DATE" help:"Items up to this date, whole day included, or time."`
	After string  `group:"Backfill (prints items seen or not, and changes no state):" placeholder:"TOKEN" help:"Continue a backfill, as its last line says."`

	Network  networkFlags `embed:""`
	Deadline deadlineFlag `embed:""`
}

func (*fetchCommand) Help() string { return example("--keep", "--since 7d --brief") }

func (c *fetchCommand) Run(ctx context.Context, g *globals) error {
	request := skill.FetchRequest{Feeds: c.Feed, Keep: c.Keep, Brief: c.Brief, Force: c.Force, NoFetch: c.NoFetch, After: c.After}
	override(&request.MaxPerFeed, c.MaxPerFeed)
	for bound, flag := range map[*string]*string{&request.Window.Since: c.Since, &request.Window.Start: c.Start, &request.Window.End: c.End} {
		// An unset shell variable must not turn a backfill into a fetch that dequeues.
		if override(bound, flag); flag != nil && *flag == "" {
			return skill.Usagef("--since, --start and --end need a value")
		}
	}
	return g.run(func(core *skill.Skill, out skill.Output) error {
		if out.JSON {
			out = g.forPrograms(out)
		}
		return core.Fetch(ctx, request, out)
	}, c.Network.apply, c.Deadline.apply, func(settings *skill.Settings) {
		override(&settings.FirstSight, c.FirstSight)
		override(&settings.MaxPerFeed, c.MaxPerFeed)
	})
}

type ackCommand struct {
	Batch string `arg:"" help:"From the last line of a fetch with --keep."`
}

func (*ackCommand) Help() string { return example("ack 7kq2m9xd") }

func (c *ackCommand) Run(ctx context.Context, g *globals) error {
	return g.run(func(core *skill.Skill, out skill.Output) error { return core.Ack(ctx, c.Batch, out) })
}

type showCommand struct {
	IDs  []string `arg:"" name:"id" help:"Item ids."`
	Full bool     `help:"Fetch the linked article and print its main text."`

	Page     fromFlag     `embed:""`
	Network  networkFlags `embed:""`
	Deadline deadlineFlag `embed:""`
}

func (*showCommand) Help() string { return example("show k3f9x2ab --full") }

func (c *showCommand) Run(ctx context.Context, g *globals) error {
	return g.run(func(core *skill.Skill, out skill.Output) error {
		return core.Show(ctx, skill.ShowRequest{IDs: c.IDs, Full: c.Full, From: c.Page.From}, out)
	}, c.Network.apply, c.Deadline.apply)
}

// itemFlags choose among archived items.
type itemFlags struct {
	Feed  []string `sep:"none" placeholder:"FEED" help:"Only items of this feed. May be repeated."`
	Since string   `placeholder:"7d" help:"Only items this recent."`
	Limit int      `placeholder:"20" help:"Items on a page."`
	Page  fromFlag `embed:""`
}

func (f *itemFlags) request(words []string) skill.SearchRequest {
	return skill.SearchRequest{Words: strings.Join(words, " "), Feeds: f.Feed, Since: f.Since, Limit: f.Limit, From: f.Page.From}
}

type searchCommand struct {
	Words []string  `arg:"" help:"Items must hold all of them."`
	Items itemFlags `embed:""`
}

func (*searchCommand) Help() string { return example("search sqlite replication --since 30d") }

func (c *searchCommand) Run(g *globals) error {
	return g.run(func(core *skill.Skill, out skill.Output) error { return core.Search(c.Items.request(c.Words), out) })
}
