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

// doubtNow says, in the result and for Check, that the page's Now may rest on one of some notes.
func (e *editor) doubtNow(shaken []shakenNote) {
	if len(shaken) == 0 || e.Get(page.NowKey) == "" {
		return
	}
	now := e.shown(page.NowKey)
	at := slices.IndexFunc(shaken, func(note shakenNote) bool { return now == nil || e.hasChangedSince(note.id, now) })
	if at < 0 {
		return
	}
	reason := "Now may rest on note " + shaken[at].id + ", which was " + shaken[at].event
	e.remark(reason + "; " + renewAdvice)
	e.log(page.Part{Key: history.DoubtKey, Text: e.Get(page.NowKey)}, origin{}).Old = reason
}

// hasChangedSince reports whether a note was there at the time of a write, and may have read otherwise than it does.
func (e *editor) hasChangedSince(id string, w *history.Write) bool {
	key := page.Entry.Key(id)
	for _, version := range slices.Backward(e.writesOf(key)) {
		if version.Number < w.Number {
			return !page.Same(version.Text, e.Get(key))
		}
	}
	return len(e.writesOf(key)) == 0
}

const renewAdvice = "record a new Now, or the same one to confirm it"

// confirmNow logs that the Now which the page has was recorded once more. That is no change, and ends every doubt.
func (e *editor) confirmNow() {
	e.pin(page.Part{Key: history.ConfirmedKey, Text: e.op.update.Change.Time.Format(time.RFC3339Nano)})
}

// lastWordOnNow returns the latest write that gave or confirmed the page's Now, and its time. It may be nil.
func (e *editor) lastWordOnNow() (*history.Write, time.Time) {
	now := e.shown(page.NowKey)
	confirmations := e.writesOf(history.ConfirmedKey)
	if last := len(confirmations) - 1; last >= 0 && (now == nil || now.Number < confirmations[last].Number) {
		confirmed, _ := time.Parse(time.RFC3339Nano, confirmations[last].Text)
		return confirmations[last], confirmed
	}
	if now == nil {
		return nil, time.Time{}
	}
	change, _ := e.op.log.Change(now.Change)
	return now, change.Time
}

// NowsInDoubt says, of the pages of a catalog with these names, whose Now Check would doubt.
func (v Vault) NowsInDoubt(c *Catalog, names []string, changed map[string]time.Time) (map[string]bool, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	// What was written on a page that has gone may be on any page now.
	isWanted := func(file string) bool { return !c.ix.Has(file) || slices.Contains(names, c.ix.Name(file)) }
	inDoubt := map[string]bool{}
	err := v.withLog(func(log *history.Log) error {
		for _, finding := range operationOn(c.ix, log).doubtFindings(changed, isWanted) {
			inDoubt[c.ix.Name(finding.Path)] = true
		}
		return nil
	})
	return inDoubt, err
}

// doubtFindings returns a finding for each Now that may rest on a note which no longer holds, or on an
// item that has changed. The changes are given with their times, by item id. A new or edited Now ends a doubt.
func (op *operation) doubtFindings(changed map[string]time.Time, isWanted func(file string) bool) []Finding {
	reasons := map[*editor]string{}
	for _, doubt := range op.log.WithKey(history.DoubtKey) {
		if !doubt.Stands() || !isWanted(doubt.Page) {
			continue
		}
		e := op.homeOf(doubt)
		last, _ := e.lastWordOnNow()
		if e.Holds(page.Part{Key: page.NowKey, Text: doubt.Text}) && (last == nil || last.Number < doubt.Number) {
			reasons[e] = doubt.Old
		}
	}
	for _, item := range slices.Sorted(maps.Keys(changed)) {
		for _, w := range op.log.Citing([]string{item}, nil) {
			if !w.Stands() || !isWanted(w.Page) || (w.Key.Kind() != page.Entry && w.Key != page.NowKey) {
				continue
			}
			e := op.homeOf(w)
			last, written := e.lastWordOnNow()
			if last != nil && last.Number >= w.Number && written.Before(changed[item]) && e.Holds(w.Part) {
				reasons[e] = "Now may rest on item " + item + ", which has changed since"
			}
		}
	}

	var findings []Finding
	for e, reason := range reasons {
		if e.Get(page.NowKey) != "" {
			problem := reason + "; " + renewAdvice
			findings = append(findings, Finding{Path: e.path, Line: e.LineOf(page.NowKey), Problem: problem})
		}
	}
	return findings
}
