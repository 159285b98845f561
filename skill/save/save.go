// Package save stores a single page as an item that the owner wants.
package save

import (
	"context"
	"fmt"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/source/discover"
	"github.com/rss-ingest/rss-ingest/internal/source/feed"
	"github.com/rss-ingest/rss-ingest/internal/source/poll"
	"github.com/rss-ingest/rss-ingest/internal/source/secret"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/queue"
	"github.com/rss-ingest/rss-ingest/state"
)

// Saved is a page that the owner wants.
type Saved struct {
	skill.ShownItem
	Author string `json:"author,omitempty"`
	Result string `json:"result"` // saved or already saved
}

// Run stores the article at an address as a wanted item. If a feed has brought that page, it is that feed's item.
func Run(ctx context.Context, s *skill.Skill, typed string) (Saved, error) {
	address := link.Unwrap(strings.ReplaceAll(discover.WithScheme(typed), " ", "%20"))
	if len(address) > feed.MaxLink {
		return Saved{}, skill.Usagef("the address is longer than the limit of %d bytes", feed.MaxLink)
	}
	if parsed, err := link.Parse(address); err == nil {
		address = parsed.String()
	}
	if !link.IsHTTP(address) {
		return Saved{}, skill.Usagef("%q is not an http(s) URL", secret.In(link.Bare(typed), false).Masked())
	}
	return skill.Operate(ctx, s, address, save)
}

func save(ctx context.Context, w *skill.Workspace, address string) (Saved, error) {
	item, err := w.OnlyItemAt(address)
	if err != nil {
		return Saved{}, err
	}
	var page *poll.Article
	if item == nil {
		page, err = readPage(ctx, w, address)
		if err != nil {
			return Saved{}, err
		}
		// A short link may lead to a page that we have.
		item, err = w.OnlyItemAt(page.Address)
		if err != nil {
			return Saved{}, err
		}
	}

	result := "saved"
	err = w.DB.Write(ctx, func(tx *state.Tx) (err error) {
		if item == nil {
			item, err = poll.SavePage(tx, page, w.Now().UTC())
			if err != nil {
				return err
			}
		}
		if item.Wanted {
			result = "already saved"
		}
		return tx.Want(item, w.Now())
	})
	if err != nil {
		return Saved{}, err
	}
	return describeSaved(ctx, w, item, result)
}

// readPage gets no subscription's password or headers, or anyone who can name an address could use them.
func readPage(ctx context.Context, w *skill.Workspace, address string) (*poll.Article, error) {
	address, _, _ = strings.Cut(address, "#")
	page := &poll.Article{Item: &state.Item{Link: address}, Source: w.Feeds.SourceToSave(address)}
	ctx, cancel := skill.NetworkTime(ctx)
	defer cancel()
	round := &poll.ArticleRound{Web: w.Core.WebOptions()}
	round.Run(ctx, []*poll.Article{page})
	if page.Err != nil {
		return nil, fmt.Errorf("%s: %s; nothing was saved", w.Feeds.ShownAddress(address), page.Cause())
	}
	return page, nil
}

// describeSaved also fetches the article of a feed's item, since the feed may have given only a teaser.
func describeSaved(ctx context.Context, w *skill.Workspace, item *state.Item, result string) (Saved, error) {
	articles, err := w.Articles.Of(ctx, []*state.Item{item}, false)
	if err != nil {
		return Saved{}, err
	}
	shown, err := queue.Describe(w, item)
	if err != nil {
		return Saved{}, err
	}
	if html := articles[item.ID]; html != "" {
		shown.Excerpt = prose.Excerpt(html, skill.ExcerptLength)
	}
	return Saved{ShownItem: shown, Author: item.Author, Result: result}, nil
}
