package poll

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"runtime"
	"strings"

	"golang.org/x/sync/semaphore"

	"github.com/rss-ingest/rss-ingest/internal/content/article"
	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/content/transcript"
	"github.com/rss-ingest/rss-ingest/internal/source/feed"
	"github.com/rss-ingest/rss-ingest/internal/source/robots"
	"github.com/rss-ingest/rss-ingest/internal/source/web"
	"github.com/rss-ingest/rss-ingest/state"
)

// maxArticleSize is far above any article. Finding the main text costs many times the page in memory.
const maxArticleSize = 8 << 20

// Article is the attempt to get an item's transcript or, if it has none, the main text of the page that it links to.
type Article struct {
	Item   *state.Item
	Source *FeedSource // the item's feed, which is empty if that is no longer subscribed

	Asked        bool   // false if time ran out before its turn
	article.Page        // its HTML has the secrets hidden
	Address      string // where the page is, after redirects and as it may be shown
	Err          error
	// Hopeless is set when the site has answered, and would only answer the same again.
	Hopeless bool
}

// Cause returns what went wrong, in words that are safe to print.
func (a *Article) Cause() string { return a.Source.Secrets.Scrub(a.Err.Error()) }

// wholeAddress returns what is to be requested, with the secrets that it needs.
func (a *Article) wholeAddress() string {
	if a.Item.Transcript != "" {
		return a.Source.Secrets.Restore(a.Item.Transcript)
	}
	return a.Source.Secrets.Reveal(cmp.Or(a.Item.SignedLink, a.Item.Link))
}

// ArticleRound is one pass over some articles.
type ArticleRound struct {
	Web web.Options
	// Unasked is set when nobody has asked for these very pages. We then act as a crawler, and obey robots.txt.
	Unasked bool

	crawler *robots.Crawler
	cores   *semaphore.Weighted // one is taken to find the main text of a page
}

// Run fills in the articles, within the per-host limit. It returns as soon as ctx ends.
func (r *ArticleRound) Run(ctx context.Context, articles []*Article) {
	r.Web.MaxSize = min(r.Web.MaxSize, maxArticleSize)
	client := web.New(r.Web)
	defer client.Close()
	r.crawler = &robots.Crawler{Client: client}
	r.cores = semaphore.NewWeighted(int64(runtime.GOMAXPROCS(0)))

	addresses := make([]string, len(articles))
	for i, a := range articles {
		addresses[i] = a.wholeAddress()
		a.Err = ErrDeadline
	}
	client.Each(ctx, addresses, func(i int, _ bool) {
		a := articles[i]
		a.Asked = true
		reply, err := r.get(ctx, a.Source.Request(addresses[i]))
		if err != nil {
			a.Err = err
			a.Hopeless = isLasting(err)
			return
		}
		defer reply.Close()
		a.Page, a.Err = r.read(ctx, a, reply)
		a.Address = a.Source.Hide(link.WithoutTracking(link.WithoutSession(link.WithoutUser(reply.URL))))
		a.Hopeless = a.Err != nil && ctx.Err() == nil && !reply.Cut
	})
}

func (r *ArticleRound) get(ctx context.Context, request web.Request) (*web.Response, error) {
	if r.Unasked {
		return r.crawler.Get(ctx, request)
	}
	request.Page = true
	return r.crawler.Client.Get(ctx, request)
}

func isLasting(err error) bool {
	status, answered := errors.AsType[*web.StatusError](err)
	if answered {
		isBusy := status.Code == http.StatusTooManyRequests || status.Code == http.StatusRequestTimeout
		return status.Code < http.StatusInternalServerError && !isBusy
	}
	return web.IsRefusal(err) || errors.Is(err, robots.ErrDisallowed)
}

func (r *ArticleRound) read(ctx context.Context, a *Article, reply *web.Response) (article.Page, error) {
	// Half an article must not be stored, as it would never be fetched again.
	if reply.Cut {
		return article.Page{}, errCutPage
	}
	if r.cores.Acquire(ctx, 1) != nil {
		return article.Page{}, ErrDeadline
	}
	defer r.cores.Release(1)
	body, err := reply.Body()
	if err != nil {
		return article.Page{}, err
	}
	return untilDone(ctx, func() (article.Page, error) {
		page, err := readArticle(body, reply, a.Item.Transcript != "")
		page.HTML = a.Source.Hide(page.HTML)
		return page, err
	})
}

func readArticle(body []byte, reply *web.Response, isTranscript bool) (article.Page, error) {
	// Servers call a PDF a web page, and a transcript anything at all, so the content has the first word.
	kind, _, _ := strings.Cut(http.DetectContentType(body), ";")
	isText := strings.HasPrefix(kind, "text/")
	isUnknown := kind == "application/octet-stream" // a stray control character is enough for that
	if !isTranscript && (isText || isUnknown) {
		kind = cmp.Or(reply.MediaType, "text/html")
	}

	// The base has no password or query, or a link such as "#top" would inherit them.
	base := link.Bare(reply.URL)
	switch {
	case isTranscript && isText:
		html, err := transcript.HTML(feed.PageText(body, reply.Charset), base)
		return article.Page{HTML: html}, err
	case isTranscript:
		return article.Page{}, fmt.Errorf("it is %s, not a transcript", kind)
	case strings.Contains(kind, "html"):
		return article.Read(feed.PageText(body, reply.Charset), base)
	case isText && (kind == "text/plain" || kind == "text/markdown"):
		return article.ReadText(feed.PageText(body, reply.Charset))
	}
	return article.Page{}, fmt.Errorf("it is %s, not a web page", prose.Truncate(kind, 60))
}

// RecordHolds notes the domains that answered 429, so that their feeds rest as well as their articles.
func RecordHolds(cursors *state.Cursors, articles []*Article) {
	for _, a := range articles {
		recordHold(cursors, a.Err)
	}
}

// WasRateLimited reports whether the article's site answered 429.
func (a *Article) WasRateLimited() bool { return tooManyRequests(a.Err) != nil }
