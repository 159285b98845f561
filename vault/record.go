package vault

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sort"

	"github.com/rss-ingest/rss-ingest/vault/history"
)

// Record adds the entries to their pages and returns one result a page, in the
// order they are first named. It checks every entry before it writes, and
// returns all problems joined. Repeating a call changes nothing. A dry run
// returns diffs and creates nothing.
func (v Vault) Record(ctx context.Context, entries []Entry, dryRun bool) ([]Result, error) {
	run := v.Run
	if run.ID == "" {
		run = NewRun("record")
	}
	additions, problems := newAdditions(entries)
	report, err := v.update(ctx, run, dryRun, func(p *plan) error { return p.record(additions, problems) })
	for i, result := range report.Pages {
		if result.Action != Unchanged {
			report.Pages[i].Change = report.Change
		}
	}
	return report.Pages, err
}

// record is given the problems that each addition has in itself, to report them along with the rest.
func (p *plan) record(additions []addition, faults [][]error) error {
	var problems []error
	var pages []string
	byPage := map[string][]addition{}
	for i, a := range additions {
		page, err := p.ix.place(&a)
		for _, fault := range append(slices.Clone(faults[i]), err) {
			if fault != nil && len(additions) > 1 {
				fault = fmt.Errorf("entry %d: %w", i+1, fault)
			}
			problems = append(problems, fault)
		}
		if err != nil || len(faults[i]) > 0 {
			continue
		}
		if byPage[page] == nil {
			pages = append(pages, page)
		}
		byPage[page] = append(byPage[page], a)
	}
	for _, page := range pages {
		problems = append(problems, p.recordOn(page, byPage[page]))
	}
	return errors.Join(problems...)
}

func (p *plan) recordOn(page string, additions []addition) error {
	d, err := p.open(page)
	if err != nil {
		return err
	}
	stepsBefore := len(p.steps)
	past, err := d.loadPast(d.keysNeeded(additions))
	if err != nil {
		return err
	}
	if !d.exists() {
		d.newFrames = append(d.newFrames, history.Piece{Key: pageFrame})
		d.result.Twin = p.ix.twinOf(page, titlesOf(additions), p.newPages())
	}
	if err := d.addAll(additions, past); err != nil {
		return d.explain(err)
	}
	if d.action() == Unchanged {
		p.steps = p.steps[:stepsBefore] // relying on pieces is no change in itself
	}
	return nil
}

func titlesOf(additions []addition) []string {
	var titles []string
	for _, a := range additions {
		for _, s := range a.sources {
			titles = append(titles, s.title)
		}
	}
	return titles
}

// newPages returns the pages that the plan makes.
func (p *plan) newPages() []string {
	var pages []string
	for _, d := range p.drafts {
		if d.action() == Created {
			pages = append(pages, d.page)
		}
	}
	return pages
}

// keysNeeded returns the keys of the pieces that additions may replace or rely on, or nil for all.
func (d *draft) keysNeeded(additions []addition) []string {
	keys := append([]string{}, d.trueNameKeys()...)
	for _, a := range additions {
		if a.replaces != "" {
			return nil
		}
		keys = append(keys, textItem(aliasesKey, a.name).Key)
		if a.isEntry() {
			keys = append(keys, keyOf(entryPiece, d.noteID(a, 0)))
		} else if a.note != "" {
			keys = append(keys, proseKey(a.note))
		}
		if a.now != "" {
			keys = append(keys, nowPiece)
		}
		if a.summary != "" {
			keys = append(keys, summaryKey)
		}
		for _, tag := range a.tags {
			keys = append(keys, textItem(tagsKey, tag).Key)
		}
		for _, s := range a.sources {
			keys = append(keys, keyOf(sourcesKey, s.key()), keyOf(listedPiece, s.key()))
		}
	}
	return keys
}

// loadPast finds out which pieces of the page are ours, and returns the steps that say so.
func (d *draft) loadPast(keys []string) ([]history.Step, error) {
	p := d.plan
	ownSteps := len(p.steps)
	if err := d.recognize(); err != nil {
		return nil, err
	}
	past, err := p.log.StepsOn(d.page, keys, slices.Concat(p.moves, p.steps[ownSteps:]))
	if err != nil {
		return nil, err
	}
	p.state[d.page] = history.Replay(slices.Concat(past, p.steps[ownSteps:]), p.undone).Of(d.page)
	return past, nil
}

// recognize notices, by the id of an entry, that a person has renamed a page of ours to this one.
func (d *draft) recognize() error {
	p := d.plan
	id := latestNote(d.body()).ID
	if id == "" {
		return nil
	}
	steps, err := p.log.StepsOfEntry(keyOf(entryPiece, id))
	if err != nil || len(steps) == 0 {
		return err
	}
	last := steps[len(steps)-1]
	former := history.Follow(last.Page, stepsAfter(p.moves, last.Number), p.undone)
	if former != d.page && !p.ix.has(former) {
		p.addStep(history.Step{Action: history.Rename, Page: former, To: d.page})
	}
	return nil
}

// stepsAfter returns the steps that were made after the one with this number.
func stepsAfter(steps []history.Step, number int64) []history.Step {
	return steps[sort.Search(len(steps), func(i int) bool { return steps[i].Number > number }):]
}
