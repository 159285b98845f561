package vault

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/sqlitefile"
	"github.com/rss-ingest/rss-ingest/vault/catalog"
	"github.com/rss-ingest/rss-ingest/vault/history"
	"github.com/rss-ingest/rss-ingest/vault/page"
)

// operation is all that one call does to the pages and the log, worked out in memory.
type operation struct {
	ix     *catalog.Index
	log    *history.Log
	update history.Update

	editors []*editor
	byPath  map[string]*editor
	revised map[*history.Write]bool
	// turned is the writes that stood until now and no longer do, or the other way round.
	turned map[*history.Write]bool

	cited map[string]bool
}

// withLog opens the log for the length of work. If it proves damaged, it is set aside and work
// runs once more, on a new one: notes must go on being recorded, even if the old ones can no longer be undone.
func (v Vault) withLog(work func(*history.Log) error) error {
	log := history.New(v.StateDir, v.Dir)
	defer log.Close()
	attempt := func() error {
		if err := log.Open(); err != nil {
			return err
		}
		err := work(log)
		return cmp.Or(log.Err(), err)
	}
	damage := attempt()
	if !errors.Is(damage, sqlitefile.ErrDamaged) {
		return damage
	}
	name, err := log.SetAside()
	if err != nil {
		return fmt.Errorf("%w, and cannot be moved away: %w", damage, catalog.Cause(err))
	}
	if name != "" && v.Warn != nil {
		v.Warn("the log of changes is damaged and was moved to " + name +
			"; the pages are whole, but earlier changes can no longer be undone")
	}
	return attempt()
}

// inspect runs work that changes nothing, and so needs no lock.
func (v Vault) inspect(run Run, work func(*operation) error) error {
	return v.withLog(func(log *history.Log) error {
		op, err := v.newOperation(log, run)
		if err != nil {
			return err
		}
		return work(op)
	})
}

// change works out an operation under the vault's lock, and carries it out.
func (v Vault) change(ctx context.Context, run Run, dryRun bool, work func(*operation) error) (Report, error) {
	var report Report
	_, err := os.Stat(v.Dir)
	isMissing := err != nil
	// A call that is refused must not leave a new folder behind.
	if dryRun || isMissing {
		err := v.inspect(run, func(op *operation) error {
			err := op.run(work)
			report = op.report(true)
			return err
		})
		if err != nil {
			return Report{}, err
		}
		if dryRun || len(report.Pages) == 0 {
			return report, nil
		}
	}
	unlock, err := v.lock(ctx)
	if err != nil {
		return Report{}, err
	}
	defer unlock()

	// Editors take no lock. If one saves a page meanwhile, the work is done again.
	const mostTries = 6
	for range mostTries {
		err = v.withLog(func(log *history.Log) (err error) {
			report, err = v.try(ctx, log, run, work)
			return err
		})
		if !errors.Is(err, errOutdated) {
			break
		}
	}
	return report, err
}

func (v Vault) try(ctx context.Context, log *history.Log, run Run, work func(*operation) error) (Report, error) {
	root, err := os.OpenRoot(v.Dir)
	if err != nil {
		return Report{}, fmt.Errorf("cannot read the vault %s: %w; name a readable folder with --vault",
			v.Dir, catalog.Cause(err))
	}
	defer func() { _ = root.Close() }()
	if err := v.finishPending(log, root); err != nil {
		return Report{}, err
	}
	op, err := v.newOperation(log, run)
	if err != nil {
		return Report{}, err
	}
	if err := op.run(work); err != nil {
		return Report{}, err
	}
	if err := op.commit(ctx, root); err != nil {
		return Report{}, err
	}
	report := op.report(false)
	if v.StateDir == "" {
		report.Change = ""
	}
	return report, nil
}

func (v Vault) newOperation(log *history.Log, run Run) (*operation, error) {
	ix, err := v.list()
	if err != nil {
		return nil, err
	}
	op := operationOn(ix, log)
	change, _ := log.Change(run.ID)
	if change.Undone {
		// The run goes on after somebody took its first part back.
		change = history.Change{}
		run = NewRun(run.Command)
	}
	change.ID = run.ID
	change.Command = run.Command
	change.Time = v.now()
	op.update.Change = change
	return op, nil
}

func operationOn(ix *catalog.Index, log *history.Log) *operation {
	return &operation{
		ix: ix, log: log,
		byPath: map[string]*editor{}, revised: map[*history.Write]bool{}, turned: map[*history.Write]bool{},
	}
}

// run does the work, and then completes the update with what that did to the pages.
func (op *operation) run(work func(*operation) error) error {
	err := work(op)
	if err := cmp.Or(op.log.Err(), err); err != nil {
		return err
	}
	change := &op.update.Change
	var problems []error
	for _, e := range op.editors {
		if e.action() == Unchanged {
			continue
		}
		if len(e.Text()) > page.MaxSize {
			problems = append(problems, e.explain(fmt.Errorf("would become %w", page.ErrTooLarge)))
		}
		problems = append(problems, e.refusal)
		change.Pages = append(change.Pages, e.path)
		change.Notes = append(change.Notes, e.result.Notes...)
		if change.ID != "" {
			op.update.Patches = append(op.update.Patches, e.patch())
		}
	}
	if len(op.update.Patches)+len(op.turned) == 0 {
		change.ID = ""
	}
	return errors.Join(problems...)
}

// revise notes that a write of the log has been altered.
func (op *operation) revise(w *history.Write) {
	if !op.revised[w] {
		op.revised[w] = true
		op.update.Revised = append(op.update.Revised, w)
	}
}

func (op *operation) requireVault() error {
	if op.ix.Root == "" {
		return fmt.Errorf("the vault %s does not exist; name its folder with --vault", op.ix.Folders.Dir)
	}
	return nil
}

// report leaves out the pages that were only looked at.
func (op *operation) report(isDryRun bool) Report {
	report := Report{Change: op.update.Undoes, Pages: []Result{}, Cited: op.cited}
	if !isDryRun {
		report.Change = cmp.Or(report.Change, op.update.Change.ID)
	}
	for _, e := range op.editors {
		result := e.result
		result.Page = op.ix.Name(e.path)
		result.Path = e.path
		result.Action = e.action()
		result.Remark = strings.Join(e.remarks, ". ")
		if isDryRun {
			result.Diff = e.diff()
		}
		if e.isNamed || result.Action != Unchanged || result.Remark != "" {
			report.Pages = append(report.Pages, result)
		}
	}
	return report
}
