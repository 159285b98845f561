// Package summarize gives a summary of each of the newest items of any feeds. It stores nothing.
package summarize

import (
	"context"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/config"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/model/summary"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/state"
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
