package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/signal"
	"sync"
	"syscall"

	rssingest "github.com/rss-ingest/rss-ingest"
	"github.com/rss-ingest/rss-ingest/internal/host"
	"github.com/rss-ingest/rss-ingest/internal/mcp"
	"github.com/rss-ingest/rss-ingest/skill"
)

type installCommand struct {
	Host string `arg:"" enum:"${hosts}" help:"One of ${hosts}."`
	Dir  string `placeholder:"DIR" help:"The skill's folder (default: where the host looks)."`
}

func (*installCommand) Help() string {
	return "--workspace and --vault are pinned, so that the skill finds them from any directory.\n\n" +
		example("install claude --workspace ~/feeds --vault ~/notes")
}

func (c *installCommand) Run(g *globals) error {
	at, err := locate(g.Workspace)
	if err != nil {
		return err
	}
	request := host.Request{Host: c.Host, DSHHome: os.Getenv("DSH_HOME"), HostWorkspace: at.workspace, Version: version, Files: rssingest.SkillFiles}
	for path, flag := range map[*string]string{&request.Dir: c.Dir, &request.PinWorkspace: g.Workspace, &request.PinVault: g.Vault} {
		if flag != "" {
			*path = absolute(flag, "")
		}
	}
	request.Home, _ = os.UserHomeDir() // Install says so if it needs one
	if request.Binary, err = os.Executable(); err != nil {
		return err
	}
	installed, err := host.Install(request)
	if err != nil {
		return err
	}
	result := "installed"
	if !installed.Changed {
		result = "already up to date"
	}
	if g.JSON {
		return json.NewEncoder(os.Stdout).Encode(map[string]string{"result": result, "dir": installed.Dir, "next": installed.NextStep})
	}
	_, err = fmt.Printf("%s: %s\nNext: %s\n", result, installed.Dir, installed.NextStep)
	return err
}

type scheduleFlags struct {
	Interval   *skill.Duration `placeholder:"60m" help:"Time between polls, at least 5m."`
	DigestTime *string         `placeholder:"08:00" help:"When the day's digest is made."`
	NoPoll     bool            `help:"Poll only for the digest."`
	NoDigest   bool            `help:"Make no digest."`
	Layout     digestFlags     `embed:""`
	Network    networkFlags    `embed:""`
}

func (f *scheduleFlags) apply(settings *skill.Settings) {
	override(&settings.Watch.Interval, f.Interval)
	override(&settings.Watch.DigestTime, f.DigestTime)
	settings.Watch.Poll = settings.Watch.Poll && !f.NoPoll
	settings.Watch.Digest = settings.Watch.Digest && !f.NoDigest
	f.Layout.apply(settings)
	f.Network.apply(settings)
}

// serve runs a long-lived command until it ends or a signal asks it to.
func (f *scheduleFlags) serve(ctx context.Context, g *globals, work func(context.Context, *skill.Skill) error) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	return g.run(func(core *skill.Skill, _ skill.Output) error {
		if err := core.SubscribeConfigured(ctx); err != nil {
			return err
		}
		return work(ctx, core)
	}, f.apply)
}

type watchCommand struct {
	Schedule scheduleFlags `embed:""`
}

func (*watchCommand) Help() string {
	return "Items are queued, and wait for the next fetch.\n\n" + example("watch --interval 30m --digest-time 07:30 --timezone Europe/Berlin")
}

func (c *watchCommand) Run(ctx context.Context, g *globals) error {
	return c.Schedule.serve(ctx, g, func(ctx context.Context, core *skill.Skill) error { return core.Watch(ctx) })
}

type mcpCommand struct {
	Watch    bool          `help:"Run the scheduler inside the server."`
	Schedule scheduleFlags `embed:""`
}

func (*mcpCommand) Help() string { return example("mcp --watch --workspace ~/feeds") }

func (c *mcpCommand) Run(ctx context.Context, g *globals) error {
	return c.Schedule.serve(ctx, g, func(ctx context.Context, core *skill.Skill) error {
		ctx, cancel := context.WithCancel(ctx)
		var scheduler sync.WaitGroup
		defer scheduler.Wait()
		defer cancel()
		if c.Watch {
			scheduler.Go(func() {
				if err := core.Watch(ctx); err != nil {
					warn(err.Error())
				}
			})
		}
		return mcp.Serve(ctx, core, os.Stdin, os.Stdout)
	})
}
