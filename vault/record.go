package vault

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"

	"github.com/rss-ingest/rss-ingest/internal/parallel"
	"github.com/rss-ingest/rss-ingest/vault/catalog"
	"github.com/rss-ingest/rss-ingest/vault/page"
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
	additions := parallel.Map(entries, newAddition)
	report, err := v.change(ctx, run, dryRun, func(op *operation) error { return op.record(additions) })
	for i, result := range report.Pages {
		if result.Action != Unchanged {
			report.Pages[i].Change = report.Change
		}
	}
	return report.Pages, err
}

func (op *operation) record(additions []addition) error {
	var problems []error
	var files []string
	byPage := map[string][]addition{}
	for i, a := range additions {
		var err error
		a.Placement, err = op.ix.Place(catalog.BareName(a.given.Page))
		for _, problem := range append(slices.Clone(a.problems), err) {
			if problem != nil && len(additions) > 1 {
				problem = fmt.Errorf("entry %d: %w", i+1, problem)
			}
			problems = append(problems, problem)
		}
		if err == nil && len(a.problems) == 0 {
			if byPage[a.Path] == nil {
				files = append(files, a.Path)
			}
			byPage[a.Path] = append(byPage[a.Path], a)
		}
	}

	var started []string
	for _, file := range files {
		e, err := op.openPage(file)
		if err == nil {
			err = newRecorder(e).addAll(byPage[file])
		}
		problems = append(problems, err)
		if e.action() == Created {
			e.result.Twin = op.ix.TwinOf(file, titlesOf(byPage[file]), started)
			started = append(started, file)
		}
	}
	return errors.Join(problems...)
}

func titlesOf(additions []addition) []string {
	var titles []string
	for _, a := range additions {
		for _, source := range a.sources {
			titles = append(titles, source.Title)
		}
	}
	return titles
}

// recorder makes the additions to one page.
type recorder struct {
	*editor
	ids     map[string]string // of the page's entries, by what they say
	earlier []string          // the entries that the page had, newest first
	about   func() string     // the page's names and prose
	lastNow *addition         // the one whose Now the page has got
	shaken  []shakenNote
}

func newRecorder(e *editor) *recorder {
	e.isNamed = true
	r := &recorder{editor: e, ids: map[string]string{}, earlier: page.NewestFirst(e.Entries())}
	for _, entry := range r.earlier {
		r.ids[page.WithoutID(entry)] = page.EntryID(entry)
	}
	r.about = sync.OnceValue(func() string {
		return strings.Join(append(e.Meta().Aliases, catalog.Stem(e.path), e.Opening()), ".\n")
	})
	return r
}

func (r *recorder) addAll(additions []addition) error {
	writesBefore := len(r.op.update.Writes)
	for i := range additions {
		if err := r.add(&additions[i]); err != nil {
			return r.explain(err)
		}
	}
	if err := r.flush(); err != nil {
		return err
	}
	if replaced := r.replacedNotes(additions); len(replaced) > 0 {
		r.settleSources(nil, replaced)
		if err := r.flush(); err != nil {
			return err
		}
	}
	if r.lastNow != nil {
		r.checkNow(r.lastNow)
	} else {
		r.doubtNow(r.shaken)
	}
	if r.action() == Unchanged {
		r.op.update.Writes = r.op.update.Writes[:writesBefore] // relying on parts is no change in itself
		if r.lastNow != nil {
			r.confirmNow()
		}
	}
	return nil
}

func (r *recorder) replacedNotes(additions []addition) map[string]bool {
	replaced := map[string]bool{}
	for _, a := range additions {
		if a.replaces != "" && slices.Contains(r.result.Notes, a.replaces) {
			replaced[a.replaces] = true
		}
	}
	return replaced
}

func (r *recorder) add(a *addition) (err error) {
	if a.Remark != "" {
		r.remark(a.Remark)
	}
	from := origin{cites: citesOf(a.given.Sources...)}
	note := r.op.ix.WithValidLinks(r.path, a.note)
	if a.isEntry() {
		from.note, err = r.addEntry(a, note, from.cites)
	} else if note != "" {
		_, err = r.put(page.Part{Key: page.ProsePart(a.note).Key, Text: note}, from)
	}
	if err != nil {
		return err
	}
	r.addProperties(a, from)
	if a.now != "" {
		r.addNow(a, from)
	}
	return r.addSources(a, from)
}

// addProperties only remarks on what it cannot add: a page can do without these,
// so they do not hold up its note and sources.
func (r *recorder) addProperties(a *addition, from origin) {
	if a.Alias != "" {
		r.addItem(page.Aliases, a.Alias, from)
	}
	for _, tag := range a.tags {
		r.addItem(page.Tags, tag, from)
	}
	if a.summary != "" && !r.replace(page.Part{Key: page.SummaryKey, Text: a.summary}, from) {
		r.remark("kept the summary that the page has; edit the page to change it")
	}
}

func (e *editor) addItem(kind page.Kind, item string, from origin) {
	if _, err := e.put(page.ListItem(kind, item), from); err != nil {
		e.remark(string(kind) + " not added: " + err.Error())
	}
}

func (r *recorder) addNow(a *addition, from origin) {
	date := newestDay(slices.Concat(a.given.Sources, a.given.NowSources))
	old, oldDate := page.SplitNow(r.Get(page.NowKey))
	text := r.op.ix.WithValidLinks(r.path, a.now)
	if date == "" && strings.TrimSpace(text) == old {
		date = oldDate // a Now that is only confirmed rests on what it did
	}
	if oldDate == "" && len(r.earlier) > 0 {
		oldDate = page.ReadNote(r.earlier[0]).Date // a Now without a date may rest on any note
	}
	if a.given.KeepNewerNow && old != "" && date != "" && date < oldDate {
		r.remark("kept the Now of " + oldDate + ", as the new one rests on older news, of " + date)
		return
	}
	from.cites = slices.Concat(from.cites, citesOf(a.given.NowSources...))
	now := page.DatedNow(text, date)
	if r.replace(page.Part{Key: page.NowKey, Text: now}, from) {
		r.lastNow = a
	} else {
		r.remark("kept the Now that the page has, as somebody else wrote or edited it")
	}
}

// addSources writes whichever half of each source the page lacks.
func (r *recorder) addSources(a *addition, from origin) error {
	for i, source := range a.sources {
		if !a.isEntry() && a.given.Sources[i].Item != "" {
			from.cites = citesOf(a.given.Sources[i])
		}
		isAdded := false
		for _, part := range r.SourceParts(source) {
			isNew, err := r.put(part, from)
			if err != nil {
				return err
			}
			isAdded = isAdded || isNew
		}
		if isAdded {
			r.result.Added++
		}
		if r.IsRetitled(source) {
			r.remark(`"` + prose.Escape(source.Title) + `" is not listed, as the page has its URL under another title`)
		}
	}
	return nil
}
