package ingest

import (
	"cmp"
	"context"
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/model/notetaker"
	"github.com/rss-ingest/rss-ingest/state"
	"github.com/rss-ingest/rss-ingest/vault"
)

// write has the model write the pages of some picks, several pages to a request, and records each reply as it comes.
func (e *editor) write(ctx context.Context, picked []*candidate) error {
	for done := 0; done < len(picked); {
		e.progress("writing notes", done, len(picked))
		// No article is fetched that the model would not get to read.
		if err := cmp.Or(e.model.Client.Stopped(), context.Cause(ctx)); err != nil {
			e.recorder.result.addSetback("writing notes", err)
			return nil
		}
		groups := nextRequest(e.byPage(picked[done:]), e.model.StoriesPerCall())
		pages, err := e.read(ctx, groups)
		if err != nil {
			return err
		}

		limit := e.model.Client.MaxRequestBytes()
		drafts, err := e.model.Write(ctx, pages)
		if drafts == nil && e.mayFitNow(err, limit) {
			continue
		}
		if err != nil {
			e.recorder.result.addSetback("writing notes", err)
		}
		if err := e.record(ctx, groups, drafts); err != nil {
			return err
		}
		done += len(slices.Concat(groups...))
	}
	return nil
}

// nextRequest returns the first pages' picks, up to a limit. A page is split only if it is over the limit by itself.
func nextRequest(groups [][]*candidate, limit int) [][]*candidate {
	if len(groups[0]) > limit {
		return [][]*candidate{groups[0][:limit]}
	}
	count := 0
	for i, picks := range groups {
		count += len(picks)
		if count > limit {
			return groups[:i]
		}
	}
	return groups
}

func (e *editor) read(ctx context.Context, groups [][]*candidate) ([]notetaker.Page, error) {
	if err := e.reader.fetchArticles(ctx, slices.Concat(groups...)); err != nil {
		return nil, err
	}
	var pages []notetaker.Page
	for _, picks := range groups {
		page, err := e.reader.page(e.recorder.pages.Catalog, e.recorder.pageFor(picks[0].page), picks)
		if err != nil {
			return nil, err
		}
		pages = append(pages, page)
	}
	return pages, nil
}

// record writes the drafts, one for each group of picks, and acknowledges the stories that they judge.
func (e *editor) record(ctx context.Context, groups [][]*candidate, drafts []notetaker.Draft) error {
	result := e.recorder.result
	var filings []filing
	var skipped []*state.Item
	for i, draft := range drafts {
		page := e.recorder.pageFor(groups[i][0].page)
		entries, err := e.entriesOf(draft, page)
		if err != nil {
			return err
		}
		filing := filing{entries: entries}
		for j, pick := range groups[i] {
			switch draft.Verdicts[j] {
			case notetaker.Noted:
				filing.items = append(filing.items, pick.items...)
			case notetaker.Skipped:
				skipped = append(skipped, pick.items...)
				result.SkippedAfterReading = append(result.SkippedAfterReading, pick.line.ID)
			}
		}
		filings = append(filings, filing)
		result.Headlines += draft.Headlines
		for _, remark := range draft.Remarks {
			result.Remarks = append(result.Remarks, page.Name+": "+remark)
		}
	}

	pagesBefore := len(result.Pages)
	if err := e.recorder.acknowledge(ctx, e.recorder.write(ctx, filings), skipped); err != nil {
		return err
	}
	isNew := func(page vault.Result) bool { return page.Action == vault.Created }
	if slices.ContainsFunc(result.Pages[pagesBefore:], isNew) {
		return e.recorder.readPages()
	}
	return nil
}

// entriesOf turns a draft's plain texts into entries.
func (e *editor) entriesOf(draft notetaker.Draft, page vault.PageInfo) ([]vault.Entry, error) {
	var entries []vault.Entry
	for _, note := range draft.Notes {
		entry, err := e.entryCiting(page, note.IDs)
		if err != nil {
			return nil, err
		}
		entry.Note = prose.EscapeUnlinked(note.Text)
		if !note.IsHeadline {
			entry.Note = linkPages(entry.Note, entry.Sources, e.recorder.pages.All, page.Name)
		}
		entry.Corrects, entry.Overtakes = note.Corrects, note.Overtakes
		entries = append(entries, entry)
	}
	if len(entries) == 0 {
		return nil, nil
	}

	footing, err := e.entryCiting(page, draft.NowIDs)
	last := &entries[len(entries)-1]
	last.Summary = draft.Summary
	last.Now = linkPages(prose.EscapeUnlinked(draft.Now), footing.Sources, e.recorder.pages.All, page.Name)
	last.NowSources = footing.Sources
	last.KeepNewerNow = true
	return entries, err
}

func (e *editor) entryCiting(page vault.PageInfo, ids []string) (vault.Entry, error) {
	var items []*state.Item
	for _, id := range ids {
		items = append(items, e.recorder.queue.News[id][0].Item)
	}
	return e.recorder.newEntry(page, items...)
}
