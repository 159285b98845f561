package vault

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/rss-ingest/rss-ingest/vault/history"
	"github.com/rss-ingest/rss-ingest/vault/page"
)

// settlement brings one page into line with writes that were cancelled or have come back.
// It is how all is undone and retracted. It goes by what the page has, so doing it twice changes nothing.
type settlement struct {
	*editor
	keys []page.Key // those to look at
	// turned is the writes that stood until now and no longer do, or the other way round.
	turned map[page.Key][]*history.Write
	event  string // what happened to the cancelled ones

	hasOtherText func() bool
	changedNotes map[string]bool
	shaken       []shakenNote
}

// settlements has one for each page that an operation concerns.
type settlements struct {
	op    *operation
	event string
	pages []*settlement
}

func (all *settlements) of(e *editor) *settlement {
	if at := slices.IndexFunc(all.pages, func(s *settlement) bool { return s.editor == e }); at >= 0 {
		return all.pages[at]
	}
	e.allWrites()
	s := &settlement{
		editor: e, event: all.event, turned: map[page.Key][]*history.Write{}, changedNotes: map[string]bool{},
	}
	all.pages = append(all.pages, s)
	return s
}

// look has a key settled, though none of its writes has turned.
func (s *settlement) look(key page.Key) {
	if _, isThere := s.turned[key]; !isThere {
		s.turned[key] = nil
		s.keys = append(s.keys, key)
	}
}

// turn gives a write a new state: "" to stand, or what has cancelled it.
func (all *settlements) turn(w *history.Write, cancelledBy string) {
	hasTurned := w.Stands() != (cancelledBy == "")
	if w.CancelledBy != cancelledBy {
		w.CancelledBy = cancelledBy
		all.op.revise(w)
	}
	if w.Key == history.ScaffoldKey || w.Key == history.DoubtKey || w.Key.Kind() == history.Line {
		return
	}
	e := all.op.homeOf(w)
	if w.Stands() {
		e = all.op.heirOf(e)
	}
	s := all.of(e)
	if hasTurned && (w.Stands() || e.Holds(w.Part)) {
		w.Page = e.path
	}
	s.adopt(w)
	// A tag that was taken back before and is there again is a person's.
	if hasTurned || (w.Key.Kind() != page.Tags && w.Key.Kind() != page.Aliases) {
		s.look(w.Key)
	}
	if hasTurned {
		s.turned[w.Key] = append(s.turned[w.Key], w)
	}
	if w.Key.Kind() != page.Entry || w.Stands() {
		return
	}
	// An entry is on two pages when git has put back one that was merged.
	for _, file := range all.op.ix.PagesWithNote(w.Key.Name()) {
		if file != e.path && all.op.ix.IsWritable(file) && all.op.editor(file).Get(w.Key) != "" {
			all.of(all.op.editor(file)).look(w.Key)
		}
	}
}

// sweep looks at the cancelled text that an undo has brought along: that which the page has, and another lacks.
func (s *settlement) sweep(other *page.Page) {
	for _, w := range s.allWrites() {
		if !w.Stands() && isPart(w.Key) && s.Holds(w.Part) && !other.Holds(w.Part) {
			s.look(w.Key)
		}
		if w.Key.Kind() == history.Mark && !w.Stands() && page.HasMark(s.Get(page.Entry.Key(w.Key.Name())), w.Text) {
			s.look(w.Key)
		}
	}
}

func isPart(key page.Key) bool {
	kind := key.Kind()
	return kind.IsList() || slices.Contains([]page.Kind{page.Entry, page.Now, page.Prose, page.Summary}, kind)
}

// run edits the pages. One that we cannot write keeps what it has, and the result says so.
func (all *settlements) run() error {
	var concerned []*history.Write
	for _, s := range all.pages {
		err := s.run()
		isLeftAsItWas := err == nil && s.action() == Unchanged
		if !s.canBeWritten() && !isLeftAsItWas {
			_ = s.setText(s.before.text)
			s.remarks = nil
			s.leaveUnresolved("the page keeps what it has: " + s.whyNotWritten())
		} else if err != nil {
			return err
		}
		s.result.Notes = changedEntries(page.Read(s.before.text), s.Page)
		for _, key := range s.keys {
			concerned = append(concerned, s.turned[key]...)
		}
	}
	all.op.cited = all.op.stillCited(concerned)
	return nil
}

func (e *editor) whyNotWritten() string {
	if !e.op.ix.IsWritable(e.path) {
		return "it is the owner's now"
	}
	return strings.TrimPrefix(e.refusal.Error(), e.path+": ")
}

// changedEntries returns the ids of the entries that two versions of a page do not have alike.
func changedEntries(before, after *page.Page) []string {
	counts := map[string]int{}
	entries := slices.Concat(before.Entries(), after.Entries())
	for _, entry := range entries {
		counts[entry]++
	}
	var ids []string
	isListed := map[string]bool{"": true}
	for _, entry := range entries {
		if id := page.EntryID(entry); counts[entry] == 1 && !isListed[id] {
			isListed[id] = true
			ids = append(ids, id)
		}
	}
	return ids
}

// stillCited says, for each item that some writes rest on, whether an entry or a source that stands does so.
func (op *operation) stillCited(writes []*history.Write) map[string]bool {
	cited := map[string]bool{}
	for _, cite := range op.log.CitesOf(writes...) {
		cited[cite.Item] = false
	}
	standing := slices.DeleteFunc(op.log.Citing(slices.Collect(maps.Keys(cited)), nil), func(w *history.Write) bool {
		return !w.Stands() || (w.Key.Kind() != page.Entry && w.Key.Kind() != page.Listed)
	})
	for _, cite := range op.log.CitesOf(standing...) {
		if _, isConcerned := cited[cite.Item]; isConcerned {
			cited[cite.Item] = true
		}
	}
	return cited
}

func (s *settlement) run() error {
	before := s.Text()
	s.hasOtherText = sync.OnceValue(func() bool { return s.findOtherText(before) })
	// Marks lead to their entries, and entries decide which sources are needed.
	order := []page.Kind{history.Mark, page.Now, page.Entry, page.Summary, page.Prose, page.Aliases, page.Tags}
	for _, kind := range order {
		for _, key := range s.keys {
			if key.Kind() == kind {
				s.settle(key)
			}
		}
	}
	if err := s.flush(); err != nil {
		return err
	}
	s.settleSources(s.keys, s.changedNotes, s.turned)
	if err := s.flush(); err != nil {
		return err
	}
	s.doubtNow(s.shaken)
	if s.isPatched && s.Text() == before {
		return nil
	}
	return s.tidy()
}

func (s *settlement) settle(key page.Key) {
	switch key.Kind() {
	case history.Mark:
		s.settleMarks(key)
	case page.Entry, page.Now, page.Summary:
		s.settleVersions(key)
	default:
		s.settleShared(key)
	}
}

// newestTurned returns the newest write of a key that has come back or, with false, been cancelled. It may be nil.
func (s *settlement) newestTurned(key page.Key, stands bool) *history.Write {
	var newest *history.Write
	for _, w := range s.turned[key] {
		if w.Stands() == stands && (newest == nil || w.Number > newest.Number) {
			newest = w
		}
	}
	return newest
}

// settleShared is for a part that several notes may rely on. It stays while any of them does.
func (s *settlement) settleShared(key page.Key) {
	isWanted := slices.ContainsFunc(s.writesOf(key), (*history.Write).Stands)
	isThere := s.shown(key) != nil || s.Get(key) != ""
	revived := s.newestTurned(key, true)
	switch {
	case !isThere && revived != nil:
		s.restore(revived)
	case !isThere:
		s.noteMissing(key, isWanted)
	case isWanted || s.shown(key) == nil:
	case key.Kind() != page.Aliases || key != page.ListItem(page.Aliases, s.trueName()).Key:
		s.Remove(key)
	}
}

func (e *editor) restore(w *history.Write) {
	if err := e.Set(w.Part); err != nil {
		e.remark(describePart(w.Part) + " could not be put back: " + err.Error())
	}
}
