package mcp

import (
	"context"

	"github.com/rss-ingest/rss-ingest/internal/output/render"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/search"
)

type searchInput struct {
	Query string `json:"query"`
	Since string `json:"since,omitempty" jsonschema:"such as 7d"`
	oneFeed
	paged
}

func (s *server) addSearchTool() {
	addTool(s, tool{name: "rss_search", description: "Search past feed items, best first."}, searchTool)
}

func searchTool(ctx context.Context, core *skill.Skill, in searchInput, out render.Printer) error {
	found, err := search.Run(ctx, core, search.Request{Words: in.Query, Feeds: in.feeds(), Since: in.Since, From: in.From})
	if err != nil {
		return err
	}
	return out.Found(found)
}

func (voice) Search(request search.Request) string {
	return toolCall("rss_search", searchInput{
		Query: request.Words, Since: request.Since, oneFeed: onlyFeed(request.Feeds), paged: paged{From: request.From},
	})
}
