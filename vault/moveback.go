package vault

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/sets"
	"github.com/rss-ingest/rss-ingest/vault/catalog"
	"github.com/rss-ingest/rss-ingest/vault/history"
	"github.com/rss-ingest/rss-ingest/vault/page"
)

// undoMove puts a merged or renamed page back in its place.
func (op *operation) undoMove(change history.Change) error {
	move := change.Move
	for _, later := range op.log.MovesAfter(change.ID) {
		// Only another merge into the same page leaves a merge as it is.
		isBeside := move.IsMerge && later.Move.IsMerge && later.Move.To == move.To
		isOfMove := func(file string) bool { return file == move.From || file == move.To }
		if isOfMove(later.Move.From) || (isOfMove(later.Move.To) && !isBeside) {
			return fmt.Errorf("the page has moved again; undo %s first", later.ID)
		}
	}
	to := op.destinationOf(change)
	if other := op.ix.Namesake([]string{catalog.Stem(move.From)}, move.From, to.path); other != "" {
		return fmt.Errorf("%s has the name %s by now; rename that page first", other, catalog.Stem(move.From))
	}
	from, err := op.open(move.From)
	if err != nil {
		return err
	}
	op.settlementOf(from)
	op.settlementOf(to)
	// What moves back from here on is moved in the log too, and is not to be looked for.
	from.isTraced = true
	from.like = cmp.Or(from.like, to.like)
	to.isLast = true

	if move.IsMerge {
		return op.unmerge(change, from, to)
	}
	return op.renameBack(move, from, to)
}

// reoccupy gives a page's text back to the place that it moved from, with what a person has added to its stub since.
func (e *editor) reoccupy(move *history.Move, content string) error {
	stub := e.ReadStub()
	left := page.Read(move.Stub).ReadStub()
	isFree := !e.before.exists || e.Text() == move.Old
	if !isFree && (!e.IsStub() || strings.TrimSpace(linesNotIn(stub.Front, left.Front)) != "") {
		return fmt.Errorf("%s has other text by now; rename that page first", move.From)
	}
	if added := strings.Trim(linesNotIn(stub.Body, left.Body), "\n"); !isFree && added != "" {
		content = strings.TrimSuffix(content, "\n") + "\n\n" + added + "\n"
	}
	e.op.ix.Register(e.path, "")
	return e.explain(e.setText(content))
}

func linesNotIn(content, other string) string {
	known := slices.Collect(strings.Lines(other))
	lines := slices.DeleteFunc(slices.Collect(strings.Lines(content)), func(line string) bool {
		return line != "\n" && slices.Contains(known, line)
	})
	return strings.Join(lines, "")
}

// renameBack moves a page to where it was, with all its later edits.
func (op *operation) renameBack(move *history.Move, old, renamed *editor) error {
	if renamed.path != move.To || !renamed.current().exists || !renamed.canBeWritten() {
		renamed.leaveUnresolved("the page has been moved or deleted by hand since, and stays where it is")
		return nil
	}
	if err := old.reoccupy(move, renamed.Text()); err != nil {
		return err
	}
	old.like = renamed.like
	hasMoved := sets.Of(move.Writes)
	for _, w := range renamed.allWrites() {
		if hasMoved[w.Number] || w.Number > move.LastWrite {
			op.move(w, old)
		}
	}
	renamed.delete()
	return nil
}

// relinkBack mends the links that were made to a page's new name before its rename was undone.
func (op *operation) relinkBack(move *history.Move) error {
	old, renamed := op.editor(move.From), op.editor(move.To)
	if !renamed.isDeleted || old.isDeleted {
		return nil
	}
	// Links that had the name before the rename are as they were, and need a stub only if they had one.
	ignored := move.Linked
	if move.OverStub {
		ignored = nil
	}
	_, err := op.leaveStub(renamed, old, page.Stub{}, ignored)
	return err
}

// destinationOf returns the page that a move led to. A person may have renamed it, and the alias shows to what.
func (op *operation) destinationOf(change history.Change) *editor {
	to := op.editor(change.Move.To)
	for _, w := range op.log.MadeBy(change.ID) {
		if w.Key.Kind() == page.Aliases && w.Stands() {
			to = op.homeOf(w)
		}
	}
	to.trace()
	return to
}
