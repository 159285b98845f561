package main

import (
	"context"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"github.com/rss-ingest/rss-ingest/internal/config"
	"github.com/rss-ingest/rss-ingest/internal/mcp"
	"github.com/rss-ingest/rss-ingest/internal/output/render"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/subscriptions"
	"github.com/rss-ingest/rss-ingest/skill/watch"
)

type scheduleFlags struct {
	Interval   *config.Duration `placeholder:"60m" help:"Time between polls, at least 5m."`
	DigestTime *string          `placeholder:"08:00" help:"When the day's digest is made."`
	Ingest     bool             `help:"Run ingest after each poll."`
	NoPoll     bool             `help:"Poll only for the digest."`
	NoDigest   bool             `help:"Make no digest."`
	Layout     digestFlags      `embed:""`
	Models     modelFlags       `embed:""`
	Network    networkFlags     `embed:""`
}

func (f *scheduleFlags) apply(settings *config.Settings) {
	override(&settings.Watch.Interval, f.Interval)
	override(&settings.Watch.DigestTime, f.DigestTime)
	settings.Watch.Poll = settings.Watch.Poll && !f.NoPoll
	settings.Watch.Digest = settings.Watch.Digest && !f.NoDigest
	settings.Watch.Ingest = settings.Watch.Ingest || f.Ingest
	f.Layout.apply(settings)
	f.Models.apply(settings)
	f.Network.apply(settings)
}

// serve runs a long-lived command until it ends or a signal asks it to.
func (f *scheduleFlags) serve(ctx context.Context, core *skill.Skill, work func(context.Context) error) error {
	core.Models.Flag = f.Models.Model
	core.Models.Unattended = true
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := subscriptions.SubscribeConfigured(ctx, core); err != nil {
		return err
	}
	return work(ctx)
}

type watchCommand struct {
	Schedule scheduleFlags `embed:""`
}

func (*watchCommand) Help() string {
	return "Items are queued, and wait for the next fetch or, with --ingest, are recorded at once.\n\n" +
		example("watch --interval 30m --digest-time 07:30 --timezone Europe/Berlin")
}

func (c *watchCommand) apply(settings *config.Settings) { c.Schedule.apply(settings) }

func (c *watchCommand) Run(ctx context.Context, core *skill.Skill, out render.Printer) error {
	return c.Schedule.serve(ctx, core, func(ctx context.Context) error { return watch.Run(ctx, core, out.Ingested) })
}

type mcpCommand struct {
	Watch    bool          `help:"Run the scheduler inside the server."`
	Schedule scheduleFlags `embed:""`
}

func (*mcpCommand) Help() string { return example("mcp --watch --workspace ~/feeds") }

func (c *mcpCommand) apply(settings *config.Settings) { c.Schedule.apply(settings) }

func (c *mcpCommand) Run(ctx context.Context, core *skill.Skill) error {
	return c.Schedule.serve(ctx, core, func(ctx context.Context) error {
		ctx, cancel := context.WithCancel(ctx)
		var scheduler sync.WaitGroup
		defer scheduler.Wait()
		defer cancel()
		if c.Watch {
			scheduler.Go(func() {
				if err := watch.Run(ctx, core, nil); err != nil {
					warn(err.Error())
				}
			})
		}
		return mcp.Serve(ctx, core, os.Stdin, os.Stdout)
	})
}
