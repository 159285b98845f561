package ingest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/internal/judge/verify"
	"github.com/rss-ingest/rss-ingest/internal/model/notetaker"
	"github.com/rss-ingest/rss-ingest/skill"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/state/lists"
	"github.com/rss-ingest/rss-ingest/vault"
)

// maxNewPages is how many pages a model may start in one run, besides those of the owner's interests.
const maxNewPages = 5

var errPartlyUnusable = errors.New("part of the model's reply names no story that it was shown, or no page")

// recordPicks has the model write the notes that some picks lack, and records them all.
func (in *ingestion) recordPicks(ctx context.Context, picks []*state.Pick) error {
	unwritten := slices.DeleteFunc(slices.Clone(picks), hasNote)
	if err := in.recordNotes(ctx, picks); err != nil || in.model == nil {
		return err
	}
	unwritten = slices.DeleteFunc(unwritten, func(pick *state.Pick) bool { return !in.admit(ctx, pick) })
	done := 0
	for group := range slices.Chunk(unwritten, notetaker.StoriesPerCall) {
		in.Core.ShowProgress("writing notes", done, len(unwritten))
		done += len(group)
		if err := in.writeNotes(ctx, group); err != nil {
			return err
		}
		if err := in.recordNotes(ctx, group); err != nil {
			return err
		}
	}
	in.Core.ShowProgress("", 0, 0)
	return nil
}

func hasNote(pick *state.Pick) bool { return pick.Note != nil }

// admit reports whether a pick's page exists or may be started now.
func (in *ingestion) admit(ctx context.Context, pick *state.Pick) bool {
	if in.isAdmitted(pick.Page) {
		return true
	}
	isInterests := slices.ContainsFunc(in.triaged.Interests, func(interest lists.Interest) bool {
		return interest.Page != "" && in.pageKey(interest.Page) == in.pageKey(pick.Page)
	})
	if !isInterests && len(in.newPages) >= maxNewPages {
		in.Deferred++
		return false
	}

	// The vault may refuse the name, as when several of the owner's pages have it. Its companion's may still do.
	err := in.tryPage(ctx, pick)
	if err != nil {
		pick.Page += companionSuffix
		if in.isAdmitted(pick.Page) {
			return true
		}
		if in.tryPage(ctx, pick) != nil {
			// The story is picked afresh next time, and no note has been paid for.
			in.failures = append(in.failures, fmt.Errorf("the model chose a page that cannot be written: %w", err))
			in.forget(pick)
			return false
		}
	}
	if !isInterests {
		in.newPages = append(in.newPages, in.pageKey(pick.Page))
	}
	return true
}

// isAdmitted reports whether a topic's page exists, or this run has decided to start it.
func (in *ingestion) isAdmitted(topic string) bool {
	return in.pageFor(topic).Path != "" || slices.Contains(in.newPages, in.pageKey(topic))
}

// pageKey is equal for the topics that share a page.
func (in *ingestion) pageKey(topic string) string { return text.Fold(in.pageFor(topic).Name) }

// tryPage returns the reason why the vault would not start a pick's page.
func (in *ingestion) tryPage(ctx context.Context, pick *state.Pick) error {
	trial := skill.Recording{Page: in.pageFor(pick.Page).Name, IDs: pick.IDs[:1]}
	_, err := in.Core.Record(context.WithoutCancel(ctx), skill.RecordRequest{Recordings: []skill.Recording{trial}, DryRun: true})
	return err
}

func (in *ingestion) forget(pick *state.Pick) {
	in.picks = slices.DeleteFunc(in.picks, func(other *state.Pick) bool { return other == pick })
}

// writeNotes gives each pick the model's note, and acknowledges those of which the model has nothing to note.
func (in *ingestion) writeNotes(ctx context.Context, picks []*state.Pick) error {
	// No article is asked for that the model would not get to read.
	if err := cmp.Or(in.model.Stopped(), context.Cause(ctx)); err != nil {
		in.failures = append(in.failures, fmt.Errorf("writing notes: %w", err))
		return in.save(ctx, nil)
	}
	stories, err := in.storiesOf(ctx, picks)
	if err != nil {
		return err
	}
	notes, err := notetaker.Write(ctx, in.model, stories)
	if err == nil && slices.ContainsFunc(notes, func(note notetaker.Note) bool { return note.Verdict == notetaker.Unjudged }) {
		err = errPartlyUnusable
	}
	if err != nil {
		in.failures = append(in.failures, fmt.Errorf("writing notes: %w", err))
	}

	var passed []int64
	for i, note := range notes {
		pick, lead := picks[i], stories[i].Reports[0]
		switch note.Verdict {
		case notetaker.Passed:
			passed = append(passed, pick.Positions...)
			in.Skipped += len(pick.IDs)
			in.forget(pick)
		case notetaker.Noted:
			pick.Note = &state.Note{
				IDs: note.IDs, Text: prose.Escape(note.Text), Now: prose.Escape(note.Now), Summary: note.Summary,
			}
		case notetaker.Unverified:
			pick.Note = &state.Note{IDs: []string{lead.ID}, Text: headlineOf(lead.Title, lead.Body)}
			in.Headlines++
		}
	}
	return in.save(ctx, passed)
}

// storiesOf reads what the model is to be shown of each pick. It fetches the article where a feed has only a teaser.
func (in *ingestion) storiesOf(ctx context.Context, picks []*state.Pick) ([]notetaker.Story, error) {
	shown := make([][]*state.Item, len(picks))
	var teasers []*state.Item
	for i, pick := range picks {
		var err error
		shown[i], err = in.FindItems(pick.IDs[:min(len(pick.IDs), notetaker.ReportsPerStory)])
		if err != nil {
			return nil, err
		}
		html, err := in.DB.HTML(shown[i][0])
		if err != nil {
			return nil, err
		}
		if skill.IsTeaser(html) && shown[i][0].Link != "" {
			teasers = append(teasers, shown[i][0])
		}
	}
	reading, cancel := skill.WithDeadline(ctx, in.Settings.Deadline)
	defer cancel()
	// An article that failed is not tried again, so that a rerun asks the model the same question.
	if _, err := in.Articles.Of(reading, teasers, true); err != nil {
		return nil, err
	}

	stories := make([]notetaker.Story, len(picks))
	for i, pick := range picks {
		var err error
		stories[i], err = in.storyOf(pick, shown[i])
		if err != nil {
			return nil, err
		}
	}
	return stories, nil
}

func (in *ingestion) storyOf(pick *state.Pick, items []*state.Item) (notetaker.Story, error) {
	page := in.pageFor(pick.Page)
	story := notetaker.Story{Page: page.Name, Was: pick.Was}
	if page.Path != "" {
		brief, err := in.Vault.Brief(page.Path)
		if err != nil {
			return story, err
		}
		story.Brief = cmp.Or(brief.Markdown(), "(empty)")
	}
	for _, item := range items {
		source, err := in.SourceOf(item)
		if err != nil {
			return story, err
		}
		body, err := in.fullestText(item)
		if err != nil {
			return story, err
		}
		story.Reports = append(story.Reports, notetaker.Report{
			Source: verify.Source{ID: item.ID, Text: source.Text, Date: source.Date, Credits: source.Credits},
			Outlet: in.Feeds.NameOf(item),
			Title:  item.Title,
			Body:   body,
		})
	}
	return story, nil
}

// fullestText returns the longer of an item's own text and its stored article.
func (in *ingestion) fullestText(item *state.Item) (string, error) {
	html, err := in.DB.HTML(item)
	if err != nil {
		return "", err
	}
	article, err := in.DB.Article(item)
	own, whole := prose.Text(html), prose.Text(article)
	if len(whole) > len(own) {
		return whole, err
	}
	return own, err
}

// recordNotes writes the notes that these picks have, and acknowledges their items. If a run
// is killed between the two, the next one records the same notes again, which changes nothing.
func (in *ingestion) recordNotes(ctx context.Context, picks []*state.Pick) error {
	picks = slices.DeleteFunc(slices.Clone(picks), func(pick *state.Pick) bool { return !hasNote(pick) })
	failed := in.putOnPages(ctx, picks)
	picks = slices.DeleteFunc(picks, func(pick *state.Pick) bool { return slices.Contains(failed, pick) })
	return in.acknowledge(ctx, picks)
}

// putOnPages writes the notes of picks, and returns those that the vault refused.
func (in *ingestion) putOnPages(ctx context.Context, picks []*state.Pick) (failed []*state.Pick) {
	if len(picks) == 0 {
		return nil
	}
	request := skill.RecordRequest{DryRun: in.DryRun, Run: in.run}
	for _, pick := range picks {
		page, note := in.pageFor(pick.Page), pick.Note
		request.Recordings = append(request.Recordings, skill.Recording{
			Page: cmp.Or(page.Path, page.Name), IDs: note.IDs, Note: note.Text, Now: note.Now, Summary: note.Summary,
		})
	}
	recorded, err := in.Core.Record(context.WithoutCancel(ctx), request)
	if err != nil && len(picks) == 1 {
		in.failures = append(in.failures, err)
		return slices.Clone(picks)
	}
	if err != nil {
		// One page that cannot be written must not hold up the others.
		half := len(picks) / 2
		failed = in.putOnPages(ctx, picks[:half])
		return append(failed, in.putOnPages(ctx, picks[half:])...)
	}

	for _, result := range recorded.Pages {
		in.addResult(result)
	}
	if slices.ContainsFunc(recorded.Pages, func(result vault.Result) bool { return result.Action == vault.Created }) {
		in.pages = skill.ReadPages(in.Vault)
	}
	return nil
}

// acknowledge takes the items of recorded picks out of the queue.
func (in *ingestion) acknowledge(ctx context.Context, picks []*state.Pick) error {
	if len(picks) == 0 {
		return nil
	}
	var done []int64
	for _, pick := range picks {
		done = append(done, pick.Positions...)
		in.Recorded += len(pick.IDs)
		in.forget(pick)
	}
	return in.save(ctx, done)
}

// addResult keeps one result for each page, however often the run wrote to it.
func (in *ingestion) addResult(result vault.Result) {
	if result.Action == vault.Unchanged {
		return
	}
	in.Change = cmp.Or(in.Change, result.Change)
	at := slices.IndexFunc(in.Pages, func(other vault.Result) bool { return other.Path == result.Path })
	if at < 0 {
		in.Pages = append(in.Pages, result)
		return
	}
	page := &in.Pages[at]
	page.Added += result.Added
	page.Notes = append(page.Notes, result.Notes...)
	page.Unverified = append(page.Unverified, result.Unverified...)
	page.Remark = cmp.Or(page.Remark, result.Remark)
	page.Diff += result.Diff
}
