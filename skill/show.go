package skill

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/article"
	"github.com/rss-ingest/rss-ingest/internal/feed"
	"github.com/rss-ingest/rss-ingest/internal/poll"
	"github.com/rss-ingest/rss-ingest/internal/prose"
	"github.com/rss-ingest/rss-ingest/internal/web"
	"github.com/rss-ingest/rss-ingest/state"
)

// maxArticleSize is far above any article; finding the main text costs many times the page in memory.
const maxArticleSize = 8 << 20

// ShowRequest asks for whole items.
type ShowRequest struct {
	IDs  []string
	Full bool // the linked article instead of what the feed gave
}

// WholeItem is an item with its text.
type WholeItem struct {
	Item
	Author  string   `json:"author,omitempty"`
	Story   []Report `json:"story,omitempty"` // the other reports of its event
	Source  string   `json:"source"`          // "feed" or "article"
	Content string   `json:"content"`         // Markdown, from a third party
}

// Show returns items whole.
func (s *Skill) Show(ctx context.Context, request ShowRequest) ([]WholeItem, error) {
	if len(request.IDs) == 0 {
		return nil, Usagef("give the id of an item")
	}
	ctx, cancel := withDeadline(ctx, s.Settings.Deadline)
	defer cancel()
	return inWorkspace(ctx, s, func(w *workspace) ([]WholeItem, error) { return w.show(ctx, request) })
}

func (w *workspace) show(ctx context.Context, request ShowRequest) ([]WholeItem, error) {
	items, err := w.findItems(request.IDs)
	if err != nil {
		return nil, err
	}
	articles := make([]string, len(items))
	if request.Full {
		articles = w.readArticles(ctx, items)
	}

	shown := make([]WholeItem, len(items))
	for i, item := range items {
		shown[i] = WholeItem{Item: w.newItem(item), Author: item.Author, Source: "article", Content: articles[i]}
		shown[i].Story, err = w.sameStory(item)
		if err != nil {
			return nil, err
		}
		if articles[i] != "" {
			continue
		}
		html, err := w.db.HTML(item)
		if err != nil {
			return nil, err
		}
		shown[i].Source = "feed"
		shown[i].Content, err = article.Markdown(html, item.Link)
		if err != nil {
			return nil, err
		}
	}
	return shown, nil
}

// readArticles returns the main text of each item's page as Markdown, or "" with a warning.
func (w *workspace) readArticles(ctx context.Context, items []*state.Item) []string {
	ctx, cancel := networkTime(ctx)
	defer cancel()
	options := w.webOptions()
	options.MaxSize = min(options.MaxSize, maxArticleSize)
	client := web.New(options)
	defer client.Close()

	links := make([]string, len(items))
	sources := make([]*poll.Source, len(items))
	for i, item := range items {
		links[i] = item.Link
		sources[i] = cmp.Or(w.source(item.Feed), &poll.Source{})
	}
	texts := make([]string, len(items))
	failures := slices.Repeat([]error{poll.ErrDeadline}, len(items))
	client.Each(ctx, links, func(i int, _ bool) {
		request := sources[i].Request(sources[i].Secrets.Reveal(links[i]))
		request.Page = true
		texts[i], failures[i] = readArticle(ctx, client, request)
		texts[i] = sources[i].Secrets.Hide(texts[i])
	})

	var warnings []string
	for i, err := range failures {
		if err != nil {
			warnings = append(warnings,
				fmt.Sprintf("%s: showing the stored text, as the article could not be read: %v", items[i].ID, err))
		}
	}
	w.warnOfSome(warnings, "more item")
	return texts
}

func readArticle(ctx context.Context, client *web.Client, request web.Request) (string, error) {
	if request.URL == "" {
		return "", errors.New("the item has no link")
	}
	reply, err := client.Get(ctx, request)
	if err != nil {
		return "", err
	}
	defer reply.Close()
	if kind := cmp.Or(reply.MediaType, "text/html"); !strings.Contains(kind, "html") {
		return "", fmt.Errorf("it is %s, not a web page", prose.Truncate(kind, 60))
	}
	page, err := reply.Body()
	if err != nil {
		return "", err
	}
	main, err := article.Main(feed.PageText(page, reply.Charset), reply.URL)
	if err != nil {
		return "", err
	}
	return article.Markdown(main, reply.URL)
}
