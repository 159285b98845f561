package summarize

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/model/summary"
	"github.com/rss-ingest/rss-ingest/internal/source/feed"
	"github.com/rss-ingest/rss-ingest/internal/source/poll"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/state/lists"
)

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
			return nil, skill.Usagef("%s is read with your headers, so it is not sent to a job's server",
				source.Heading())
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
