package skill

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/config"
	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/source/poll"
	"github.com/rss-ingest/rss-ingest/internal/source/web"
	"github.com/rss-ingest/rss-ingest/state"
)

// These bound the fetching of articles that a feed's `articles` setting asks for.
const (
	articleDays      = 7   // for how long after its arrival an item's article is sought
	articlesPerRound = 200 // which bounds the memory of a round
	hopelessTries    = 100 // is counted for an answer that would not change
)

// articleEffort is how hard a run tries to get articles.
type articleEffort struct {
	time  time.Duration
	tries int // for each article, counting those of earlier runs
}

var (
	// An agent waits for a heartbeat, so it gets a moment only. The next one goes on where it stopped.
	heartbeatEffort = articleEffort{time: 1500 * time.Millisecond, tries: 3}
	// Nobody waits for the scheduler, so it also gets the articles of sites that are too slow for a heartbeat.
	schedulerEffort = articleEffort{time: 30 * time.Second, tries: 6}
)

// collectArticles fetches the articles that new items lack, for those of the sources that are set to have them.
// A failure is no warning, as the item has its feed's text, and `show --full` tries again and tells the cause.
func (w *workspace) collectArticles(ctx context.Context, sources []*poll.Source, effort articleEffort) error {
	var feedIDs []string
	for _, source := range sources {
		if len(w.Settings.PerFeed) > 0 && w.feedSettings(w.source(source.ID)).Articles {
			feedIDs = append(feedIDs, source.ID)
		}
	}
	if len(feedIDs) == 0 {
		return nil
	}
	since := w.Now().Add(-articleDays * config.Day)
	items, err := w.db.ItemsLackingArticle(feedIDs, since, effort.tries, articlesPerRound)
	if err != nil {
		return err
	}
	items = slices.DeleteFunc(items, func(item *state.Item) bool {
		return !w.hasOwnPage(item) || w.cursors.Holds[web.Domain(item.Link)].After(w.Now())
	})
	if len(items) == 0 {
		return nil
	}

	network, cancel := networkTime(ctx)
	defer cancel()
	network, cancelEffort := context.WithTimeoutCause(network, effort.time, poll.ErrDeadline)
	defer cancelEffort()
	round := &poll.ArticleRound{Web: w.webOptions(), Unasked: true}
	round.Web.Retries = 0 // the next run is the retry
	articles := w.newArticles(items)
	round.Run(network, articles)

	articles = slices.DeleteFunc(articles, func(article *poll.Article) bool { return !article.Asked })
	if slices.ContainsFunc(articles, (*poll.Article).WasRateLimited) {
		err := w.editCursors(ctx, func(cursors *state.Cursors) { poll.RecordHolds(cursors, articles) })
		if err != nil {
			return err
		}
	}
	return w.saveArticles(ctx, slices.DeleteFunc(articles, (*poll.Article).WasRateLimited))
}

// hasOwnPage is false for an item with no link, and for an entry of a changelog, whose link leads to them all.
func (w *workspace) hasOwnPage(item *state.Item) bool {
	page, fragment, _ := strings.Cut(item.Link, "#")
	source := w.source(item.Feed)
	if source == nil || !source.Page || fragment == "" {
		return item.Link != ""
	}
	return link.Canonical(source.Secrets.Reveal(page)) != link.Canonical(source.Address())
}

func (w *workspace) newArticles(items []*state.Item) []*poll.Article {
	articles := make([]*poll.Article, len(items))
	for i, item := range items {
		articles[i] = &poll.Article{Item: item, Source: w.source(item.Feed)}
		if articles[i].Source == nil {
			articles[i].Source = &poll.Source{}
		}
	}
	return articles
}

// saveArticles stores the articles that were read, and counts a try for each of the others.
func (w *workspace) saveArticles(ctx context.Context, articles []*poll.Article) error {
	if len(articles) == 0 {
		return nil
	}
	return w.db.Write(ctx, func(tx *state.Tx) error {
		for _, article := range articles {
			var err error
			switch {
			case article.Err == nil:
				err = tx.SaveArticle(article.Item, article.HTML)
			case article.Hopeless:
				err = tx.AddArticleTries(article.Item, hopelessTries)
			default:
				err = tx.AddArticleTries(article.Item, 1)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}
