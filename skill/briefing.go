package skill

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/model/summary"
	"github.com/rss-ingest/rss-ingest/internal/output/digest"
	"github.com/rss-ingest/rss-ingest/internal/source/web"
)

const (
	digestModelTimeout = time.Minute
	maxFailureChars    = 80
	maxTopicChars      = 60
	maxChangeChars     = 240
)

// compose reads the chosen stories and has them summarised.
func (w *workspace) compose(ctx context.Context, plan *digestPlan, problems []Problem) (*digest.Digest, error) {
	briefing := &digest.Digest{
		Day:     w.today(),
		Items:   plan.total,
		Sources: plan.sources,
		Stories: []digest.Story{},
		Methods: []string{},
		Failed:  []string{},
	}
	for _, problem := range problems {
		briefing.Failed = append(briefing.Failed, problem.Feed+" ("+prose.Truncate(problem.Error, maxFailureChars)+")")
	}
	var articles []summary.Article
	for _, story := range plan.chosen {
		lead := story.Items[0]
		html, err := w.db.HTML(lead)
		if err != nil {
			return nil, err
		}
		articles = append(articles, summary.Article{Title: lead.Title, HTML: html, Private: w.isPrivate(lead)})
		briefing.Stories = append(briefing.Stories, w.digestStory(story))
	}
	if len(articles) > 0 {
		w.summarizeDigest(ctx, briefing, articles)
	}
	// The model has had only the articles. Nothing from the vault reaches it.
	briefing.Changes = w.vaultChanges(plan)
	if !w.Settings.Digest.Links {
		briefing.RemoveLinks()
	}
	return briefing, nil
}

func (w *workspace) digestStory(story chosenStory) digest.Story {
	lead := story.Items[0]
	told := digest.Story{
		ID:       lead.ID,
		Title:    lead.Title,
		Source:   digest.Source{Feed: w.feedNameOf(lead), Link: lead.Link},
		AlsoIn:   w.otherOutlets(story.Story),
		Outlets:  story.Outlets,
		Section:  story.section,
		Interest: prose.Truncate(interestOf(story.Story), maxTopicChars),
		Pages:    story.RecordedIn,
	}
	if !lead.Published.IsZero() {
		told.Published = lead.Published.Truncate(time.Second).In(w.Settings.Location())
	}
	if story.repeatOf != nil {
		told.RepeatOf = story.repeatOf.Feed
	}
	return told
}

// otherOutlets names each feed once. Where one feed gathers several sites, it names the further sites.
func (w *workspace) otherOutlets(story *Story) []digest.Source {
	outlets := []digest.Source{}
	feeds := map[string]bool{}
	sites := map[string]bool{}
	for i, item := range story.Items {
		site := web.Domain(item.Link)
		switch {
		case i == 0:
		case !feeds[item.Feed]:
			outlets = append(outlets, digest.Source{Feed: w.feedNameOf(item), Link: item.Link})
		case !sites[site] && site != "":
			outlets = append(outlets, digest.Source{Feed: site, Link: item.Link})
		}
		feeds[item.Feed] = true
		sites[site] = true
	}
	return outlets
}

// summarizeDigest extracts everything. A model then rewrites the summary (batch mode) or the sentences (single mode).
func (s *Skill) summarizeDigest(ctx context.Context, briefing *digest.Digest, articles []summary.Article) {
	settings := s.Settings.Digest
	for i, article := range articles {
		briefing.Stories[i].Sentence = summary.Lead(article.Title, article.HTML)
	}
	briefing.Summary = digest.Overview(briefing.Stories, settings.MaxLength, settings.Lang)

	ctx, cancel := networkTime(ctx)
	defer cancel()
	model := s.summarizer(digestModelTimeout)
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
func (s *Skill) vaultChanges(plan *digestPlan) []digest.Change {
	pages, err := s.vault().ChangedSince(plan.changesSince)
	if err != nil {
		s.warnf("the digest leaves out the vault's changes: %v", err)
	}
	var changes []digest.Change
	for _, page := range pages {
		cites := func(story chosenStory) bool { return slices.Contains(story.RecordedIn, page.Page) }
		if plan.isNarrowed && !slices.ContainsFunc(plan.chosen, cites) {
			continue
		}
		latest := page.Now
		if latest == "" && len(page.Notes) > 0 {
			latest = page.Notes[0].Text
		}
		changes = append(changes, digest.Change{
			Page:    page.Page,
			Created: page.Created,
			Notes:   len(page.Notes),
			Latest:  summary.CutAtSentence(latest, maxChangeChars),
		})
	}
	return changes
}
