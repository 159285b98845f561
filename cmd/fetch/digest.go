package main

import (
	"context"

	"github.com/rss-ingest/rss-ingest/internal/config"
	"github.com/rss-ingest/rss-ingest/internal/render"
	"github.com/rss-ingest/rss-ingest/skill"
)

// digestFlags shape a digest, whether it is asked for or scheduled.
type digestFlags struct {
	Lang      *string `placeholder:"en" help:"en or zh: the labels, and the model's language."`
	Mode      *string `placeholder:"batch" help:"batch makes one model call; single makes one for each item."`
	MaxItems  *int    `placeholder:"20" help:"Stories to show; the rest are counted."`
	MaxLength *int    `placeholder:"800" help:"Characters in the summary."`
	Timezone  *string `placeholder:"ZONE" help:"IANA zone that decides the day (default: this machine's)."`
	NoLinks   bool    `help:"Write no URLs."`
}

func (f *digestFlags) apply(settings *config.Settings) {
	override(&settings.Digest.Lang, f.Lang)
	override(&settings.Digest.Mode, f.Mode)
	override(&settings.Digest.MaxItems, f.MaxItems)
	override(&settings.Digest.MaxLength, f.MaxLength)
	override(&settings.Timezone, f.Timezone)
	settings.Digest.Links = settings.Digest.Links && !f.NoLinks
}

type digestCommand struct {
	NoFetch bool   `help:"Use what has already arrived, without polling."`
	Since   string `placeholder:"7d" help:"Make a one-off digest of this window, and mark nothing."`
	Out     string `placeholder:"FILE" help:"Write here instead of digests/DAY.md."`

	TestDelivery bool `help:"Send a short test message to the webhook, and make no digest."`

	Layout  digestFlags  `embed:""`
	Models  modelFlags   `embed:""`
	Network networkFlags `embed:""`
	modelDeadlineFlag
}

func (*digestCommand) Help() string {
	return example("digest", "digest --since 7d --lang zh --out week.md")
}

func (c *digestCommand) apply(settings *config.Settings) {
	c.Layout.apply(settings)
	c.Models.apply(settings)
	c.Network.apply(settings)
}

func (c *digestCommand) Run(ctx context.Context, core *skill.Skill, out render.Printer) error {
	if c.TestDelivery {
		result, err := core.TestDelivery(ctx)
		if err != nil {
			return err
		}
		return out.DeliveryTest(result)
	}
	core.Models.Flag = c.Models.Model
	briefing, err := core.Digest(ctx, skill.DigestRequest{
		NoFetch: c.NoFetch, Since: c.Since, Out: c.Out, Deadline: c.Deadline, Deliver: true,
	})
	if err != nil {
		return err
	}
	return out.Digest(briefing, core.Settings.Digest.Lang)
}
