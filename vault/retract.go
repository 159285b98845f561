package vault

import (
	"context"
	"errors"
	"slices"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/vault/catalog"
	"github.com/rss-ingest/rss-ingest/vault/history"
	"github.com/rss-ingest/rss-ingest/vault/page"
)

const retractCommand = "retract"

// Retraction says what to take back: a note, or some items and feeds.
type Retraction struct {
	Note  string   // the id of a Timeline entry
	Items []string // all that was recorded from the items with these ids
	Feeds []string // all that was recorded from the feeds with these ids
	// URLs are those of the items. By them, notes are found of which the log knows nothing.
	URLs []string
}

// ErrNothingToRetract is returned when no page has anything of ours that a Retraction covers.
var ErrNothingToRetract = errors.New("nothing that was recorded rests on it")

// Retract takes back a note, or all that rests on an item or a feed. A source goes with the last note that cites
// it, and a Now or an entry gives way to the one that it replaced. An entry in other words than ours is marked.
func (v Vault) Retract(ctx context.Context, what Retraction, dryRun bool) (Report, error) {
	what.Note = BareID(what.Note)
	return v.change(ctx, NewRun(retractCommand), dryRun, func(op *operation) error { return op.retract(what) })
}

func (op *operation) retract(what Retraction) error {
	if err := op.requireVault(); err != nil {
		return err
	}
	covered := op.covered(what)
	anyStood := slices.ContainsFunc(covered, (*history.Write).Stands)
	// What git has brought back is retracted anew, so that this retraction can be undone too.
	for _, w := range covered {
		if op.isBack(w) {
			op.setState(w, "")
		}
	}
	op.turn(covered, op.update.Change.ID)
	for e, ids := range op.unlogged(what) {
		for _, id := range ids {
			op.settlementOf(e).markRetracted(id)
		}
	}
	if err := op.settleAll(); err != nil {
		return err
	}
	if !anyStood && len(op.report(false).Pages) == 0 {
		return ErrNothingToRetract
	}
	return nil
}

// isBack reports whether a write was cancelled, and its page has it as if it had not been.
func (op *operation) isBack(w *history.Write) bool {
	if w.Stands() || !isPart(w.Key) {
		return false
	}
	e := op.homeOf(w)
	isOfItsNote := !w.Key.Kind().IsSource() || e.hasNote(w.Note)
	return e.Holds(w.Part) && isOfItsNote && e.shown(w.Key) == w
}

// covered spares the tags and summary that came with a note, as they are about the whole page.
// They go with a bad item or feed, from which nothing can be trusted. An alias is a page's name, and always stays.
func (op *operation) covered(what Retraction) []*history.Write {
	writes := op.log.Citing(what.Items, what.Feeds)
	spared := []page.Kind{page.Aliases}
	if what.Note != "" {
		writes = op.log.OfNotes(what.Note)
		spared = append(spared, page.Tags, page.Summary)
	}
	return slices.DeleteFunc(writes, func(w *history.Write) bool { return slices.Contains(spared, w.Key.Kind()) })
}

// unlogged returns, by page, the ids of the entries that a retraction covers and
// the log lacks. Another workspace has written them, or the log was lost.
// A page that has such a note as prose, as the first release wrote them, is left unresolved.
func (op *operation) unlogged(what Retraction) map[*editor][]string {
	found := map[*editor][]string{}
	isUnlogged := func(id string) bool { return id != "" && len(op.log.WithKey(page.Entry.Key(id))) == 0 }
	if isUnlogged(what.Note) {
		if e := op.pageOfNote(what.Note); e != nil {
			found[e] = []string{what.Note}
		}
	}
	for e, keys := range op.pagesCiting(what.URLs) {
		isInEntry := map[string]bool{}
		for _, note := range e.Notes() {
			for _, cited := range note.Citations {
				key := page.URLKey(cited.URL)
				isInEntry[key] = true
				if keys[key] && isUnlogged(note.ID) {
					found[e] = append(found[e], note.ID)
				}
			}
		}
		for key := range keys {
			listed := page.Listed.Key(key)
			if !isInEntry[key] && e.Get(listed) != "" && len(op.log.WithKey(listed)) == 0 {
				e.leaveUnresolved("it lists the source for text that is in no entry and not in the log; " +
					"edit that by hand")
			}
		}
	}
	return found
}

// pagesCiting returns those of our pages that cite any of some URLs, each with the keys of the ones that it cites.
func (op *operation) pagesCiting(urls []string) map[*editor]map[string]bool {
	found := map[*editor]map[string]bool{}
	if len(urls) == 0 {
		return found
	}
	pages := op.ix.Describe()
	citations := catalog.CitationsOf(pages)
	for _, address := range urls {
		key := sourceKey(address)
		for _, at := range citations.Citing(key) {
			if !link.IsHTTP(address) || !pages[at].IsWritable() || !pages[at].IsTopic() {
				continue
			}
			e := op.editor(pages[at].Path)
			if found[e] == nil {
				found[e] = map[string]bool{}
			}
			found[e][key] = true
		}
	}
	return found
}
