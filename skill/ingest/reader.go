package ingest

import (
	"context"
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/config"
	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/model/notetaker"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/vault"
)

// maxEarlierNotes is how many of a page's notes the model may be shown.
const maxEarlierNotes = 20

// reader gathers the texts that the model writes from.
type reader struct {
	db       *state.DB
	articles *skill.Articles
	sourceOf func(*state.Item) (vault.Source, error)
	deadline config.Seconds // for fetching articles
}

// fetchArticles gets the first report's article for each story that has nothing but teasers.
func (r reader) fetchArticles(ctx context.Context, picks []*candidate) error {
	var teasers []*state.Item
	for _, pick := range picks {
		bodies, err := r.db.Texts.Convert(pick.items, func(html string) string { return html })
		if err != nil {
			return err
		}
		isFull := func(html string) bool { return !skill.IsTeaser(html) }
		if !slices.ContainsFunc(bodies, isFull) && pick.items[0].Link != "" {
			teasers = append(teasers, pick.items[0])
		}
	}
	ctx, cancel := skill.WithDeadline(ctx, r.deadline)
	defer cancel()
	// An article that failed is not tried again, so that a rerun asks the question that the cache has.
	_, err := r.articles.Of(ctx, teasers, true)
	return err
}

// page returns a page as it stands, with the stories that were picked for it.
func (r reader) page(catalog *vault.Catalog, info vault.PageInfo, picks []*candidate) (notetaker.Page, error) {
	page := notetaker.Page{Name: info.Name, IsNew: info.Path == "", Summary: info.Summary}
	for _, pick := range picks {
		story, err := r.story(pick)
		if err != nil {
			return page, err
		}
		page.Stories = append(page.Stories, story)
	}
	if page.IsNew {
		return page, nil
	}

	standing, err := catalog.Notes(info)
	page.Now, page.NowDate = vault.PlainText(standing.Now), standing.NowDate
	page.Notes = notesToShow(standing.Notes, picks)
	return page, err
}

// notesToShow returns the standing notes that cite a changed item, as they may need correcting, and then the latest.
func notesToShow(notes []vault.Note, picks []*candidate) []notetaker.EarlierNote {
	changed := map[string]bool{}
	for _, pick := range picks {
		if pick.was != "" {
			changed[link.Canonical(pick.items[0].Link)] = true
		}
	}
	isChanged := func(citation vault.Citation) bool { return changed[link.Canonical(citation.URL)] }

	var affected, latest []notetaker.EarlierNote
	for _, note := range notes {
		isAffected := len(changed) > 0 && slices.ContainsFunc(note.Citations, isChanged)
		if note.Status != "" || (!isAffected && len(latest) == maxEarlierNotes) {
			continue
		}
		shown := notetaker.EarlierNote{ID: note.ID, Date: note.Date, Text: vault.PlainText(note.Text)}
		if isAffected {
			affected = append(affected, shown)
		} else {
			latest = append(latest, shown)
		}
	}
	return append(affected, latest...)
}

func (r reader) story(pick *candidate) (notetaker.PickedStory, error) {
	story := notetaker.PickedStory{Was: pick.was}
	for _, item := range pick.items {
		source, err := r.sourceOf(item)
		if err != nil {
			return story, err
		}
		body, err := r.fullestText(item)
		if err != nil {
			return story, err
		}
		story.Reports = append(story.Reports, notetaker.Report{
			ID:        item.ID,
			Date:      source.Date,
			Evidence:  source.Evidence(),
			Outlet:    source.Outlet,
			Title:     item.Title,
			Body:      body,
			Disagrees: slices.Contains(pick.dissenting, item),
			Required:  slices.Contains(pick.required, item),
		})
	}
	return story, nil
}

// fullestText returns the longer of an item's own text and its stored article.
func (r reader) fullestText(item *state.Item) (string, error) {
	html, err := r.db.Texts.HTML(item)
	if err != nil {
		return "", err
	}
	article, err := r.db.Texts.Article(item)
	own, whole := prose.Text(html), prose.Text(article)
	if len(whole) > len(own) {
		return whole, err
	}
	return own, err
}
