package digest

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/model/summary"
	document "github.com/rss-ingest/rss-ingest/internal/output/digest"
	"github.com/rss-ingest/rss-ingest/internal/source/web"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/skill/triage"
)

const (
	digestModelTimeout = time.Minute
	maxFailureChars    = 80
	maxTopicChars      = 60
	maxChangeChars     = 240
)

// compose reads the chosen stories and has them summarised.
func (e *Editor) compose(ctx context.Context, plan *digestPlan, problems []skill.Problem) (*document.Digest, error) {
	briefing := &document.Digest{
		Day:     e.today(),
		Items:   plan.total,
		Sources: plan.sources,
		Stories: []document.Story{},
		Methods: []string{},
		Failed:  []string{},
	}
	for _, problem := range problems {
		briefing.Failed = append(briefing.Failed, problem.Feed+" ("+prose.Truncate(problem.Error, maxFailureChars)+")")
	}
	var articles []summary.Article
	for _, story := range plan.chosen {
		lead := story.Items[0]
		html, err := e.db.HTML(lead)
		if err != nil {
			return nil, err
		}
		articles = append(articles, summary.Article{Title: lead.Title, HTML: html, Private: e.feeds.IsPrivate(lead)})
		briefing.Stories = append(briefing.Stories, e.digestStory(story))
	}
	if len(articles) > 0 {
		e.summarizeDigest(ctx, briefing, articles)
	}
	// The model has had only the articles. Nothing from the vault reaches it.
	briefing.Changes = e.vaultChanges(plan)
	if !e.settings.Digest.Links {
		briefing.RemoveLinks()
	}
	return briefing, nil
}

func (e *Editor) digestStory(story chosenStory) document.Story {
	lead := story.Items[0]
	told := document.Story{
		ID:       lead.ID,
		Title:    lead.Title,
		Source:   document.Source{Feed: e.feeds.NameOf(lead), Link: lead.Link},
		AlsoIn:   e.otherOutlets(story.Story),
		Outlets:  story.Outlets,
		Section:  story.section,
		Interest: prose.Truncate(interestOf(story.Story), maxTopicChars),
		Pages:    story.RecordedIn,
	}
	if !lead.Published.IsZero() {
		told.Published = lead.Published.Truncate(time.Second).In(e.settings.Location())
	}
	if story.repeatOf != nil {
		told.RepeatOf = story.repeatOf.Feed
	}
	return told
}

// otherOutlets names each feed once. Where one feed gathers several sites, it names the further sites.
func (e *Editor) otherOutlets(story *triage.Story) []document.Source {
	outlets := []document.Source{}
	feeds := map[string]bool{}
	sites := map[string]bool{}
	for i, item := range story.Items {
		site := web.Domain(item.Link)
		switch {
		case i == 0:
		case !feeds[item.Feed]:
			outlets = append(outlets, document.Source{Feed: e.feeds.NameOf(item), Link: item.Link})
		case !sites[site] && site != "":
			outlets = append(outlets, document.Source{Feed: site, Link: item.Link})
		}
		feeds[item.Feed] = true
		sites[site] = true
	}
	return outlets
}

// summarizeDigest extracts everything. A model then rewrites the summary (batch mode) or the sentences (single mode).
func (e *Editor) summarizeDigest(ctx context.Context, briefing *document.Digest, articles []summary.Article) {
	settings := e.settings.Digest
	for i, article := range articles {
		briefing.Stories[i].Sentence = summary.Lead(article.Title, article.HTML)
	}
	briefing.Summary = document.Overview(briefing.Stories, settings.MaxLength, settings.Lang)

	ctx, cancel := skill.NetworkTime(ctx)
	defer cancel()
	model := e.summarizer(digestModelTimeout)
	if settings.Mode == "batch" {
		overview := model.Overview(ctx, articles, settings.MaxLength, settings.Lang)
		briefing.Summary = cmp.Or(overview.Text, briefing.Summary)
		briefing.Methods = []string{overview.Method}
		return
	}
	for i, sentence := range model.Each(ctx, articles, 1, settings.Lang) {
		if sentence.ByModel() {
			briefing.Stories[i].Sentence = sentence.Text
		}
		if !slices.Contains(briefing.Methods, sentence.Method) {
			briefing.Methods = append(briefing.Methods, sentence.Method)
		}
	}
}

// vaultChanges lists the pages that gained something. A narrowed digest has only those that cite its stories.
func (e *Editor) vaultChanges(plan *digestPlan) []document.Change {
	pages, err := e.vault.ChangedSince(plan.changesSince)
	if err != nil {
		e.warn.Printf("the digest leaves out the vault's changes: %v", err)
	}
	var changes []document.Change
	for _, page := range pages {
		cites := func(story chosenStory) bool { return slices.Contains(story.RecordedIn, page.Page) }
		if plan.isNarrowed && !slices.ContainsFunc(plan.chosen, cites) {
			continue
		}
		latest := page.Now
		if latest == "" && len(page.Notes) > 0 {
			latest = page.Notes[0].Text
		}
		changes = append(changes, document.Change{
			Page:    page.Page,
			Created: page.Created,
			Notes:   len(page.Notes),
			Latest:  summary.CutAtSentence(latest, maxChangeChars),
		})
	}
	return changes
}
