package main

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/output/render"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/digest"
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

func (f *digestFlags) apply(core *skill.Skill) {
	override(&core.Settings.Digest.Lang, f.Lang)
	override(&core.Settings.Digest.Mode, f.Mode)
	override(&core.Settings.Digest.MaxItems, f.MaxItems)
	override(&core.Settings.Digest.MaxLength, f.MaxLength)
	override(&core.Settings.Timezone, f.Timezone)
	core.Settings.Digest.Links = core.Settings.Digest.Links && !f.NoLinks
}

type digestCommand struct {
	Since   string   `placeholder:"7d" help:"Make a one-off review of this window, and mark nothing."`
	Feed    []string `sep:"none" placeholder:"FEED" help:"A one-off digest of this feed or folder. May be repeated."`
	Format  string   `placeholder:"markdown" help:"markdown, or html for one self-contained page."`
	Out     string   `placeholder:"FILE" help:"Write a new .md or .html file, instead of digests/DAY.md."`
	NoFetch bool     `help:"Use what has already arrived, without polling."`

	TestDelivery bool `help:"Send a short test message to the webhook, and make no digest."`

	Layout  digestFlags  `embed:""`
	Models  modelFlags   `embed:""`
	Network networkFlags `embed:""`
	modelDeadlineFlag
}

func (*digestCommand) Help() string {
	return example("digest", "digest --since 7d --format html --out week.html", "digest --test-delivery")
}

func (c *digestCommand) apply(core *skill.Skill) {
	c.Layout.apply(core)
	c.Models.apply(core)
	c.Network.apply(core)
}

func (c *digestCommand) Run(ctx context.Context, g *globals, core *skill.Skill, out render.Printer) error {
	if c.TestDelivery {
		result, err := digest.TestDelivery(ctx, core)
		if err != nil {
			return err
		}
		return out.DeliveryTest(result)
	}
	html, err := c.wantsHTML()
	if err != nil {
		return err
	}
	briefing, err := digest.Run(ctx, core, digest.Request{
		NoFetch:  c.NoFetch,
		Since:    c.Since,
		Feeds:    c.Feed,
		Out:      c.Out,
		HTML:     html,
		Deadline: c.Deadline,
		Deliver:  !g.isTool,
	})
	if err != nil {
		return err
	}
	if !html {
		return out.Digest(briefing, core.Settings.Digest.Lang)
	}
	if c.Out == "" {
		out = g.forPrograms(out) // the printed page is the only one
	}
	return out.DigestPage(briefing, core.Settings.Digest.Lang)
}

// wantsHTML goes by the name of the file when no format is given.
func (c *digestCommand) wantsHTML() (bool, error) {
	switch c.Format {
	case "":
		return strings.EqualFold(filepath.Ext(c.Out), ".html"), nil
	case "markdown", "html":
		return c.Format == "html", nil
	}
	return false, skill.BadOptionf("format", "must be markdown or html, not %q", c.Format)
}
