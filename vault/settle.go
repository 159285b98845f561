package vault

import (
	"maps"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/vault/history"
	"github.com/rss-ingest/rss-ingest/vault/page"
)

// settlement brings one page into line with writes that were cancelled or have come back.
// It is how all is undone and retracted. It goes by what the page has, so doing it twice changes nothing.
type settlement struct {
	*editor
	keys  []page.Key // those of asked, in the order of their coming
	asked map[page.Key][]*history.Write

	changedNotes map[string]bool // the entries that have gone, come back or got another version
	shaken       []shakenNote
}

// settlementOf returns the page's settlement, which settleAll will run.
func (op *operation) settlementOf(e *editor) *settlement {
	if e.settlement == nil {
		e.allWrites() // one query, where each key would take its own
		e.settlement = &settlement{editor: e, asked: map[page.Key][]*history.Write{}, changedNotes: map[string]bool{}}
	}
	return e.settlement
}

// ask has the page brought into line with a write.
func (s *settlement) ask(w *history.Write) {
	if s.asked[w.Key] == nil {
		s.keys = append(s.keys, w.Key)
	}
	s.asked[w.Key] = append(s.asked[w.Key], w)
}

// turn gives writes a new state: "" to stand, or what has cancelled them.
func (op *operation) turn(writes []*history.Write, cancelledBy string) {
	isOnPage := func(w *history.Write) bool { return isPart(w.Key) || isOfEntry(w.Key) }
	// Pages are traced by what stands on them, so that comes first.
	for _, w := range writes {
		if isOnPage(w) {
			op.homeOf(w).recognise()
		}
	}
	for _, w := range writes {
		hasTurned := w.Stands() != (cancelledBy == "")
		if hasTurned {
			op.turned[w] = true
		}
		// What an earlier retraction took back stays with that one, unless it is to go for good.
		if hasTurned || cancelledBy == history.ForGood {
			op.setState(w, cancelledBy)
		}
		if isOnPage(w) {
			op.askPagesOf(w)
		}
	}
}

func (op *operation) setState(w *history.Write, cancelledBy string) {
	if w.CancelledBy != cancelledBy {
		w.CancelledBy = cancelledBy
		op.revise(w)
	}
}

// askPagesOf asks the page of a write and, of a claim that is to go, any other of ours that has it with its note.
func (op *operation) askPagesOf(w *history.Write) {
	op.settlementOf(op.homeOf(w)).ask(w)
	if w.Stands() || !isClaim(w.Key) || w.Note == "" {
		return
	}
	for _, e := range op.pagesOfNote(w.Note) {
		if e.path != w.Page && e.has(w) && op.ix.IsWritable(e.path) {
			op.settlementOf(e).ask(w)
		}
	}
}

// settleAll edits the pages. One that we cannot write keeps what it has, and the result says so.
func (op *operation) settleAll() error {
	for _, e := range op.editors {
		if e.settlement == nil {
			continue
		}
		err := e.settlement.run()
		isLeftAsItWas := err == nil && e.action() == Unchanged
		if !e.canBeWritten() && !isLeftAsItWas {
			_ = e.setText(e.before.text)
			e.remarks = nil
			e.leaveUnresolved("the page keeps what it has: " + e.whyNotWritten())
		} else if err != nil {
			return err
		}
		e.result.Notes = changedEntries(page.Read(e.before.text), e.Page)
	}
	op.cited = op.stillCited(slices.Collect(maps.Keys(op.turned)))
	return nil
}

func (s *settlement) run() error {
	s.tellOfMissing()
	if name := s.trueName(); name != "" && !s.before.exists {
		s.restore(page.ListItem(page.Aliases, name))
	}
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
	s.settleSources(s.asked, s.changedNotes)
	if err := s.flush(); err != nil {
		return err
	}
	s.doubtNow(s.shaken)
	return s.tidy()
}

func (s *settlement) settle(key page.Key) {
	isGoing := func(w *history.Write) bool { return s.op.isJustCancelled(w) && s.Holds(w.Part) }
	switch kind := key.Kind(); {
	case isWords(key) && s.isKept(key) && slices.ContainsFunc(s.asked[key], isGoing):
		s.leaveUnresolved(describePart(page.Part{Key: key, Text: s.Get(key)}) +
			" stays, as a merge took it for somebody else's; edit it by hand")
	case kind == history.Mark:
		s.settleMarks(key)
	case kind == page.Entry || kind == page.Now || kind == page.Summary:
		s.settleVersions(key)
	default:
		s.settleShared(key)
	}
}

// settleShared is for a part that several notes may rely on. It stays while any of them does.
func (s *settlement) settleShared(key page.Key) {
	asked := s.asked[key]
	part := asked[len(asked)-1].Part
	isTrueName := key.Kind() == page.Aliases && key == page.ListItem(page.Aliases, s.trueName()).Key
	wasOurs := !isLabel(key) || slices.ContainsFunc(s.writesOf(key), s.op.stood)
	switch {
	case s.isKept(key):
	case !wasOurs && s.Holds(part):
		s.pin(history.AsKept(part))
	case slices.ContainsFunc(asked, s.op.isRevived):
		s.restore(part)
	case !isTrueName:
		s.release(part)
	}
}

// shake notes that an entry no longer holds.
func (s *settlement) shake(id string) {
	event := "retracted"
	if s.op.update.Undoes != "" {
		event = "undone"
	}
	s.shaken = append(s.shaken, shakenNote{id, event})
}

// stood reports whether a write stood before the operation.
func (op *operation) stood(w *history.Write) bool { return w.Stands() != op.turned[w] }

func (op *operation) isJustCancelled(w *history.Write) bool { return op.turned[w] && !w.Stands() }

func (op *operation) isRevived(w *history.Write) bool { return op.turned[w] && w.Stands() }

// restore puts back a part that the page lacks.
func (e *editor) restore(part page.Part) {
	if e.Holds(part) || e.Get(part.Key) != "" {
		return
	}
	if err := e.Set(part); err != nil {
		e.remark(describePart(part) + " could not be put back: " + err.Error())
	}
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
	for _, entry := range entries {
		if id := page.EntryID(entry); counts[entry] == 1 && id != "" {
			ids = append(ids, id)
		}
	}
	return distinct(ids)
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
