package vault

import (
	"maps"
	"slices"
	"time"

	"github.com/rss-ingest/rss-ingest/vault/history"
	"github.com/rss-ingest/rss-ingest/vault/page"
)

// shakenNote is a note that no longer holds as it did, and what happened to it.
type shakenNote struct{ id, event string }

// mayRestOn reports whether the page has a Now that was written while it had a note.
func (e *editor) mayRestOn(id string) bool {
	if e.Get(page.NowKey) == "" {
		return false
	}
	now := e.shown(page.NowKey)
	versions := e.writesOf(page.Entry.Key(id))
	return now == nil || len(versions) == 0 || versions[0].Number < now.Number
}

// doubtNow says, in the result and for Check, that the page's Now may rest on one of some notes.
func (e *editor) doubtNow(shaken []shakenNote) {
	at := slices.IndexFunc(shaken, func(note shakenNote) bool { return e.mayRestOn(note.id) })
	if at < 0 {
		return
	}
	reason := "Now may rest on note " + shaken[at].id + ", which was " + shaken[at].event
	e.remark(reason + "; " + renewAdvice)
	e.log(page.Part{Key: history.DoubtKey, Text: e.Get(page.NowKey)}, origin{}).Old = reason
}

const renewAdvice = "record a new Now, or the same one to confirm it"

// doubts returns why the page's Now may no longer hold. Recording a Now, or editing it, ends them.
func (e *editor) doubts() []string {
	var reasons []string
	for _, doubt := range e.writesOf(history.DoubtKey) {
		if !doubt.Stands() || !e.Holds(page.Part{Key: page.NowKey, Text: doubt.Text}) {
			continue
		}
		if now := e.shown(page.NowKey); now == nil || now.Number < doubt.Number {
			reasons = append(reasons, doubt.Old)
		}
	}
	return reasons
}

// doubtFindings returns a finding for each Now that may rest on a note which no longer
// holds, or on an item that has changed. The changes are given with their times, by item id.
func (op *operation) doubtFindings(changed map[string]time.Time) []Finding {
	reasons := map[*editor]string{}
	for _, doubt := range op.log.WithKey(history.DoubtKey) {
		if e := op.editor(op.successor(doubt.Page)); doubt.Stands() && len(e.doubts()) > 0 {
			reasons[e] = e.doubts()[0]
		}
	}
	isBefore := func(w *history.Write, moment time.Time) bool {
		change, _ := op.log.Change(w.Change)
		return change.Time.Before(moment)
	}
	for _, item := range slices.Sorted(maps.Keys(changed)) {
		for _, w := range op.log.Citing([]string{item}, nil) {
			isClaim := w.Key.Kind() == page.Entry || w.Key == page.NowKey
			if !isClaim || !w.Stands() || !isBefore(w, changed[item]) {
				continue
			}
			e := op.homeOf(w)
			now := e.shown(page.NowKey)
			if now != nil && now.Number >= w.Number && e.Holds(w.Part) && isBefore(now, changed[item]) {
				reasons[e] = "Now may rest on item " + item + ", which has changed since"
			}
		}
	}

	var findings []Finding
	for e, reason := range reasons {
		findings = append(findings, Finding{Path: e.path, Line: e.LineOf(page.NowKey), Problem: reason + "; " + renewAdvice})
	}
	return findings
}
