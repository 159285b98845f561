package skill

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/source/discover"
	"github.com/rss-ingest/rss-ingest/internal/source/feed"
	"github.com/rss-ingest/rss-ingest/internal/source/poll"
	"github.com/rss-ingest/rss-ingest/internal/source/secret"
	"github.com/rss-ingest/rss-ingest/state"
)

// NotStoredError is the cause for an address that no item has. Saving it makes one.
type NotStoredError struct {
	URL string // without its secrets
}

func (e NotStoredError) Error() string { return "no item has the address " + e.URL }

// Saved is a page that the owner wants.
type Saved struct {
	Item
	Author string `json:"author,omitempty"`
	Result string `json:"result"` // saved or already saved
}

// Save stores the article at an address as a wanted item. If a feed has brought that page, it is that feed's item.
func (s *Skill) Save(ctx context.Context, typed string) (Saved, error) {
	address := link.Unwrap(strings.ReplaceAll(discover.WithScheme(typed), " ", "%20"))
	if len(address) > feed.MaxLink {
		return Saved{}, Usagef("the address is longer than the limit of %d bytes", feed.MaxLink)
	}
	if parsed, err := link.Parse(address); err == nil {
		address = parsed.String()
	}
	if !link.IsHTTP(address) {
		return Saved{}, Usagef("%q is not an http(s) URL", secret.In(link.Bare(typed), false).Masked())
	}
	ctx, cancel := WithDeadline(ctx, s.Settings.Deadline)
	defer cancel()
	return InWorkspace(ctx, s, func(w *Workspace) (Saved, error) { return w.save(ctx, address) })
}

func (w *Workspace) save(ctx context.Context, address string) (Saved, error) {
	item, err := w.onlyItemAt(address)
	if err != nil {
		return Saved{}, err
	}
	var page *poll.Article
	if item == nil {
		page, err = w.readPage(ctx, address)
		if err != nil {
			return Saved{}, err
		}
		// A short link may lead to a page that we have.
		item, err = w.onlyItemAt(page.Address)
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
	return w.describeSaved(ctx, item, result)
}

// readPage gets no subscription's password or headers, or anyone who can name an address could use them.
func (w *Workspace) readPage(ctx context.Context, address string) (*poll.Article, error) {
	address, _, _ = strings.Cut(address, "#")
	page := &poll.Article{Item: &state.Item{Link: address}, Source: poll.SourceToSave(address, w.Feeds.pool)}
	ctx, cancel := NetworkTime(ctx)
	defer cancel()
	round := &poll.ArticleRound{Web: w.Core.webOptions()}
	round.Run(ctx, []*poll.Article{page})
	if page.Err != nil {
		return nil, fmt.Errorf("%s: %s; nothing was saved", w.Feeds.shownAddress(address), page.Cause())
	}
	return page, nil
}

// describeSaved also fetches the article of a feed's item, since the feed may have given only a teaser.
func (w *Workspace) describeSaved(ctx context.Context, item *state.Item, result string) (Saved, error) {
	articles, err := w.Articles.Of(ctx, []*state.Item{item}, false)
	if err != nil {
		return Saved{}, err
	}
	shown, err := w.readEntry(&entry{item: item}, false)
	if err != nil {
		return Saved{}, err
	}
	if html := articles[item.ID]; html != "" {
		shown.Excerpt = prose.Excerpt(html, ExcerptLength)
	}
	listed := []ListedItem{{Item: shown}}
	ReadPages(w.Vault).addHints(listed)
	return Saved{Item: listed[0].Item, Author: item.Author, Result: result}, nil
}

// onlyItemAt returns nil for an address that has no item, or that several share.
func (w *Workspace) onlyItemAt(address string) (*state.Item, error) {
	items, err := w.itemsAt(address)
	if len(items) != 1 {
		return nil, err
	}
	return items[0], err
}

// itemsAt returns the item that an address stands for. It returns several where one feed gives different
// items the same link, as a podcast does whose episodes all lead to its home page.
func (w *Workspace) itemsAt(address string) ([]*state.Item, error) {
	// An entry of a changelog has a fragment of its own. Otherwise that is only a place in the page.
	page, _, _ := strings.Cut(address, "#")
	for _, address := range slices.Compact([]string{address, page}) {
		saved, err := w.DB.ItemByKey(poll.SavedKey(address))
		if err != nil {
			return nil, err
		}
		if saved != nil {
			return []*state.Item{saved}, nil
		}
		for _, stored := range w.Feeds.storedForms(address) {
			items, err := w.DB.ItemsByLink(stored)
			if err != nil {
				return nil, err
			}
			if isSharedLink(items) {
				return items, nil
			}
			if len(items) > 0 {
				return []*state.Item{poll.PreferredOf(items)}, nil
			}
		}
	}
	return nil, nil
}

func isSharedLink(items []*state.Item) bool {
	titles := map[string]string{} // by feed
	for _, item := range items {
		if title, found := titles[item.Feed]; found && title != item.Title {
			return true
		}
		titles[item.Feed] = item.Title
	}
	return false
}

// ackWanted takes the saved and starred ones among some recorded items out of the queue.
func (s *Skill) ackWanted(ctx context.Context, ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	return s.write(ctx, func(tx *state.Tx) error { return tx.AckWanted(ids, s.Now()) })
}
