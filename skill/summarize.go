package skill

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/config"
	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/model/summary"
	"github.com/rss-ingest/rss-ingest/internal/source/feed"
	"github.com/rss-ingest/rss-ingest/internal/source/poll"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/state/lists"
)

// SummarizeRequest asks for one summary an item. NewSummarizeRequest has the defaults.
type SummarizeRequest struct {
	URLs     []string // nil for the subscriptions
	Length   string
	MaxItems int
	Timeout  config.Seconds
	Deadline config.Seconds
	// Fit returns the summaries that there is room to print, so that no model is paid for the others.
	// It may be nil.
	Fit func([]*Summary) []*Summary
}

// NewSummarizeRequest returns the defaults.
func NewSummarizeRequest() SummarizeRequest {
	return SummarizeRequest{Length: "medium", MaxItems: 10, Timeout: config.Seconds(30 * time.Second)}
}

// sentencesIn returns 0 for a length that is none.
func sentencesIn(length string) int {
	return map[string]int{"short": 1, "medium": 3, "long": 6}[length]
}

// Summary is one item of a feed, summarised.
type Summary struct {
	FeedURL       string `json:"feedUrl"`
	FeedTitle     string `json:"feedTitle"`
	Title         string `json:"title"`
	Link          string `json:"link"`
	PubDate       string `json:"pubDate"`
	Summary       string `json:"summary"`
	SummaryLength string `json:"summaryLength"`
	SummaryMethod string `json:"summaryMethod"`
	ScrapedAt     string `json:"scrapedAt"`

	FeedPlace int `json:"-"`
	Turn      int `json:"-"` // its place in its feed, the newest first
	article   summary.Article
}

// Summarize returns a summary of each of the newest items of some feeds. It changes no state.
func (s *Skill) Summarize(ctx context.Context, request SummarizeRequest) ([]*Summary, error) {
	if sentencesIn(request.Length) == 0 {
		return nil, Usagef("the length must be short, medium or long, not %q", request.Length)
	}
	round, err := s.roundToSummarize(ctx, request.URLs)
	if err != nil {
		return nil, err
	}
	ctx, cancel := WithDeadline(ctx, request.Deadline)
	defer cancel()
	ctx, cancel = NetworkTime(ctx)
	defer cancel()
	request.Timeout = min(max(request.Timeout, config.Seconds(time.Second)), config.Seconds(120*time.Second))
	summaries, err := s.collectSummaries(ctx, round, request)
	if err != nil {
		return nil, err
	}
	if len(summaries) == 0 {
		s.Warn("no feed gave any items")
	}

	found := len(summaries)
	// Extracts stand in for the model's summaries while fitting, so that no call is paid for and then left out.
	summaries = request.summarize(ctx, nil, summaries)
	model := s.Summarizer(time.Duration(request.Timeout))
	if model != nil {
		summaries = request.summarize(ctx, model, summaries)
	}
	if len(summaries) < found {
		s.Warn.Printf("%s left out to stay within the output's limit; ask for fewer feeds or items",
			prose.Count(found-len(summaries), "older record"))
	}
	return summaries, nil
}

// summarize fills the summaries in, and returns those that fit.
func (r SummarizeRequest) summarize(ctx context.Context, model *summary.Model, summaries []*Summary) []*Summary {
	articles := make([]summary.Article, len(summaries))
	for i, record := range summaries {
		articles[i] = record.article
	}
	for i, result := range model.Each(ctx, articles, sentencesIn(r.Length), "") {
		summaries[i].Summary = result.Text
		summaries[i].SummaryMethod = result.Method
	}
	if r.Fit == nil {
		return summaries
	}
	return r.Fit(summaries)
}

func (s *Skill) roundToSummarize(ctx context.Context, urls []string) (*poll.Round, error) {
	if urls == nil {
		return InWorkspace(ctx, s, func(w *Workspace) (*poll.Round, error) {
			w.Feeds.WarnOfProblems()
			sources := w.Feeds.Pollable(Selection{})
			if len(sources) == 0 {
				return nil, w.Feeds.NoneToPoll()
			}
			return w.Poller.newRound(sources, false), nil
		})
	}

	list := lists.ParseFeedList("")
	settings := s.loadPerFeed()
	var sources []*poll.Source
	var warnings []string
	for _, address := range urls {
		subscription, err := lists.NewSubscription("", address)
		if err != nil {
			warnings = append(warnings, fmt.Sprintf("skipped %q: %v", link.Bare(address), err))
			continue
		}
		source := settings.newSource(subscription, state.Cursor{})
		// Anyone can write a job, but only the owner has given us these headers.
		if len(source.Header) > 0 && s.Models.Job.BaseURL != "" {
			return nil, Usagef("%s is read with your headers, so it is not sent to a job's server", source.Heading())
		}
		isNew := list.Add(subscription)
		if isNew {
			sources = append(sources, source)
		}
	}
	s.Warn.Some(warnings, "more URL")
	if len(sources) == 0 {
		return nil, Usagef("no valid http(s) feed URL was given")
	}
	return s.newRoundOf(sources), nil
}

var errEmptyFeed = errors.New("the feed is empty")

func (s *Skill) collectSummaries(ctx context.Context, round *poll.Round, request SummarizeRequest) ([]*Summary, error) {
	round.Web.Timeout = time.Duration(request.Timeout)
	byFeed := map[string][]*Summary{}
	outcomes, err := round.Run(ctx, func(documents []poll.Document) error {
		for _, document := range documents {
			byFeed[document.Source.ID] = s.newestOf(document, request)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}

	summaries := []*Summary{}
	for place, outcome := range outcomes {
		if outcome.Err == nil && len(byFeed[outcome.ID]) == 0 {
			outcome.Err = errEmptyFeed
		}
		for _, record := range byFeed[outcome.ID] {
			record.FeedPlace = place
			summaries = append(summaries, record)
		}
	}
	ReportProblems(outcomes, s.Warn)
	return summaries, nil
}

func (s *Skill) newestOf(document poll.Document, request SummarizeRequest) []*Summary {
	const mostItems = 100
	items := document.Feed.Items
	slices.SortStableFunc(items, func(a, b feed.Item) int { return b.Published.Compare(a.Published) })
	var summaries []*Summary
	for i, item := range items[:min(len(items), max(request.MaxItems, 1), mostItems)] {
		summaries = append(summaries, &Summary{
			FeedURL:       document.Source.Secrets.Masked(),
			FeedTitle:     cmp.Or(document.Feed.Title, document.Source.Name),
			Title:         item.Title,
			Link:          item.Link,
			PubDate:       item.RawDate,
			SummaryLength: request.Length,
			ScrapedAt:     s.Now().UTC().Format("2006-01-02T15:04:05.000Z"),
			Turn:          i,
			article: summary.Article{
				Title: item.Title, HTML: item.Body.HTML(), Published: item.Published,
				Private: document.Source.IsPrivate(),
			},
		})
	}
	return summaries
}
