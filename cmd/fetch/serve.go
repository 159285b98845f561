package main

import (
	"context"
	"os"
	"os/signal"
	"reflect"
	"sync"
	"syscall"

	"github.com/alecthomas/kong"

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

func (f *scheduleFlags) apply(core *skill.Skill) {
	override(&core.Settings.Watch.Interval, f.Interval)
	override(&core.Settings.Watch.DigestTime, f.DigestTime)
	core.Settings.Watch.Poll = core.Settings.Watch.Poll && !f.NoPoll
	core.Settings.Watch.Digest = core.Settings.Watch.Digest && !f.NoDigest
	core.Settings.Watch.Ingest = core.Settings.Watch.Ingest || f.Ingest
	f.Layout.apply(core)
	f.Models.apply(core)
	f.Network.apply(core)
}

// serve runs a long-lived command until it ends or a signal asks it to.
func (f *scheduleFlags) serve(ctx context.Context, core *skill.Skill, work func(context.Context) error) error {
	core.Models.Unattended = true
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := subscriptions.SubscribeConfigured(ctx, core); err != nil {
		return err
	}
	return work(ctx)
}

type watchCommand struct {
	scheduleFlags
}

func (*watchCommand) Help() string {
	return "Items are queued, and wait for the next fetch or, with --ingest, are recorded at once.\n\n" +
		example("watch --interval 30m --digest-time 07:30 --timezone Europe/Berlin")
}

func (c *watchCommand) Run(ctx context.Context, core *skill.Skill, out render.Printer) error {
	return c.serve(ctx, core, func(ctx context.Context) error { return watch.Run(ctx, core, out.Ingested) })
}

type mcpCommand struct {
	Watch bool `help:"Run the scheduler inside the server."`
	scheduleFlags
}

func (*mcpCommand) Help() string { return example("mcp --watch --workspace ~/feeds") }

func (c *mcpCommand) Run(ctx context.Context, invocation *kong.Context, core *skill.Skill) error {
	return c.serve(ctx, core, func(ctx context.Context) error {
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
		return mcp.Serve(ctx, core, toolRunner(invocation.Model), os.Stdin, os.Stdout)
	})
}

// toolRunner runs the command of an MCP tool. Calls overlap, so each is parsed into a struct of its own.
func toolRunner(grammar *kong.Application) mcp.Runner {
	types := map[string]reflect.Type{}
	for _, command := range grammar.Leaves(false) {
		types[command.Path()] = command.Target.Type()
	}
	return func(ctx context.Context, core *skill.Skill, out render.Printer, name string, args []string) error {
		command := reflect.New(types[name]).Interface()
		invocation, err := kong.Must(command, kong.BindFor(ctx)).Parse(args)
		if err != nil {
			return err
		}
		if err := applyFlags(core, command); err != nil {
			return err
		}
		return invocation.Run(&globals{isTool: true}, core, out)
	}
}
