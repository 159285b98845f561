package skill

import (
	"cmp"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/feed"
	"github.com/rss-ingest/rss-ingest/internal/link"
	"github.com/rss-ingest/rss-ingest/internal/prose"
	"github.com/rss-ingest/rss-ingest/internal/summary"
	"github.com/rss-ingest/rss-ingest/state"
)

// SummarizeRequest asks for one summary an item. NewSummarizeRequest has the defaults.
type SummarizeRequest struct {
	URLs     []string // nil for the subscriptions
	Length   string
	MaxItems int
	Timeout  Seconds
	Deadline Seconds
	Format   string
	Endpoint summary.Endpoint // named in a job file; it replaces the one in config.yaml
	Model    string
}

// NewSummarizeRequest returns the defaults.
func NewSummarizeRequest() SummarizeRequest {
	return SummarizeRequest{Length: "medium", MaxItems: 10, Timeout: Seconds(30 * time.Second), Format: "json"}
}

var sentencesIn = map[string]int{"short": 1, "medium": 3, "long": 6}

type summaryRecord struct {
	FeedURL       string `json:"feedUrl"`
	FeedTitle     string `json:"feedTitle"`
	Title         string `json:"title"`
	Link          string `json:"link"`
	PubDate       string `json:"pubDate"`
	Summary       string `json:"summary"`
	SummaryLength string `json:"summaryLength"`
	SummaryMethod string `json:"summaryMethod"`
	ScrapedAt     string `json:"scrapedAt"`

	html string
}

// model returns nil, which only extracts, when no model is set up or wanted.
func (s *Skill) model(named summary.Endpoint, name string, timeout Seconds) *summary.Model {
	configured := s.Settings.Model
	if named.BaseURL+named.Key == "" {
		named = summary.Endpoint{BaseURL: configured.BaseURL, Key: configured.APIKey, Model: cmp.Or(named.Model, configured.Name)}
	}
	endpoint, found := summary.Choose(s.Models, named, name)
	if !found || !configured.Enabled {
		return nil
	}
	return summary.NewModel(summary.Options{
		Endpoint: endpoint, HTTP: s.ownEndpoints(), CacheDir: s.CacheDir,
		Timeout: time.Duration(timeout), TokenBudget: configured.TokenBudget, Warn: s.Warn,
	})
}

// Summarize prints a record for each of the newest items of some feeds. It changes no state.
func (s *Skill) Summarize(ctx context.Context, request SummarizeRequest, out Output) error {
	if sentencesIn[request.Length] == 0 {
		return Usagef("the length must be short, medium or long, not %q", request.Length)
	}
	r, err := s.roundToSummarize(request.URLs)
	if err != nil {
		return err
	}
	ctx, cancel := networkTime(ctx, request.Deadline)
	defer cancel()
	request.Timeout = min(max(request.Timeout, Seconds(time.Second)), Seconds(120*time.Second))
	records, err := s.collectRecords(ctx, r, request)
	if err != nil {
		return err
	}
	if s.report(r); len(records) == 0 {
		s.Warn("no feed gave any items")
	}
	articles := make([]summary.Article, len(records))
	for i, record := range records {
		articles[i] = summary.Article{Title: record.Title, HTML: record.html}
	}
	model := s.model(request.Endpoint, request.Model, request.Timeout)
	for i, result := range model.Each(ctx, articles, sentencesIn[request.Length], "") {
		records[i].Summary, records[i].SummaryMethod = result.Text, result.Method
	}
	shown := len(records)
	text := formatRecords(records, request.Format)
	for !out.fits(len(text)) && shown > 0 {
		shown = min(shown-1, shown*out.MaxBytes/len(text))
		text = formatRecords(records[:shown], request.Format)
	}
	if shown < len(records) {
		s.warnf("%s left out to stay within %d bytes; ask for fewer feeds or items", prose.Count(len(records)-shown, "record"), out.MaxBytes)
	}
	return out.write(text)
}

func (s *Skill) roundToSummarize(urls []string) (*round, error) {
	if urls == nil {
		in, err := s.scope(s.store().Load, nil)
		if err != nil {
			return nil, err
		}
		if len(in.pollable()) == 0 {
			return nil, s.errNoFeeds(in.list)
		}
		return s.newRound(in.pollable(), in.known, false), nil
	}
	list := state.ParseFeedList("")
	var warnings []string
	for _, address := range urls {
		if entry, err := state.NewSubscription("", address); err == nil {
			list.Add(entry)
		} else {
			warnings = append(warnings, fmt.Sprintf("skipped %q: %v", link.Bare(address), err))
		}
	}
	if s.warnOfSome(warnings, "more URL"); len(list.Feeds) == 0 {
		return nil, Usagef("no valid http(s) feed URL was given")
	}
	return s.newRound(list.Feeds, &state.State{}, true), nil
}

func (s *Skill) collectRecords(ctx context.Context, r *round, request SummarizeRequest) ([]*summaryRecord, error) {
	options := s.webOptions()
	options.Timeout = time.Duration(request.Timeout)
	byFeed := make(map[*target]*[]*summaryRecord, len(r.targets))
	for _, t := range r.targets {
		byFeed[t] = new([]*summaryRecord)
	}
	err := s.download(ctx, r, options, func(t *target, document *feed.Feed) error {
		if len(document.Items) == 0 {
			t.err = errEmptyFeed
		}
		slices.SortStableFunc(document.Items, func(a, b feed.Item) int { return b.Published.Compare(a.Published) })
		scrapedAt := s.Now().UTC().Format("2006-01-02T15:04:05.000Z")
		for i := range min(len(document.Items), max(request.MaxItems, 1), 100) {
			item := &document.Items[i]
			*byFeed[t] = append(*byFeed[t], &summaryRecord{
				FeedURL: link.Masked(t.URL), FeedTitle: cmp.Or(document.Title, t.Name), Title: item.Title, Link: item.Link,
				PubDate: item.RawDate, SummaryLength: request.Length, ScrapedAt: scrapedAt, html: item.Body.HTML(),
			})
		}
		return nil
	})
	records := []*summaryRecord{}
	for _, t := range r.targets {
		records = append(records, *byFeed[t]...)
	}
	return records, err
}

var errEmptyFeed = errors.New("the feed is empty")

func formatRecords(records []*summaryRecord, format string) string {
	var out strings.Builder
	switch format {
	case "jsonl":
		for _, record := range records {
			out.WriteString(jsonLine(record))
		}
	case "csv":
		rows := [][]string{{"feedUrl", "feedTitle", "title", "link", "pubDate", "summary", "summaryLength", "summaryMethod", "scrapedAt"}}
		for _, r := range records {
			rows = append(rows, asText(r.FeedURL, r.FeedTitle, r.Title, r.Link, r.PubDate, r.Summary, r.SummaryLength, r.SummaryMethod, r.ScrapedAt))
		}
		_ = csv.NewWriter(&out).WriteAll(rows) // a Builder never fails
	case "markdown":
		for i, r := range records {
			if i == 0 || r.FeedURL != records[i-1].FeedURL {
				out.WriteString("## " + prose.Escape(cmp.Or(r.FeedTitle, link.Bare(r.FeedURL))) + "\n\n")
			}
			out.WriteString((&card{Title: r.Title, Link: r.Link, Published: optionalTime(feed.ParseDate(r.PubDate)), Excerpt: r.Summary}).markdown())
		}
	default:
		return jsonLine(records)
	}
	return out.String()
}

// asText puts an apostrophe before what a spreadsheet would run as a formula.
func asText(cells ...string) []string {
	for i, cell := range cells {
		if strings.IndexAny(cell, "=+-@＝＋－＠") == 0 {
			cells[i] = "'" + cell
		}
	}
	return cells
}
