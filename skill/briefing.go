package skill

import (
	"context"
	"slices"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/config"
	"github.com/rss-ingest/rss-ingest/internal/digest"
	"github.com/rss-ingest/rss-ingest/internal/prose"
	"github.com/rss-ingest/rss-ingest/internal/summary"
)

const digestModelTimeout = config.Seconds(60 * time.Second)

// compose reads the chosen stories and has them summarised.
func (w *workspace) compose(
	ctx context.Context, plan, chosen []*entry, problems []Problem,
) (*digest.Digest, error) {
	ctx, cancel := networkTime(ctx)
	defer cancel()
	briefing := &digest.Digest{Day: w.today(), Items: len(plan), Sources: countFeeds(plan...), Stories: []digest.Story{}, Methods: []string{}, Failed: []string{}}
	for _, problem := range problems {
		briefing.Failed = append(briefing.Failed, problem.Feed+" ("+prose.Truncate(problem.Error, 80)+")")
	}
	zone := w.Settings.Location()
	var articles []summary.Article
	for _, next := range chosen {
		c, html, err := w.readEntry(next, true)
		if err != nil {
			return nil, err
		}
		told := digest.Story{ID: c.ID, Title: c.Title, Source: digest.Source{Feed: c.Feed, Link: c.Link}, AlsoIn: []digest.Source{}}
		if c.Published != nil {
			told.Published = c.Published.In(zone)
		}
		if c.DuplicateOf != nil {
			told.RepeatOf = c.DuplicateOf.Feed
		}
		for _, other := range c.AlsoIn {
			told.AlsoIn = append(told.AlsoIn, digest.Source{Feed: other.Feed, Link: other.Link})
		}
		briefing.Stories, articles = append(briefing.Stories, told), append(articles, summary.Article{Title: c.Title, HTML: html, Private: w.isPrivate(next.item)})
	}
	if len(articles) > 0 {
		w.summarizeDigest(ctx, briefing, articles)
	}
	if !w.Settings.Digest.Links {
		briefing.RemoveLinks()
	}
	return briefing, nil
}

// summarizeDigest has the model write the overview (batch mode) or each item's sentence (single mode). The rest is extracted.
func (s *Skill) summarizeDigest(ctx context.Context, briefing *digest.Digest, articles []summary.Article) {
	settings := s.Settings.Digest
	model := s.summarizer(time.Duration(digestModelTimeout))
	forOverview, forItems := model, (*summary.Model)(nil)
	if settings.Mode == "single" {
		forOverview, forItems = nil, model
	}
	overview := forOverview.Overview(ctx, articles, settings.MaxLength, settings.Lang)
	if briefing.Summary = overview.Text; settings.Mode != "single" {
		briefing.Methods = []string{overview.Method}
	}
	for i, sentence := range forItems.Each(ctx, articles, 1, settings.Lang) {
		briefing.Stories[i].Sentence = sentence.Text
		if settings.Mode == "single" && !slices.Contains(briefing.Methods, sentence.Method) {
			briefing.Methods = append(briefing.Methods, sentence.Method)
		}
	}
}
