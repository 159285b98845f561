package main

import (
	"context"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/render"
	"github.com/rss-ingest/rss-ingest/skill"
)

// itemFlags choose among archived items.
type itemFlags struct {
	Feed  []string `sep:"none" placeholder:"FEED" help:"Only items of this feed or folder. May be repeated."`
	Since string   `placeholder:"7d" help:"Only items this recent."`
	Limit int      `placeholder:"20" help:"Items on a page."`
	Page  fromFlag `embed:""`
}

func (f *itemFlags) request(words []string) skill.SearchRequest {
	return skill.SearchRequest{
		Words: strings.Join(words, " "), Feeds: f.Feed, Since: f.Since, Limit: f.Limit, From: f.Page.From,
	}
}

type searchCommand struct {
	Words []string  `arg:"" help:"Items must hold all of them."`
	Items itemFlags `embed:""`
}

func (*searchCommand) Help() string { return example("search sqlite replication --since 30d") }

func (c *searchCommand) Run(ctx context.Context, core *skill.Skill, out render.Printer) error {
	found, err := core.Search(ctx, c.Items.request(c.Words))
	if err != nil {
		return err
	}
	return out.Found(found)
}

func (v voice) Search(request skill.SearchRequest) string {
	line := v.command("search").argument(request.Words)
	if request.Words == "" {
		line = v.command("list").toggle("items", true)
	}
	return line.flag("feed", request.Feeds...).flag("since", request.Since).
		number("limit", request.Limit).number("from", request.From).String()
}
