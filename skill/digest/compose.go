package digest

import (
	"context"
	"slices"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/model/summary"
	document "github.com/rss-ingest/rss-ingest/internal/output/digest"
	"github.com/rss-ingest/rss-ingest/internal/sets"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/triage"
)

const (
	modelTimeout    = time.Minute
	maxFailureChars = 80
	maxTopicChars   = 60
)

// compose chooses the stories, reads them and has them summarised.
func (e *editor) compose(ctx context.Context, plan *plan, problems []skill.Problem) (*document.Digest, error) {
	if err := e.choose(plan); err != nil {
		return nil, err
	}
	briefing := &document.Digest{
		Day:     e.today(),
		Since:   plan.period.firstDay,
		Items:   plan.total,
		Sources: countFeeds(plan.items),
		Stories: []document.ShownStory{},
		Methods: []string{},
		Failed:  []string{},
	}
	for _, problem := range problems {
		briefing.Failed = append(briefing.Failed, problem.Feed+" ("+prose.Truncate(problem.Error, maxFailureChars)+")")
	}
	pages, err := e.notedPages(plan)
	if err != nil {
		e.warn.Printf("the digest leaves out the vault's notes: %v", err)
	}
	briefing.SetPages(pages)

	// A model gets only these articles. Nothing from the vault reaches it.
	var articles []summary.Article
	for _, story := range plan.chosen {
		lead := story.Items[0]
		html, err := e.db.Texts.HTML(lead)
		if err != nil {
			return nil, err
		}
		articles = append(articles, summary.Article{
			Title: lead.Title, HTML: html, Published: lead.Published, Private: e.feeds.IsPrivate(lead),
		})
		briefing.Stories = append(briefing.Stories, e.shownStory(story))
	}
	if len(articles) > 0 {
		e.summarize(ctx, briefing, articles)
	}
	if !e.settings.Digest.Links {
		briefing.RemoveLinks()
	}
	return briefing, nil
}

func (e *editor) shownStory(story chosenStory) document.ShownStory {
	lead := story.Items[0]
	told := document.ShownStory{
		ID:         lead.ID,
		Title:      lead.Title,
		SourceLink: document.SourceLink{Feed: e.feeds.NameOf(lead), Link: lead.Link},
		AlsoIn:     e.otherOutlets(story.RankedStory),
		Outlets:    story.Outlets,
		Section:    story.section,
		Interest:   prose.Truncate(interestOf(story.RankedStory), maxTopicChars),
		Pages:      story.RecordedIn,
	}
	if !lead.Published.IsZero() {
		told.Published = lead.Published.Truncate(time.Second).In(e.zone)
	}
	if story.repeatOf != nil {
		told.RepeatOf = story.repeatOf.Feed
	}
	return told
}

// otherOutlets names each feed once. Where one feed gathers several sites, it names the further sites.
func (e *editor) otherOutlets(story *triage.RankedStory) []document.SourceLink {
	outlets := []document.SourceLink{}
	feeds := map[string]bool{}
	sites := map[string]bool{}
	for i, item := range story.Items {
		site := link.DomainOf(item.Link)
		switch {
		case i == 0:
		case !feeds[item.Outlet()]:
			outlets = append(outlets, document.SourceLink{Feed: e.feeds.NameOf(item), Link: item.Link})
		case !sites[site] && site != "":
			outlets = append(outlets, document.SourceLink{Feed: site, Link: item.Link})
		}
		feeds[item.Outlet()] = true
		sites[site] = true
	}
	return outlets
}

// summarize extracts everything. A model then rewrites the summary (batch mode) or the sentences (single mode).
func (e *editor) summarize(ctx context.Context, briefing *document.Digest, articles []summary.Article) {
	settings := e.settings.Digest
	for i, article := range articles {
		briefing.Stories[i].Sentence = summary.Lead(article.Title, article.HTML)
	}
	briefing.Summary = briefing.Overview(settings.MaxLength, settings.Lang)

	ctx, cancel := skill.NetworkTime(ctx)
	defer cancel()
	model := e.summarizer(modelTimeout)
	if settings.Mode == "batch" {
		// What the agent skipped comes last, and has no place in the summary.
		isSkipped := func(story document.ShownStory) bool { return story.Section == document.Skipped }
		if firstSkipped := slices.IndexFunc(briefing.Stories, isSkipped); firstSkipped >= 0 {
			articles = articles[:firstSkipped]
		}
		overview := model.Overview(ctx, articles, settings.MaxLength, settings.Lang)
		if overview.ByModel() {
			briefing.SetSummary(overview.Text)
		}
		briefing.Methods = []string{overview.Method}
		return
	}
	for i, sentence := range model.Each(ctx, articles, 1, settings.Lang) {
		if sentence.ByModel() {
			briefing.Stories[i].Sentence = sentence.Text
		}
		briefing.Methods = sets.AppendNew(briefing.Methods, sentence.Method)
	}
}
