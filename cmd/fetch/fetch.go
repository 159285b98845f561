package main

import (
	"context"

	"github.com/rss-ingest/rss-ingest/internal/config"
	"github.com/rss-ingest/rss-ingest/internal/output/render"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/queue"
)

// queueFlags belong to the commands that poll and then print the queue.
type queueFlags struct {
	Feed       []string         `sep:"none" placeholder:"FEED" help:"Only this feed or folder. May be repeated."`
	NoFetch    bool             `help:"Print what is already here, without polling."`
	Force      bool             `help:"Read every feed afresh, also those that are gone, rate-limited or resting."`
	MaxPerFeed *int             `placeholder:"N" help:"Print at most this many items of a feed; the rest wait."`
	FirstSight *config.Duration `placeholder:"24h" help:"How far back a new feed's items are printed."`

	limitFlags
}

func (f *queueFlags) apply(core *skill.Skill) {
	override(&core.Settings.FirstSight, f.FirstSight)
	override(&core.Settings.MaxPerFeed, f.MaxPerFeed)
	f.limitFlags.apply(core)
}

func (f *queueFlags) request() queue.Request {
	request := queue.Request{Polling: skill.Polling{Force: f.Force, NoFetch: f.NoFetch}}
	request.Feeds = f.Feed
	override(&request.MaxPerFeed, f.MaxPerFeed)
	return request
}

type backfillFlags struct {
	Since *string `placeholder:"7d" help:"Items of the last 90m, 36h, 7d or 2w; \"all\" for every item."`
	Start *string `placeholder:"DATE" help:"Items from this date (UTC) or RFC 3339 time."`
	End   *string `placeholder:"DATE" help:"Items up to this date, whole day included, or time."`
	After string  `placeholder:"TOKEN" help:"Continue a backfill, as its last line says."`
}

func (f *backfillFlags) window() (skill.TypedWindow, error) {
	var window skill.TypedWindow
	for _, flag := range []*string{f.Since, f.Start, f.End} {
		// An unset shell variable must not turn a backfill into a fetch that dequeues.
		if flag != nil && *flag == "" {
			return window, skill.Usagef("--since, --start and --end need a value")
		}
	}
	override(&window.Since, f.Since)
	override(&window.Start, f.Start)
	override(&window.End, f.End)
	return window, nil
}

type fetchCommand struct {
	Keep  bool `help:"Leave the items queued, and end with the ack command that dequeues them."`
	Brief bool `help:"Leave out the excerpts."`

	backfillFlags `group:"Backfill (prints items seen or not, and takes nothing from the queue):"`
	queueFlags
}

func (*fetchCommand) Help() string { return example("--keep", "--since 7d --brief") }

func (c *fetchCommand) Run(ctx context.Context, g *globals, core *skill.Skill, out render.Printer) (err error) {
	if out.JSON {
		out = g.forPrograms(out)
	}
	request := c.request()
	request.Keep = c.Keep
	request.Brief = c.Brief
	request.After = c.After
	request.Window, err = c.window()
	if err != nil {
		return err
	}
	request.Room = out.MaxBytes
	if request.IsBackfill() {
		backfilled, err := queue.Backfill(ctx, core, request)
		if err != nil {
			return err
		}
		return out.Backfilled(backfilled)
	}
	fetched, err := queue.Fetch(ctx, core, request)
	if err != nil {
		return err
	}
	defer fetched.Close()
	return out.Fetched(ctx, fetched)
}
