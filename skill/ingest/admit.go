package ingest

import (
	"context"
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
	"github.com/rss-ingest/rss-ingest/state/lists"
	"github.com/rss-ingest/rss-ingest/vault"
)

// maxNewPages is how many pages a model may start in one run, besides those of the owner's interests.
const maxNewPages = 5

// admit returns the picks whose pages may be written in this run, so that no note is paid for in vain.
// They are in the order of writing: page by page, and on each page the oldest first.
func (e *editor) admit(ctx context.Context, picked []*candidate) ([]*candidate, error) {
	picked, err := e.withWritablePages(ctx, picked)
	if err != nil {
		return nil, err
	}
	var admitted []*candidate
	started := 0
	for _, picks := range e.byPage(picked) {
		topic := picks[0].page
		if e.recorder.pageFor(topic).Path == "" && !e.isOwnersChoice(topic) {
			started++
			if started > maxNewPages {
				e.recorder.result.Deferred += len(picks)
				continue
			}
		}
		slices.SortStableFunc(picks, func(a, b *candidate) int { return a.items[0].When().Compare(b.items[0].When()) })
		admitted = append(admitted, picks...)
	}
	return admitted, nil
}

// withWritablePages leaves out the picks whose pages the vault would refuse.
func (e *editor) withWritablePages(ctx context.Context, picked []*candidate) ([]*candidate, error) {
	groups := e.byPage(picked)
	var trials []vault.Entry
	for _, picks := range groups {
		trial, err := e.recorder.newEntry(e.recorder.pageFor(picks[0].page), picks[0].items[0])
		if err != nil {
			return nil, err
		}
		trials = append(trials, trial)
	}
	if len(trials) == 0 || e.recorder.try(ctx, trials...) == nil {
		return picked, nil
	}

	var writable []*candidate
	for i, picks := range groups {
		topic, trial := picks[0].page, trials[i]
		err := e.recorder.try(ctx, trial)
		if err != nil && e.recorder.pageFor(topic).Path == "" {
			// The vault may refuse a name, as when several of the owner's pages have it. Its companion's may still do.
			topic += vault.CompanionSuffix
			trial.Page = e.recorder.pageFor(topic).Name
			err = e.recorder.try(ctx, trial)
		}
		if err != nil {
			e.recorder.result.addSetback("the model chose a page that cannot be written", err)
			continue
		}
		for _, pick := range picks {
			pick.page = topic
		}
		writable = append(writable, picks...)
	}
	return writable, nil
}

// byPage groups picks, in the order in which their pages first occur.
func (e *editor) byPage(picked []*candidate) [][]*candidate {
	var groups [][]*candidate
	places := map[string]int{}
	for _, pick := range picked {
		key := e.pageKey(pick.page)
		place, isKnown := places[key]
		if !isKnown {
			place = len(groups)
			places[key] = place
			groups = append(groups, nil)
		}
		groups[place] = append(groups[place], pick)
	}
	return groups
}

// pageKey is equal for the topics that share a page.
func (e *editor) pageKey(topic string) string { return text.Fold(e.recorder.pageFor(topic).Name) }

// isOwnersChoice reports whether a page is one that would be started with no model too.
func (e *editor) isOwnersChoice(topic string) bool {
	key := e.pageKey(topic)
	isInterests := func(interest lists.Interest) bool { return hasPage(interest) && e.pageKey(interest.Page) == key }
	return key == e.pageKey(savedPage) || slices.ContainsFunc(e.interests, isInterests)
}
