// Package recall answers the owner's questions from the vault and the archive. It needs no model.
package recall

import (
	"context"

	"github.com/rss-ingest/rss-ingest/internal/content/article"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/triage"
	"github.com/rss-ingest/rss-ingest/state"
)

// ShowRequest asks for whole items.
type ShowRequest struct {
	IDs  []string
	Full bool // the linked article instead of what the feed gave
	// OnlyTeasers narrows Full to the items whose feed gave less than the whole text, and keeps the longer of the two.
	OnlyTeasers bool
	// Continued is set for a later page of the output. An article that
	// failed is then not tried again, as its text would move the pages.
	Continued bool
}

// WholeItem is an item with its text.
type WholeItem struct {
	skill.Item
	Author  string          `json:"author,omitempty"`
	Story   []triage.Report `json:"story,omitempty"` // the other reports of its event
	Source  string          `json:"source"`          // "feed" or "article"
	Content string          `json:"content"`         // Markdown, from a third party
}

// Show returns items whole. It stores the articles that it fetches.
func Show(ctx context.Context, s *skill.Skill, request ShowRequest) ([]WholeItem, error) {
	if len(request.IDs) == 0 {
		return nil, skill.Usagef("give the id of an item")
	}
	ctx, cancel := skill.WithDeadline(ctx, s.Settings.Deadline)
	defer cancel()
	return skill.InWorkspace(ctx, s, func(w *skill.Workspace) ([]WholeItem, error) { return show(ctx, w, request) })
}

func show(ctx context.Context, w *skill.Workspace, request ShowRequest) ([]WholeItem, error) {
	items, err := w.FindItems(request.IDs)
	if err != nil {
		return nil, err
	}
	items = distinctItems(items)
	texts := make([]string, len(items))
	var wanted []*state.Item
	for i, item := range items {
		texts[i], err = w.DB.HTML(item)
		if err != nil {
			return nil, err
		}
		if request.Full && (!request.OnlyTeasers || skill.IsTeaser(texts[i])) {
			wanted = append(wanted, item)
		}
	}
	articles, err := w.Articles.Of(ctx, wanted, request.Continued)
	if err != nil {
		return nil, err
	}

	shown := make([]WholeItem, len(items))
	for i, item := range items {
		shown[i] = WholeItem{Item: w.Feeds.NewItem(item), Author: item.Author, Source: "feed"}
		shown[i].Story, err = triage.NewRanker(w).SameStory(item)
		if err != nil {
			return nil, err
		}
		html := articles[item.ID]
		if html == "" || request.OnlyTeasers && len(prose.Text(html)) <= len(prose.Text(texts[i])) {
			html = texts[i]
		} else {
			shown[i].Source = "article"
		}
		shown[i].Content, err = article.Markdown(html, item.Link)
		if err != nil {
			return nil, err
		}
	}
	addCitations(w, shown)
	return shown, nil
}

// addCitations names the pages that cite each item. A vault that cannot be read does not keep an item from being shown.
func addCitations(w *skill.Workspace, items []WholeItem) {
	catalog, err := w.Vault.Catalog()
	if err != nil {
		w.Warn(err.Error())
		return
	}
	for i := range items {
		items[i].RecordedIn = catalog.Citing(items[i].CitedAs)
	}
}

func distinctItems(items []*state.Item) []*state.Item {
	var distinct []*state.Item
	taken := map[string]bool{}
	for _, item := range items {
		if !taken[item.ID] {
			taken[item.ID] = true
			distinct = append(distinct, item)
		}
	}
	return distinct
}
