package vault

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/rss-ingest/rss-ingest/vault/history"
)

// Change is what one command did, and one Undo reverses.
type Change struct {
	ID      string    `json:"id"`
	Time    time.Time `json:"time"`
	Command string    `json:"command"`         // record, retract, merge, rename, or that of a Run
	Pages   []string  `json:"pages"`           // their names at the time; of a merge or rename, from and to
	Notes   []string  `json:"notes,omitempty"` // the ids of the entries that it wrote or took back
	Undone  bool      `json:"undone,omitempty"`
}

// withLog opens the log for the length of work. If it proves damaged, it is set aside and work
// runs once more, on a new one: notes must go on being recorded, even if the old ones can no longer be undone.
func withLog[T any](v Vault, work func(*history.Log) (T, error)) (T, error) {
	attempt := func() (none T, err error) {
		log, err := history.Open(v.StateDir, v.Dir)
		if err != nil {
			return none, err
		}
		defer log.Close()
		return work(log)
	}
	result, err := attempt()
	damage, isDamaged := errors.AsType[*history.DamageError](err)
	if !isDamaged {
		return result, err
	}
	name, err := damage.SetAside()
	if err != nil {
		return result, fmt.Errorf("%w, and cannot be moved away: %w", damage, cause(err))
	}
	if name != "" && v.Warn != nil {
		v.Warn(damage.Error() + " and was moved to " + name + "; the pages are whole, " +
			"but what is on them now can only be corrected by hand")
	}
	return attempt()
}

// Log returns the changes made from a time on, the latest first.
func (v Vault) Log(since time.Time) ([]Change, error) {
	return withLog(v, func(log *history.Log) ([]Change, error) { return changesSince(log, since) })
}

func changesSince(log *history.Log, since time.Time) ([]Change, error) {
	logged, err := log.Changes(since)
	if err != nil {
		return nil, err
	}
	changes := []Change{}
	for _, c := range logged {
		steps, err := log.StepsOf(c.ID)
		if err != nil {
			return nil, err
		}
		change := Change{ID: c.ID, Time: c.Time.Truncate(time.Second), Command: c.Command, Undone: c.Undone}
		change.Pages, change.Notes = touched(steps)
		changes = append(changes, change)
	}
	return changes, nil
}

func touched(steps []history.Step) (pages, notes []string) {
	for _, step := range steps {
		if step.To != "" {
			return []string{stem(step.Page), stem(step.To)}, nil
		}
		if !slices.Contains(pages, stem(step.Page)) {
			pages = append(pages, stem(step.Page))
		}
		if kindOf(step.Key) == entryPiece && !slices.Contains(notes, nameOf(step.Key)) {
			notes = append(notes, nameOf(step.Key))
		}
	}
	return pages, notes
}

// PageChange is what a page has gained. Its texts are plain, not Markdown.
type PageChange struct {
	Page    string `json:"page"`
	Path    string `json:"path"`
	Created bool   `json:"created,omitempty"`
	Now     string `json:"now,omitempty"`   // if it is new
	Notes   []Note `json:"notes,omitempty"` // newest first; prose has no id
}

// ChangedSince returns what was recorded from a time on and still stands, by page, the busiest first.
func (v Vault) ChangedSince(since time.Time) ([]PageChange, error) {
	var changed []PageChange
	_, err := v.newPlan(Run{}, nil, func(p *plan) error {
		changes, err := p.log.Changes(since)
		if err != nil || len(changes) == 0 || p.ix.dir == "" {
			return err
		}
		if err := p.loadAll(); err != nil {
			return err
		}
		changed = p.changedBy(changes)
		return nil
	})
	return changed, err
}

func (p *plan) changedBy(changes []history.Change) []PageChange {
	dayOfChange := map[string]string{}
	for _, change := range changes {
		dayOfChange[change.ID] = change.Time.Format(time.DateOnly)
	}
	dayOfStep := map[int64]string{}
	for _, step := range p.past {
		dayOfStep[step.Number] = dayOfChange[step.Change]
	}

	var changed []PageChange
	latest := map[string]int64{}
	for _, page := range slices.Sorted(maps.Keys(p.state)) {
		change := PageChange{Page: p.ix.name(page), Path: page}
		for _, piece := range slices.Backward(p.state[page].InOrder()) {
			day := dayOfStep[piece.Last]
			if day == "" || piece.Carried || !p.ix.has(page) {
				continue
			}
			switch kindOf(piece.Key) {
			case entryPiece:
				note := readNote(piece.Text)
				note.Text = plainText(note.Text)
				change.Notes = append(change.Notes, note)
			case prosePiece:
				change.Notes = append(change.Notes, Note{Date: day, Text: plainText(piece.Text)})
			case nowPiece:
				change.Now = plainText(piece.Text)
			case aliasesKey:
				continue
			}
			latest[page] = max(latest[page], piece.Last)
		}
		if frame, isOurs := p.state[page][pageFrame]; isOurs {
			change.Created = dayOfStep[firstOfChange(p.past, frame.First)] != ""
		}
		slices.SortStableFunc(change.Notes, func(a, b Note) int { return strings.Compare(b.Date, a.Date) })
		if latest[page] > 0 {
			changed = append(changed, change)
		}
	}
	slices.SortStableFunc(changed, func(a, b PageChange) int {
		return cmp.Or(len(b.Notes)-len(a.Notes), cmp.Compare(latest[b.Path], latest[a.Path]))
	})
	return changed
}

// firstOfChange returns the first step from this one on that belongs to a change. A frame belongs to none.
func firstOfChange(steps []history.Step, number int64) int64 {
	for _, step := range stepsAfter(steps, number) {
		if step.Change != "" {
			return step.Number
		}
	}
	return number
}
