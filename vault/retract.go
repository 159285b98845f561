package vault

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/rss-ingest/rss-ingest/vault/history"
)

// Retraction says what to take back. One of its fields is set.
type Retraction struct {
	Note  string   // the id of a Timeline entry
	Item  string   // all that was recorded from the item with this id
	Feeds []string // all that was recorded from the feeds with these ids
}

// ErrNothingToRetract is returned when the log has nothing that a Retraction covers, or nothing that still stands.
var ErrNothingToRetract = errors.New("nothing that was recorded rests on it")

// covers spares the tags and summary that came with a note, as they are about the whole
// page. They go with a bad item or feed, from which nothing can be trusted.
func (r Retraction) covers(step history.Step) bool {
	if r.Note != "" {
		kind := kindOf(step.Key)
		return step.Note == BareID(r.Note) && kind != tagsKey && kind != summaryKey && kind != aliasesKey
	}
	return slices.ContainsFunc(step.Cites, func(cite history.Cite) bool {
		return cite.Item == r.Item || slices.Contains(r.Feeds, cite.Feed)
	})
}

// Retract takes back a note, or all that rests on an item or a feed. A source goes
// with the last note that cites it, and a Now or an entry gives way to the one that it replaced.
func (v Vault) Retract(ctx context.Context, what Retraction, dryRun bool) (Report, error) {
	report, err := v.update(ctx, NewRun("retract"), dryRun, func(p *plan) error {
		if err := p.loadAll(); err != nil {
			return err
		}
		had := p.state
		retracted := history.Retracted(p.past, p.undone)
		stepsBefore := len(p.steps)
		for _, step := range p.past {
			if what.covers(step) && !p.undone[step.Change] && !retracted[step.Number] {
				p.retract(step, origin{})
			}
		}
		if len(p.steps) == stepsBefore {
			return p.explainNothingToRetract(what.Note)
		}
		return p.syncAll(had)
	})
	return withoutUntouched(report), err
}

// explainNothingToRetract names the page that has a note of which the log knows nothing.
func (p *plan) explainNothingToRetract(note string) error {
	if note == "" {
		return ErrNothingToRetract
	}
	pages := eachPage(p.ix, func(page string, content parts) []string {
		d := document{parts: content}
		if d.hasEntry(BareID(note)) {
			return []string{page}
		}
		return nil
	})
	if len(pages) == 0 {
		return ErrNothingToRetract
	}
	return fmt.Errorf("%w; the note on %s is not ours to change, so remove it by hand", ErrNothingToRetract, pages[0])
}

// retract cancels a step. It has an origin when the reason is a note that takes another's place.
func (p *plan) retract(step history.Step, reason origin) {
	p.addStep(history.Step{
		Change: p.change.ID, Action: history.Retract, Page: p.follow(step), Key: step.Key, Target: step.Number,
		Note: reason.note, Cites: reason.cites,
	})
}

// ItemsOf returns the ids of the items that a note cites.
func (v Vault) ItemsOf(note string) ([]string, error) {
	return withLog(v, func(log *history.Log) ([]string, error) { return itemsOf(log, note) })
}

func itemsOf(log *history.Log, note string) ([]string, error) {
	steps, err := log.StepsOfEntry(keyOf(entryPiece, BareID(note)))
	if err != nil {
		return nil, err
	}
	undone, err := log.Undone()
	retracted := history.Retracted(steps, undone)
	for _, step := range slices.Backward(steps) {
		if step.Action == history.Put && !step.Carried && !undone[step.Change] && !retracted[step.Number] {
			var items []string
			for _, cite := range step.Cites {
				items = append(items, cite.Item)
			}
			return items, err
		}
	}
	return nil, err
}
