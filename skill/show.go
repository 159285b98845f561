package skill

import (
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/rss-ingest/rss-ingest/internal/content/article"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/source/poll"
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
	Item
	Author  string   `json:"author,omitempty"`
	Story   []Report `json:"story,omitempty"` // the other reports of its event
	Source  string   `json:"source"`          // "feed" or "article"
	Content string   `json:"content"`         // Markdown, from a third party
}

// Show returns items whole. It stores the articles that it fetches.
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
	items = distinctItems(items)
	texts := make([]string, len(items))
	var wanted []*state.Item
	for i, item := range items {
		texts[i], err = w.db.HTML(item)
		if err != nil {
			return nil, err
		}
		if request.Full && (!request.OnlyTeasers || isTeaser(texts[i])) {
			wanted = append(wanted, item)
		}
	}
	articles, err := w.articlesOf(ctx, wanted, request.Continued)
	if err != nil {
		return nil, err
	}

	shown := make([]WholeItem, len(items))
	for i, item := range items {
		shown[i] = WholeItem{Item: w.newItem(item), Author: item.Author, Source: "feed"}
		shown[i].Story, err = w.sameStory(item)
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
	w.addCitations(shown)
	return shown, nil
}

// addCitations names the pages that cite each item. A vault that cannot be read does not keep an item from being shown.
func (w *workspace) addCitations(items []WholeItem) {
	catalog, err := w.vault().Catalog()
	if err != nil {
		w.Warn(err.Error())
		return
	}
	for i := range items {
		items[i].RecordedIn = catalog.Citing(items[i].citedAs)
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

// isTeaser reports whether a feed's text is short, or breaks off.
func isTeaser(html string) bool {
	const wholeLength = 1500 // in characters
	text := strings.TrimRight(prose.Text(html), " ])")
	return utf8.RuneCountInString(text) < wholeLength || strings.HasSuffix(text, "…") || strings.HasSuffix(text, "...")
}

// articlesOf returns the articles of items as HTML, by item id. It fetches and stores
// those that the archive lacks, and warns of each that it cannot get.
func (w *workspace) articlesOf(ctx context.Context, items []*state.Item, untriedOnly bool) (map[string]string, error) {
	found := map[string]string{}
	var missing []*state.Item
	var warnings []string
	for _, item := range items {
		html, err := w.db.Article(item)
		if err != nil {
			return nil, err
		}
		tries, err := w.db.ArticleTries(item)
		if err != nil {
			return nil, err
		}
		switch {
		case html != "":
			found[item.ID] = html
		case untriedOnly && tries > 0:
		case item.Link == "":
			warnings = append(warnings, noArticleWarning(item, "the item has no link"))
		case w.hasOwnPage(item):
			missing = append(missing, item)
		}
	}

	articles := w.newArticles(missing)
	if len(articles) > 0 {
		network, cancel := networkTime(ctx)
		defer cancel()
		round := &poll.ArticleRound{Web: w.webOptions()}
		round.Run(network, articles)
	}
	for _, fetched := range articles {
		found[fetched.Item.ID] = fetched.HTML
		if fetched.Err != nil {
			warnings = append(warnings, noArticleWarning(fetched.Item, fetched.Cause()))
		}
	}
	w.warnOfSome(warnings, "more item")

	// A workspace that cannot be written can still be read.
	err := w.saveArticles(ctx, articles)
	if err != nil {
		w.warnf("the articles were not stored: %v", err)
	}
	return found, nil
}

func noArticleWarning(item *state.Item, cause string) string {
	return fmt.Sprintf("%s: using the stored text, as the article could not be read: %s", item.ID, cause)
}
