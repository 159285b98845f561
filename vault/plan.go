package vault

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/rss-ingest/rss-ingest/vault/history"
)

// plan is all that one call does to the pages and the log, worked out in memory.
type plan struct {
	vault Vault
	ix    *index
	log   *history.Log

	// These say how things stood when the plan was begun.
	latest    history.Write
	wasBusy   bool // the latest write was not finished
	moves     []history.Step
	undone    map[string]bool
	firstStep int64

	change history.Change // without an id, its steps can never be undone
	undoes string
	past   []history.Step // the whole log, for the calls that need it
	steps  []history.Step
	state  history.State // as much of the log as the call needs, with its own steps applied
	drafts []*draft
	passed []Result // pages that were left alone, each with the reason
	cited  map[string]bool
}

// update runs an operation, which fills in a plan, and carries the plan out.
//
// Reading a large vault takes a while, so the first plan is made without the lock.
// If the vault or the log has changed by the time the lock is ours, it is made again.
func (v Vault) update(ctx context.Context, run Run, dryRun bool, operation func(*plan) error) (Report, error) {
	p, err := v.newPlan(run, nil, operation)
	if dryRun && err == nil {
		return p.report(true), nil
	}
	if p == nil || dryRun || p.ix.dir == "" && err != nil {
		return Report{}, err
	}
	if p.ix.dir == "" && len(p.drafts) == 0 {
		return p.report(false), nil
	}
	if err := os.MkdirAll(v.Dir, 0o777); err != nil {
		return Report{}, fmt.Errorf("cannot create the vault %s: %w; name another folder with --vault",
			v.Dir, cause(err))
	}
	unlock, lockErr := lock(ctx, v.Dir)
	if lockErr != nil {
		return Report{}, cmp.Or(err, lockErr)
	}
	defer unlock()

	if err != nil || p.wasBusy || p.ix.dir == "" || v.StateDir == "" {
		err = errOutdated
	} else {
		err = p.commit(ctx)
	}
	for tries := 0; errors.Is(err, errOutdated) && tries < maxReplans; tries++ {
		if err := v.finishLatestWrite(); err != nil {
			return Report{}, err
		}
		p, err = v.newPlan(run, p, operation)
		if err == nil {
			err = p.commit(ctx)
		}
	}
	if err != nil {
		return Report{}, err
	}
	return p.report(false), nil
}

// newPlan returns a plan even with the error of an operation, but not when the vault or the log cannot be read.
func (v Vault) newPlan(run Run, earlier *plan, operation func(*plan) error) (*plan, error) {
	return withLog(v, func(log *history.Log) (*plan, error) { return v.planWith(log, run, earlier, operation) })
}

func (v Vault) planWith(log *history.Log, run Run, earlier *plan, operation func(*plan) error) (*plan, error) {
	p := &plan{vault: v, log: log, state: history.State{}}
	err := p.readLog()
	if err != nil {
		return nil, err
	}
	p.ix, err = v.list()
	if err != nil {
		return nil, err
	}
	// Without a rename or merge in between, the other pages' names and aliases are as they were a moment ago.
	if earlier != nil && len(earlier.moves) == len(p.moves) && !earlier.wasBusy {
		p.ix.trusted = earlier.ix.described
	}
	p.change = history.Change{ID: run.ID, Command: run.Command, Time: v.now(), Vault: p.ix.dir}
	if p.undone[run.ID] {
		p.change.ID = newChangeID() // the run goes on after somebody took its first part back
	}
	if err := operation(p); err != nil {
		return p, err
	}
	return p, p.checkDrafts()
}

func (p *plan) readLog() error {
	var errs [4]error
	p.latest, errs[0] = p.log.Pending()
	p.wasBusy = len(unfinished(p.vault.Dir, p.latest)) > 0
	p.moves, errs[1] = p.log.Moves()
	p.undone, errs[2] = p.log.Undone()
	p.firstStep, errs[3] = p.log.NextNumber()
	return cmp.Or(errs[:]...)
}

func (p *plan) nextNumber() int64 { return p.firstStep + int64(len(p.steps)) }

func (p *plan) addStep(step history.Step) {
	step.Number = p.nextNumber()
	p.steps = append(p.steps, step)
	p.state.Apply(step)
}

// open returns the draft of a page, which need not exist. It refuses one that we may not or cannot edit.
func (p *plan) open(page string) (*draft, error) {
	if i := slices.IndexFunc(p.drafts, func(d *draft) bool { return d.page == page }); i >= 0 {
		return p.drafts[i], nil
	}
	if !p.ix.isWritable(page) {
		return nil, p.ix.notWritable(page)
	}
	d := &draft{plan: p, page: page}
	before, err := p.ix.snapshot(page)
	if err != nil {
		return nil, d.explain(err)
	}
	d.before = before
	d.like = before.info
	if err := d.setText(before.text); err != nil {
		return nil, err
	}
	p.drafts = append(p.drafts, d)
	return d, nil
}

func (p *plan) checkDrafts() error {
	var problems []error
	for _, d := range p.drafts {
		switch {
		case len(d.text) > MaxPageSize:
			problems = append(problems, d.explain(fmt.Errorf("would become %w", errTooLarge)))
		case d.exists() && d.action() != Unchanged && isReadOnly(d.before):
			problems = append(problems, d.explain(errReadOnly))
		}
	}
	return errors.Join(problems...)
}

var errReadOnly = errors.New("the page is read-only; make it writable or use another page")

func isReadOnly(page snapshot) bool { return page.info.Mode()&0o200 == 0 }

func (p *plan) report(isDryRun bool) Report {
	report := Report{Change: p.undoes, Pages: []Result{}, Cited: p.cited}
	isLogged := slices.ContainsFunc(p.steps, func(step history.Step) bool { return step.Change != "" })
	if isLogged && !isDryRun && p.vault.StateDir != "" {
		report.Change = p.change.ID
	}
	for _, d := range p.drafts {
		result := d.result
		result.Page = p.ix.name(d.page)
		result.Path = d.page
		result.Action = d.action()
		result.Remark = strings.Join(d.remarks, ". ")
		if isDryRun && d.deleted {
			result.Diff = udiff.Unified("a/"+d.page, "/dev/null", d.before.text, "")
		} else if isDryRun {
			result.Diff = udiff.Unified("a/"+d.page, "b/"+d.page, d.before.text, d.text)
		}
		report.Pages = append(report.Pages, result)
	}
	report.Pages = append(report.Pages, p.passed...)
	return report
}
