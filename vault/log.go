package vault

import (
	"slices"
	"strings"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/sets"
	"github.com/rss-ingest/rss-ingest/vault/catalog"
	"github.com/rss-ingest/rss-ingest/vault/history"
	"github.com/rss-ingest/rss-ingest/vault/page"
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

// Log returns the changes made from a time on, the latest first.
func (v Vault) Log(since time.Time) ([]Change, error) {
	changes := []Change{}
	err := v.withLog(func(log *history.Log) error {
		for _, logged := range log.Since(since) {
			change := Change{
				ID: logged.ID, Time: logged.Time.Truncate(time.Second), Command: logged.Command, Undone: logged.Undone,
				Pages: []string{},
			}
			files := []string{}
			if logged.Move != nil {
				files = append(files, logged.Move.From, logged.Move.To)
			} else {
				files = distinct(logged.Pages)
				change.Notes = distinct(logged.Notes)
			}
			for _, file := range files {
				change.Pages = append(change.Pages, catalog.Stem(file))
			}
			changes = append(changes, change)
		}
		return nil
	})
	return changes, err
}

// PageChange is what a page has gained. Its texts are plain, not Markdown.
type PageChange struct {
	Page    string `json:"page"`
	Path    string `json:"path"`
	Created bool   `json:"created,omitempty"`
	Now     string `json:"now,omitempty"`   // if it is new
	Notes   []Note `json:"notes,omitempty"` // newest first; prose has no id
}

// ChangedSince returns what was recorded from a time on, as the pages now have it, the busiest page first.
func (v Vault) ChangedSince(since time.Time) ([]PageChange, error) {
	var changed []PageChange
	err := v.inspect(Run{}, func(op *operation) error {
		if op.ix.Root != "" {
			changed = op.changedBy(op.log.Since(since))
		}
		return nil
	})
	return changed, err
}

// changedBy is given the changes with the latest first.
func (op *operation) changedBy(changes []history.Change) []PageChange {
	type place struct {
		file string
		key  page.Key
	}
	var changed []PageChange
	positions := map[string]int{}
	isStarted := map[string]bool{}
	isTold := map[place]bool{}
	for _, change := range changes {
		for _, w := range slices.Backward(op.log.MadeBy(change.ID)) {
			if w.Key == history.ScaffoldKey && w.Text == history.FileScaffold {
				isStarted[w.Page] = true
			}
			isGain := isPart(w.Key) && w.Key.Kind() != page.Aliases && w.Key.Kind() != page.Sources
			if !isGain || !w.Stands() || isTold[place{w.Page, w.Key}] {
				continue
			}
			e := op.homeOf(w)
			if !e.has(w) || isTold[place{e.path, w.Key}] {
				continue
			}
			isTold[place{e.path, w.Key}] = true
			if _, isListed := positions[e.path]; !isListed {
				positions[e.path] = len(changed)
				changed = append(changed, PageChange{Page: op.ix.Name(e.path), Path: e.path})
			}
			changed[positions[e.path]].add(page.Part{Key: w.Key, Text: e.Get(w.Key)}, change.Time)
		}
	}
	for i, change := range changed {
		changed[i].Created = isStarted[change.Path]
		slices.SortStableFunc(change.Notes, func(a, b Note) int { return strings.Compare(b.Date, a.Date) })
	}
	slices.SortStableFunc(changed, func(a, b PageChange) int { return len(b.Notes) - len(a.Notes) })
	return changed
}

func (c *PageChange) add(part page.Part, written time.Time) {
	switch part.Key.Kind() {
	case page.Entry:
		note := page.ReadNote(part.Text)
		note.Text = PlainText(note.Text)
		if note.Status != Retracted && note.Status != Corrected {
			c.Notes = append(c.Notes, note)
		}
	case page.Prose:
		c.Notes = append(c.Notes, Note{Date: written.Format(time.DateOnly), Text: PlainText(part.Text)})
	case page.Now:
		now, _ := page.SplitNow(part.Text)
		c.Now = PlainText(now)
	}
}

func distinct(texts []string) []string {
	return sets.DistinctBy(texts, func(text string) string { return text })
}
