// Package summarize gives a summary of each of the newest items of any feeds. It stores nothing.
package summarize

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
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/state/lists"
)

// Request asks for one summary an item. NewRequest has the defaults.
type Request struct {
	URLs     []string // nil for the subscriptions
	Length   string
	MaxItems int
	Timeout  config.Seconds
	Deadline config.Seconds
	// Fit returns the summaries that there is room to print, so that no model is paid for the others.
	// It may be nil.
	Fit func([]*Record) []*Record
}

// NewRequest returns the defaults.
func NewRequest() Request {
	return Request{Length: "medium", MaxItems: 10, Timeout: config.Seconds(30 * time.Second)}
}

// mostSummarized is the limit of MaxItems.
const mostSummarized = 100

// sentencesIn returns 0 for a length that is none.
func sentencesIn(length string) int {
	return map[string]int{"short": 1, "medium": 3, "long": 6}[length]
}

// Record is one item of a feed, summarised.
type Record struct {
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
	archived  *state.Item // if it is from the archive, which has its text
}

// Run returns a summary of each of the newest items of some feeds. It changes no state.
func Run(ctx context.Context, s *skill.Skill, request Request) ([]*Record, error) {
	if sentencesIn(request.Length) == 0 {
		return nil, skill.Usagef("the length must be short, medium or long, not %q", request.Length)
	}
	ctx, cancel := skill.WithDeadline(ctx, request.Deadline)
	defer cancel()
	ctx, cancel = skill.NetworkTime(ctx)
	defer cancel()
	request.Timeout = min(max(request.Timeout, config.Seconds(time.Second)), config.Seconds(120*time.Second))
	request.MaxItems = min(max(request.MaxItems, 1), mostSummarized)
	summaries, found, err := readForSummaries(ctx, s, request)
	if err != nil {
		return nil, err
	}
	if found == 0 {
		s.Warn("no feed gave any items")
	}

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
func (r Request) summarize(ctx context.Context, model *summary.Model, summaries []*Record) []*Record {
	articles := make([]summary.Article, len(summaries))
	for i, record := range summaries {
		articles[i] = record.article
	}
	for i, result := range model.Each(ctx, articles, sentencesIn(r.Length), "") {
		summaries[i].Summary = result.Text
		summaries[i].SummaryMethod = result.Method
	}
	return r.fitting(summaries)
}

func (r Request) fitting(summaries []*Record) []*Record {
	if r.Fit == nil {
		return summaries
	}
	return r.Fit(summaries)
}

// readForSummaries returns the records that would fit even before they have their summaries, and how many there were.
func readForSummaries(ctx context.Context, s *skill.Skill, request Request) (_ []*Record, found int, err error) {
	if request.URLs != nil {
		round, err := roundOfURLs(s, request.URLs)
		if err != nil {
			return nil, 0, err
		}
		summaries, err := collectSummaries(ctx, s, round, map[string][]*Record{}, request)
		return request.fitting(summaries), len(summaries), err
	}

	fitting, err := skill.InWorkspace(ctx, s, func(w *skill.Workspace) ([]*Record, error) {
		w.Feeds.WarnOfProblems()
		// A mailbox gives only what no poll has read, and not its latest items.
		sources := slices.DeleteFunc(w.Feeds.Pollable(skill.Selection{}), (*poll.FeedSource).IsMailbox)
		round := w.Poller.NewRound(sources, false)
		if len(round.Sources) == 0 {
			return nil, w.Feeds.NoneToPoll()
		}
		var archived map[string][]*Record
		err := w.DB.Together(func() (err error) {
			archived, err = archivedSummaries(w, round, request)
			return err
		})
		if err != nil {
			return nil, err
		}
		summaries, err := collectSummaries(ctx, s, round, archived, request)
		if err != nil {
			return nil, err
		}
		found = len(summaries)
		summaries = request.fitting(summaries)
		return summaries, w.DB.Together(func() error { return readArchivedTexts(w, summaries) })
	})
	return fitting, found, err
}

// archivedSummaries returns the records of the feeds whose newest items the archive has, by
// feed id, and lets the round skip those feeds if they have not changed.
func archivedSummaries(w *skill.Workspace, round *poll.Round, request Request) (map[string][]*Record, error) {
	records, err := w.DB.Seen.Records()
	if err != nil {
		return nil, err
	}
	round.Stored = map[string]state.FeedRecord{}
	byFeed := map[string][]*Record{}
	for _, source := range round.Sources {
		items, err := w.DB.Seen.NewestListed(source.ID, request.MaxItems)
		if err != nil {
			return nil, err
		}
		for turn, item := range items {
			listed := feed.Item{Title: item.Title, Link: item.Link, Published: item.Published, Extras: item.Extras}
			record := newSummary(w.Core, source, listed, turn, request)
			record.archived = item
			byFeed[source.ID] = append(byFeed[source.ID], record)
			round.Stored[source.ID] = records[source.ID]
		}
	}
	return byFeed, nil
}

func readArchivedTexts(w *skill.Workspace, summaries []*Record) (err error) {
	for _, record := range summaries {
		if record.archived == nil {
			continue
		}
		record.article.HTML, err = w.DB.Texts.HTML(record.archived)
		if err != nil {
			return err
		}
	}
	return nil
}

func roundOfURLs(s *skill.Skill, urls []string) (*poll.Round, error) {
	list := lists.ParseFeedList("")
	settings := s.LoadPerFeed()
	var sources []*poll.FeedSource
	var warnings []string
	for _, address := range urls {
		subscription, err := lists.NewSubscription("", address)
		if err != nil {
			warnings = append(warnings, fmt.Sprintf("skipped %q: %v", link.Bare(address), err))
			continue
		}
		source := settings.NewSource(subscription, state.Cursor{})
		// Anyone can write a job, but only the owner has given us these headers.
		if len(source.Header) > 0 && s.Models.Job.BaseURL != "" {
			return nil, skill.Usagef("%s is read with your headers, so it is not sent to a job's server", source.Heading())
		}
		isNew := list.Add(subscription)
		if isNew {
			sources = append(sources, source)
		}
	}
	s.Warn.Some(warnings, "more URL")
	if len(sources) == 0 {
		return nil, skill.Usagef("no valid http(s) feed URL was given")
	}
	return s.NewRound(sources), nil
}

var errEmptyFeed = errors.New("the feed is empty")

// collectSummaries runs a round. byFeed has the records that stand for a feed that has not changed.
func collectSummaries(
	ctx context.Context, s *skill.Skill, round *poll.Round, byFeed map[string][]*Record, request Request,
) ([]*Record, error) {
	round.Web.Timeout = time.Duration(request.Timeout)
	outcomes, err := round.Run(ctx, func(documents []poll.Document) error {
		for _, document := range documents {
			byFeed[document.Source.ID] = newestOf(s, document, request)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}

	summaries := []*Record{}
	for place, outcome := range outcomes {
		if outcome.Err == nil && len(byFeed[outcome.ID]) == 0 {
			outcome.Err = errEmptyFeed
		}
		if outcome.Err != nil {
			continue
		}
		for _, record := range byFeed[outcome.ID] {
			record.FeedPlace = place
			record.article.Private = record.article.Private || outcome.Reply.Private
			summaries = append(summaries, record)
		}
	}
	skill.ReportProblems(outcomes, s.Warn)
	return summaries, nil
}

func newestOf(s *skill.Skill, document poll.Document, request Request) []*Record {
	items := document.Feed.Items
	slices.SortStableFunc(items, func(a, b feed.Item) int { return b.Published.Compare(a.Published) })
	source := document.Titled()
	var summaries []*Record
	for turn, item := range items[:min(len(items), request.MaxItems)] {
		summaries = append(summaries, newSummary(s, source, item, turn, request))
	}
	return summaries
}

func newSummary(s *skill.Skill, source *poll.FeedSource, item feed.Item, turn int, request Request) *Record {
	return &Record{
		FeedURL:       source.Secrets.Masked(),
		FeedTitle:     cmp.Or(source.Cursor.Title, source.Name),
		Title:         item.Title,
		Link:          item.Link,
		PubDate:       item.RawDate,
		SummaryLength: request.Length,
		ScrapedAt:     s.Now().UTC().Format("2006-01-02T15:04:05.000Z"),
		Turn:          turn,
		article: summary.Article{
			Title: item.Title, HTML: item.Body.HTML(), Published: item.Published, Private: source.IsPrivate(),
		},
	}
}
