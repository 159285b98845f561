package skill

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/rss-ingest/rss-ingest/internal/config"
	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/source/poll"
	"github.com/rss-ingest/rss-ingest/internal/source/web"
	"github.com/rss-ingest/rss-ingest/state"
)

// These bound the fetching of articles that a feed's `articles` setting asks for.
const (
	articleDays      = 7   // for how long after its arrival an item's article is sought
	articlesPerRound = 200 // which bounds the memory of a round
	hopelessTries    = 100 // are counted for an answer that would not change, so that no run asks again
)

// ArticleEffort is how hard a run tries to get articles.
type ArticleEffort struct {
	time  time.Duration
	tries int // for each article, counting those of earlier runs
}

var (
	// An agent waits for a heartbeat, so it gets a moment only. The next one goes on where it stopped.
	heartbeatEffort = ArticleEffort{time: 1500 * time.Millisecond, tries: 3}
	// SchedulerEffort is greater, as nobody waits for the scheduler.
	// It also gets the articles of sites that are too slow for a heartbeat.
	SchedulerEffort = ArticleEffort{time: 30 * time.Second, tries: 6}
)

// Articles fetches and stores the pages that items link to.
type Articles struct {
	db    *state.DB
	feeds *Feeds
	web   web.Options
	now   func() time.Time
	warn  Warner
}

// Collect fetches the articles that new items lack, for those of the sources that are set to have them.
// A failure is no warning, as the item has its feed's text, and `show --full` tries again and tells the cause.
func (a *Articles) Collect(ctx context.Context, sources []*poll.FeedSource, effort ArticleEffort) error {
	var feedIDs []string
	for _, source := range sources {
		if len(a.feeds.entries) > 0 && a.feeds.feedSettings(a.feeds.Source(source.ID)).Articles {
			feedIDs = append(feedIDs, source.ID)
		}
	}
	if len(feedIDs) == 0 {
		return nil
	}
	since := a.now().Add(-articleDays * config.Day)
	items, err := a.db.Items.LackingArticle(feedIDs, since, effort.tries, articlesPerRound)
	if err != nil {
		return err
	}
	items = slices.DeleteFunc(items, func(item *state.Item) bool {
		domain := link.DomainOf(cmp.Or(item.Transcript, item.Link))
		return !a.hasArticle(item) || a.feeds.Cursors.Holds[domain].After(a.now())
	})
	if len(items) == 0 {
		return nil
	}

	network, cancel := NetworkTime(ctx)
	defer cancel()
	network, cancelEffort := context.WithTimeoutCause(network, effort.time, poll.ErrDeadline)
	defer cancelEffort()
	round := &poll.ArticleRound{Web: a.web, Unasked: true}
	round.Web.Retries = 0 // the next run is the retry
	articles := a.newArticles(items)
	round.Run(network, articles)

	articles = slices.DeleteFunc(articles, func(article *poll.Article) bool { return !article.Asked })
	if slices.ContainsFunc(articles, (*poll.Article).WasRateLimited) {
		err := a.feeds.EditCursors(ctx, func(cursors *state.Cursors) { poll.RecordHolds(cursors, articles) })
		if err != nil {
			return err
		}
	}
	return a.save(ctx, slices.DeleteFunc(articles, (*poll.Article).WasRateLimited))
}

// hasArticle reports whether there is more to fetch for an item. A saved page and the entry of a changelog are whole.
// Nothing that a mail names is ever requested.
func (a *Articles) hasArticle(item *state.Item) bool {
	if item.Link == "" || item.IsMail() || poll.IsSaved(item) {
		return item.Transcript != ""
	}
	source := a.feeds.Source(item.Feed)
	return source == nil || !source.Holds(item.Link)
}

func (a *Articles) newArticles(items []*state.Item) []*poll.Article {
	articles := make([]*poll.Article, len(items))
	for i, item := range items {
		articles[i] = &poll.Article{Item: item, Source: a.feeds.Source(item.Feed)}
		if articles[i].Source == nil {
			articles[i].Source = &poll.FeedSource{Pool: a.feeds.pool}
		}
	}
	return articles
}

// save stores the articles that were read, and counts a try for each of the others.
func (a *Articles) save(ctx context.Context, articles []*poll.Article) error {
	if len(articles) == 0 {
		return nil
	}
	return a.db.Write(ctx, func(tx *state.Tx) error {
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

// IsTeaser reports whether a feed's text is short, or breaks off.
func IsTeaser(html string) bool {
	const wholeLength = 1500 // in characters
	text := strings.TrimRight(prose.Text(html), " ])")
	return utf8.RuneCountInString(text) < wholeLength || strings.HasSuffix(text, "…") || strings.HasSuffix(text, "...")
}

// Of returns the articles of items as HTML, by item id. It fetches and stores
// those that the archive lacks, and warns of each that it cannot get.
// With untriedOnly, it does not ask again for one that has failed before.
func (a *Articles) Of(ctx context.Context, items []*state.Item, untriedOnly bool) (map[string]string, error) {
	found := map[string]string{}
	var missing []*state.Item
	var warnings []string
	for _, item := range items {
		html, err := a.db.Texts.Article(item)
		if err != nil {
			return nil, err
		}
		tries, err := a.db.Texts.ArticleTries(item)
		if err != nil {
			return nil, err
		}
		switch {
		case html != "":
			found[item.ID] = html
		case untriedOnly && tries > 0, item.IsMail():
		case item.Link == "" && item.Transcript == "":
			warnings = append(warnings, noArticleWarning(item, "the item has no link"))
		case a.hasArticle(item):
			missing = append(missing, item)
		}
	}

	articles := a.newArticles(missing)
	if len(articles) > 0 {
		network, cancel := NetworkTime(ctx)
		defer cancel()
		round := &poll.ArticleRound{Web: a.web}
		round.Run(network, articles)
	}
	for _, fetched := range articles {
		found[fetched.Item.ID] = fetched.HTML
		if fetched.Err != nil {
			warnings = append(warnings, noArticleWarning(fetched.Item, fetched.Cause()))
		}
	}
	a.warn.Some(warnings, "more item")

	// A workspace that cannot be written can still be read.
	err := a.save(ctx, articles)
	if err != nil {
		a.warn.Printf("the articles were not stored: %v", err)
	}
	return found, nil
}

func noArticleWarning(item *state.Item, cause string) string {
	return fmt.Sprintf("%s: using the stored text, as the article could not be read: %s", item.ID, cause)
}
