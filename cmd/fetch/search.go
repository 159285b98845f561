package main

import (
	"context"

	"github.com/rss-ingest/rss-ingest/internal/output/render"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/search"
)

// itemFlags choose among archived items.
type itemFlags struct {
	Feed  []string `sep:"none" placeholder:"FEED" help:"Only items of this feed or folder. May be repeated."`
	Since string   `placeholder:"7d" help:"Only items this recent."`
	Limit int      `placeholder:"20" help:"Items on a page."`
	fromFlag
}

func (f *itemFlags) request(query string) search.Request {
	return search.Request{Words: query, Feeds: f.Feed, Since: f.Since, Limit: f.Limit, From: f.From}
}

type searchCommand struct {
	Words []string `arg:"" help:"Words or a question. \"A phrase\", OR and -word work."`
	itemFlags
	deadlineFlag
}

func (*searchCommand) Help() string {
	return example("search sqlite replication --since 30d", `search '"write ahead log" sqlite OR postgres -mysql'`)
}

func (c *searchCommand) Run(ctx context.Context, core *skill.Skill, out render.Printer) error {
	found, err := search.Run(ctx, core, c.request(joinQuery(c.Words)))
	if err != nil {
		return err
	}
	return out.Found(found)
}
