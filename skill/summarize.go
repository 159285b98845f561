package skill

import (
	"cmp"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"sort"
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

	html       string
	feed, turn int // the positions of its feed, and of it in its feed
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
	found := len(records)
	// Extracts stand in for the model's summaries while fitting, so that no call is paid for and then left out.
	for _, model := range slices.Compact([]*summary.Model{nil, s.model(request.Endpoint, request.Model, request.Timeout)}) {
		articles := make([]summary.Article, len(records))
		for i, record := range records {
			articles[i] = summary.Article{Title: record.Title, HTML: record.html}
		}
		for i, result := range model.Each(ctx, articles, sentencesIn[request.Length], "") {
			records[i].Summary, records[i].SummaryMethod = result.Text, result.Method
		}
		records = fitRecords(records, request.Format, out)
	}
	if len(records) < found {
		s.warnf("%s left out to stay within %d bytes; ask for fewer feeds or items", prose.Count(found-len(records), "older record"), out.MaxBytes)
	}
	return out.write(formatRecords(records, request.Format))
}

// fitRecords keeps as many as fit, taking the newest of each feed in turn.
func fitRecords(records []*summaryRecord, format string, out Output) []*summaryRecord {
	if out.MaxBytes == 0 {
		return records
	}
	byTurn := slices.SortedStableFunc(slices.Values(records), func(a, b *summaryRecord) int { return a.turn - b.turn })
	first := func(count int) []*summaryRecord {
		kept := append([]*summaryRecord{}, byTurn[:count]...)
		slices.SortFunc(kept, func(a, b *summaryRecord) int { return cmp.Or(a.feed-b.feed, a.turn-b.turn) })
		return kept
	}
	return first(sort.Search(len(records), func(i int) bool { return !out.fits(len(formatRecords(first(i+1), format))) }))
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
	positions, byFeed := map[*target]int{}, make([][]*summaryRecord, len(r.targets))
	for i, t := range r.targets {
		positions[t] = i
	}
	err := s.download(ctx, r, options, func(t *target, document *feed.Feed) error {
		if len(document.Items) == 0 {
			t.err = errEmptyFeed
		}
		slices.SortStableFunc(document.Items, func(a, b feed.Item) int { return b.Published.Compare(a.Published) })
		scrapedAt := s.Now().UTC().Format("2006-01-02T15:04:05.000Z")
		for i := range min(len(document.Items), max(request.MaxItems, 1), 100) {
			item := &document.Items[i]
			byFeed[positions[t]] = append(byFeed[positions[t]], &summaryRecord{
				FeedURL: link.Masked(t.URL), FeedTitle: cmp.Or(document.Title, t.Name), Title: item.Title, Link: item.Link,
				PubDate: item.RawDate, SummaryLength: request.Length, ScrapedAt: scrapedAt, html: item.Body.HTML(), feed: positions[t], turn: i,
			})
		}
		return nil
	})
	return append([]*summaryRecord{}, slices.Concat(byFeed...)...), err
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
