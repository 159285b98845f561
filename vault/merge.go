package vault

import (
	"context"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/vault/history"
)

// Merge moves the notes, sources, tags and aliases of one page to another, which gets
// its name as an alias. Links are mended as by Rename. Repeating it changes nothing.
func (v Vault) Merge(ctx context.Context, from, into string, dryRun bool) (Report, error) {
	report, err := v.update(ctx, NewRun("merge"), dryRun, func(p *plan) error { return p.merge(from, into) })
	return withoutUntouched(report), err
}

func (p *plan) merge(fromName, intoName string) error {
	into, err := p.openNamed(intoName)
	if err != nil {
		return err
	}
	from, err := p.openNamed(fromName)
	if err != nil || from == into {
		return err
	}
	if err := p.loadAll(); err != nil {
		return err
	}
	if _, err := from.list(sourcesKey); err != nil {
		return from.explain(err)
	}
	merge := history.Step{Action: history.Merge, To: into.page, Old: from.text, Pieces: from.ours().InOrder()}

	m := merger{from: from, into: into, moved: map[string]bool{}}
	for _, piece := range from.contents() {
		if err := m.carry(piece); err != nil {
			return into.explain(err)
		}
	}
	for _, piece := range from.ours().InOrder() {
		if !m.moved[piece.Key] && !history.IsFrame(piece.Key) {
			from.log(history.Step{Action: history.Forget, Key: piece.Key})
		}
	}
	from.log(merge)
	mergeStep := len(p.steps) - 1
	for _, step := range m.arrivals {
		into.log(step)
	}
	into.relyOnTrueNames(origin{})
	into.addAlias(stem(from.page))

	from.last = true
	_, leftover := cutFields(from.front(), aliasesKey, tagsKey, summaryKey, sourcesKey)
	stub := p.leaveStub(from, into, withLF(leftover), history.Step{})
	p.steps[mergeStep].Text = stub
	return nil
}

// merger carries pieces from one page into another.
type merger struct {
	from, into *draft
	moved      map[string]bool // the keys of the pieces that are ours on both pages
	arrivals   []history.Step  // what to log of the pieces that moved, once the merge itself is logged
}

// carry is given a piece of the page as it stands, which may or may not be one that we wrote.
func (m *merger) carry(piece history.Piece) error {
	known, isKnown := m.from.ours()[piece.Key]
	isKnown = isKnown && known.Text == piece.Text
	piece.Carried = !isKnown || known.Carried

	if m.into.isTaken(piece) {
		_, isOursThere := m.into.ours()[piece.Key]
		other, isNeeded := m.otherForm(piece)
		if !isNeeded || m.into.has(other) || m.into.has(piece) {
			m.moved[piece.Key] = isKnown && isOursThere && m.into.has(piece)
			return nil
		}
		if piece.Carried {
			return m.into.put(other, origin{}) // a person's text does not go when an item is retracted
		}
		return m.into.put(other, origin{cites: known.Cites})
	}
	if !isKnown {
		return m.into.put(piece, origin{})
	}

	m.into.forgetDeleted(piece)
	spacing, err := m.into.insert(piece, nil)
	m.moved[piece.Key] = true
	m.arrivals = append(m.arrivals, history.Step{
		Action: history.Amend, Key: piece.Key, Old: piece.Text, Text: piece.Text, Spacing: spacing, Fresh: true,
	})
	return err
}

// otherForm returns how to keep a piece whose place on the other page is taken, unless nothing is lost with it.
func (m *merger) otherForm(piece history.Piece) (other history.Piece, isNeeded bool) {
	text := piece.Text
	switch kind := kindOf(piece.Key); {
	case kind == nowPiece && !piece.Carried:
		// As an entry it has a date, and so stays true.
		id := checksum(m.from.page, text)[:NoteIDLength]
		day := m.from.plan.change.Time.Format(time.DateOnly)
		entry := "- " + day + dateSeparator + "As " + prose.Escape(stem(m.from.page)) +
			" had it: " + closeSpans(prose.Clean(text)) + " ^" + id + "\n"
		return history.Piece{Key: keyOf(entryPiece, id), Text: entry}, true
	case kind == summaryKey && piece.Carried:
		text = prose.Escape(text) + "\n"
	case kind == entryPiece, piece.Carried && (kind == listedPiece || kind == sourcesKey):
		return history.Piece{Key: keyOf(kind, checksum(text)), Text: text, Carried: true}, true
	case kind != nowPiece:
		return history.Piece{}, false
	}
	return history.Piece{Key: proseKey(text), Text: text, Carried: true}, true
}

// reopenMerged puts a merged page back in its place. The log then takes its pieces out of the other page.
func (p *plan) reopenMerged(merge history.Step) error {
	d, added, err := p.vacate(merge)
	if err != nil {
		return err
	}
	p.ix.register(d.page, "")
	for _, piece := range merge.Pieces {
		d.ours()[piece.Key] = piece
	}
	p.addStep(history.Step{Action: history.Rename, Page: merge.Aside(), To: d.page})
	return d.setText(withAdded(merge.Old, added))
}
