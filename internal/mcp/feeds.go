package mcp

import (
	"context"

	"github.com/rss-ingest/rss-ingest/internal/output/render"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/save"
	"github.com/rss-ingest/rss-ingest/skill/subscriptions"
)

type addInput struct {
	URL      string `json:"url"`
	Title    string `json:"title,omitempty"`
	Page     bool   `json:"page,omitempty"`
	Selector string `json:"selector,omitempty" jsonschema:"CSS"`
	Starred  bool   `json:"starred,omitempty"`
}

type saveInput struct {
	URL string `json:"url"`
}

type removeInput struct {
	ID string `json:"id" jsonschema:"id, name or URL"`
}

func (s *server) addFeedTools() {
	addTool(s, tool{name: "rss_list", description: "List feeds."}, listFeeds)
	addTool(s, tool{
		name:        "rss_add",
		description: "Subscribe to a feed or site. page: follow one with no feed.",
		writes:      true, repeatable: true, network: true,
	}, addFeed)
	addTool(s, tool{
		name:        "rss_save",
		description: "Store one article as an item.",
		writes:      true, repeatable: true, network: true,
	}, saveTool)
	addTool(s, tool{
		name:        "rss_remove",
		description: "Unsubscribe. Archived items stay.",
		writes:      true, destroys: true, repeatable: true,
	}, removeFeed)
}

func listFeeds(ctx context.Context, core *skill.Skill, in listInput, out render.Printer) error {
	if in.Stats {
		return listStats(ctx, core, in.From, out)
	}
	feeds, err := subscriptions.List(ctx, core)
	if err != nil {
		return err
	}
	return out.Feeds(feeds, in.From)
}

func addFeed(ctx context.Context, core *skill.Skill, in addInput, out render.Printer) error {
	added, err := subscriptions.Add(ctx, core, subscriptions.AddRequest{
		URL: in.URL, Name: in.Title, Page: in.Page, Selector: in.Selector, Starred: in.Starred,
	})
	if err != nil {
		return err
	}
	return out.Added(added)
}

func saveTool(ctx context.Context, core *skill.Skill, in saveInput, out render.Printer) error {
	saved, err := save.Run(ctx, core, in.URL)
	if err != nil {
		return err
	}
	return out.Saved(saved)
}

func removeFeed(ctx context.Context, core *skill.Skill, in removeInput, out render.Printer) error {
	change, err := subscriptions.Remove(ctx, core, in.ID)
	if err != nil {
		return err
	}
	return out.FeedChange(change)
}

func (voice) List(from int) string  { return toolCall("rss_list", paged{From: from}) }
func (voice) Status(int) string     { return commandOnly("status") }
func (voice) Enable(string) string  { return commandOnly("enable") }
func (voice) Add(url string) string { return toolCall("rss_add", addInput{URL: url}) }

func (voice) AddPage(request subscriptions.AddRequest) string {
	return toolCall("rss_add",
		addInput{URL: request.URL, Title: request.Name, Page: request.Page, Starred: request.Starred})
}

func (voice) Save(url string) string { return toolCall("rss_save", saveInput{URL: url}) }
