package vault

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/rss-ingest/rss-ingest/vault/history"
)

// Undo reverses a change or, with no id, the latest one that is not undone yet. It takes
// out what the change wrote and brings back what it replaced. Later edits stay.
func (v Vault) Undo(ctx context.Context, id string, dryRun bool) (Report, error) {
	id = BareID(id)
	report, err := v.update(ctx, Run{}, dryRun, func(p *plan) error { return p.undo(id) })
	return withoutUntouched(report), err
}

// withoutUntouched drops the pages that were only looked at.
func withoutUntouched(report Report) Report {
	isUntouched := func(r Result) bool { return r.Action == Unchanged && r.Remark == "" }
	report.Pages = slices.DeleteFunc(report.Pages, isUntouched)
	return report
}

func (p *plan) undo(id string) error {
	change, err := p.findChange(id)
	if err != nil {
		return err
	}
	if err := p.loadAll(); err != nil {
		return err
	}
	p.undoes = change.ID
	steps := slices.DeleteFunc(slices.Clone(p.past), func(step history.Step) bool { return step.Change != change.ID })
	isHere := func(step history.Step) bool { return p.ix.has(p.follow(step)) }
	if p.log.IsShared && change.Vault != p.ix.dir && !slices.ContainsFunc(steps, isHere) {
		return fmt.Errorf("change %s was made in the vault %s; name that one with --vault", change.ID, change.Vault)
	}

	var finish func()
	for _, step := range steps {
		switch step.Action {
		case history.Merge:
			p.reclaimSources(step)
			err = p.reopenMerged(step)
		case history.Rename:
			finish, err = p.renameBack(step)
		}
		if err != nil {
			return fmt.Errorf("cannot undo %s: %w", change.ID, err)
		}
		if step.Displaced != "" {
			p.addStep(history.Step{Action: history.Rename, Page: step.Displaced, To: step.To})
		}
	}
	had := p.state
	p.undone[change.ID] = true
	if err := p.syncAll(had); err != nil {
		return err
	}
	if finish != nil {
		finish()
	}
	p.remarkOnNamesakes()
	return nil
}

// reclaimSources takes back the sources that we wrote on the page that took a merge, and that the log no longer
// counts. They outlived their own notes for the sake of entries that the merge brought, and go when those do.
func (p *plan) reclaimSources(merge history.Step) {
	page := p.follow(history.Step{Number: merge.Number, Page: merge.To})
	if !p.ix.has(page) {
		return
	}
	pieces := p.state.Of(page)
	for _, step := range p.past {
		_, isCounted := pieces[step.Key]
		if step.Fresh && !step.Carried && isSource(step.Key) && !isCounted && p.follow(step) == page {
			pieces[step.Key] = history.Piece{Key: step.Key, Text: step.Text, Spacing: step.Spacing, First: step.Number}
		}
	}
}

// remarkOnNamesakes tells of a page that comes back under a name which another has as well.
func (p *plan) remarkOnNamesakes() {
	for _, d := range p.drafts {
		for _, other := range p.ix.byName(stem(d.page)) {
			isLeaving := slices.ContainsFunc(p.drafts, func(d *draft) bool { return d.page == other && d.deleted })
			if d.action() == Created && other != d.page && !isLeaving {
				d.remark(other + " has this name too; merge the two by their paths, or rename one")
			}
		}
	}
}

func (p *plan) findChange(id string) (history.Change, error) {
	changes, err := p.log.Changes(time.Time{})
	if err != nil {
		return history.Change{}, err
	}
	for _, change := range changes {
		switch {
		case change.ID == id && change.Undone:
			return change, fmt.Errorf("change %s is undone already", id)
		case change.ID == id || id == "" && !change.Undone:
			return change, nil
		}
	}
	if id == "" {
		return history.Change{}, errors.New("there is no change to undo")
	}
	return history.Change{}, fmt.Errorf("no change has the id %q; vault log lists them", id)
}

// loadAll reads the whole log, and looks for the pages in it that a person has renamed.
func (p *plan) loadAll() (err error) {
	if p.ix.dir == "" {
		return p.vault.notFound()
	}
	p.past, err = p.log.All()
	if err != nil {
		return err
	}
	p.state = p.replay()
	formerPage := map[string]string{} // by the id of an entry
	for page, pieces := range p.state {
		for key := range pieces {
			if kindOf(key) == entryPiece && !p.ix.has(page) {
				formerPage[nameOf(key)] = page
			}
		}
	}
	if len(formerPage) == 0 {
		return nil
	}
	renames := eachPage(p.ix, func(page string, content parts) []history.Step {
		for at := range occurrences(content.text, " ^") {
			if former := formerPage[entryID(lineFrom(content.text, at))]; former != "" {
				return []history.Step{{Action: history.Rename, Page: former, To: page}}
			}
		}
		return nil
	})
	for _, rename := range renames {
		p.addStep(rename)
	}
	return nil
}

// replay returns the pieces that are ours by the whole log and the plan's steps.
func (p *plan) replay() history.State {
	return history.Replay(slices.Concat(p.past, p.steps), p.undone)
}

// follow returns where the page of a step is now.
func (p *plan) follow(step history.Step) string {
	return history.Follow(step.Page, slices.Concat(stepsAfter(p.moves, step.Number), p.steps), p.undone)
}

// syncAll edits every page whose pieces are no longer those that it had.
func (p *plan) syncAll(had history.State) error {
	p.state = p.replay()
	pages := slices.Concat(slices.Collect(maps.Keys(had)), slices.Collect(maps.Keys(p.state)))
	slices.Sort(pages)
	sameText := func(a, b history.Piece) bool { return a.Text == b.Text }
	var problems []error
	for _, page := range slices.Compact(pages) {
		if maps.EqualFunc(had.Of(page), p.state.Of(page), sameText) {
			continue
		}
		if history.IsAside(page) {
			problems = append(problems, p.checkDisplaced(page, had[page]))
			continue
		}
		if !p.ix.isWritable(page) {
			const remark = "the page is the owner's now, and keeps what it has"
			p.passed = append(p.passed, Result{Page: p.ix.name(page), Path: page, Action: Unchanged, Remark: remark})
			continue
		}
		d, err := p.open(page)
		if err != nil {
			problems = append(problems, err)
			continue
		}
		d.sync(had[page], p.state[page])
	}

	p.cited = citedItems(p.state)
	for item := range citedItems(had) {
		if p.cited[item] {
			delete(p.cited, item)
		} else {
			p.cited[item] = false
		}
	}
	return errors.Join(problems...)
}

// checkDisplaced refuses to bring back a page whose name another page has been given since.
func (p *plan) checkDisplaced(aside string, had history.Pieces) error {
	isContent := func(piece history.Piece) bool { return !history.IsFrame(piece.Key) }
	if slices.ContainsFunc(had.InOrder(), isContent) {
		return nil // a person deleted that page
	}
	for _, move := range p.moves {
		if move.Displaced == aside {
			return fmt.Errorf("another page has been renamed to %s since; undo %s first", stem(move.To), move.Change)
		}
	}
	return nil
}

// citedItems returns the ids of the items that an entry or a source rests on.
func citedItems(state history.State) map[string]bool {
	cited := map[string]bool{}
	for _, pieces := range state {
		for key, piece := range pieces {
			if kind := kindOf(key); kind == entryPiece || kind == listedPiece {
				for _, cite := range piece.Cites {
					cited[cite.Item] = true
				}
			}
		}
	}
	return cited
}
