package vault

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/vault/catalog"
	"github.com/rss-ingest/rss-ingest/vault/history"
	"github.com/rss-ingest/rss-ingest/vault/page"
)

// Merge moves the notes, sources, tags and aliases of one page to another, which gets its name as an alias.
// What cannot move whole stays, in a stub. Links are mended as by Rename. Repeating it changes nothing.
func (v Vault) Merge(ctx context.Context, from, into string, dryRun bool) (Report, error) {
	return v.change(ctx, NewRun("merge"), dryRun, func(op *operation) error { return op.merge(from, into) })
}

func (op *operation) merge(fromName, intoName string) error {
	into, err := op.openNamed(intoName)
	if err != nil {
		return err
	}
	from, err := op.openNamed(fromName)
	if err != nil {
		return err
	}
	if from == into {
		return nil
	}
	move := op.newMove(from, into)
	move.IsMerge = true
	move.Old = from.before.text
	if err := from.setText(page.WithOwnFootnotes(from.Text(), into.Text())); err != nil {
		return from.explain(err)
	}

	m := merger{from: from, into: into}
	for _, w := range from.allWrites() {
		from.has(w) // asking finds our prose, so that it moves as parts of its own
		into.keepIfPersons(w.Part)
	}
	stub := page.Stub{Body: m.carryBody(), Front: m.carryFront()}
	op.moveWrites(move, from, into)
	into.addAlias(catalog.Stem(from.path))
	if err := into.flush(); err != nil {
		return err
	}
	move.Stub, err = op.leaveStub(from, into, stub, nil)
	return err
}

// merger carries parts from one page into another.
type merger struct{ from, into *editor }

// keepIfPersons is called before a write of a part comes to the page. If a person has put that there, it stays theirs.
func (e *editor) keepIfPersons(part page.Part) {
	if isPart(part.Key) && e.Holds(part) && e.shown(part.Key) == nil && !e.isKept(part.Key) {
		e.pin(history.AsKept(part))
	}
}

// carryFront returns the lines of the frontmatter that stay.
func (m merger) carryFront() string {
	moved := map[page.Part]bool{}
	for _, part := range m.from.FrontParts() {
		moved[part] = m.carry(part)
	}
	return m.from.FrontWithout(moved)
}

// carryBody returns the text that stays.
func (m merger) carryBody() string {
	clashing := m.from.ClashingLabels(m.into.Page)
	var entries, others []page.Part
	for _, part := range m.from.BodyParts() {
		if part.Key.Kind() == page.Entry {
			entries = append(entries, part)
		} else {
			others = append(others, part)
		}
	}
	slices.Reverse(entries) // each goes above those of its day that came before

	var left []page.Part
	for _, part := range append(others, entries...) {
		hasLabel := func(label string) bool { return strings.Contains(strings.ToLower(part.Text), label) }
		isTiedToFolder := path.Dir(m.from.path) != path.Dir(m.into.path) && page.HasRelativeLinks(part.Text)
		if slices.ContainsFunc(clashing, hasLabel) || isTiedToFolder || !m.carry(part) {
			left = append(left, part)
		}
	}
	return page.BodyOf(left)
}

// carry reports whether the other page now has all that a part says.
func (m merger) carry(part page.Part) bool {
	ours := m.from.shown(part.Key)
	if ours == nil {
		m.into.keepIfPersons(part)
	}
	if !m.into.Holds(part) && m.into.Get(part.Key) != "" {
		return m.carryAside(part, ours)
	}
	if !m.into.Holds(part) && m.into.Set(part) != nil {
		return false
	}
	if ours == nil {
		m.into.log(history.AsKept(part), origin{})
	}
	return true
}

// carryAside is for a part whose place on the other page is taken. Ours is its write, or nil.
func (m merger) carryAside(part page.Part, ours *history.Write) bool {
	switch kind := part.Key.Kind(); {
	case kind == page.Entry:
		return false
	case kind.IsList():
		// Another spelling of a tag says the same, and our own wording of a source is no loss.
		return ours != nil || !kind.IsSource()
	case ours == nil && kind == page.Summary:
		return m.carry(page.ProsePart(prose.Escape(part.Text) + "\n"))
	case ours == nil:
		return m.carry(page.ProsePart(part.Text))
	case kind == page.Now:
		m.keepAsEntry(ours, part.Text)
	}
	m.into.log(page.Part{Key: part.Key}, origin{}).Replaces = ours.Number
	return true
}

// keepAsEntry gives a Now of ours a place in the Timeline, where it has a date and so stays true.
func (m merger) keepAsEntry(now *history.Write, content string) {
	op := m.into.op
	said, date := page.SplitNow(content)
	date = cmp.Or(date, op.update.Change.Time.Format(time.DateOnly))
	note := "As " + prose.Escape(catalog.Stem(m.from.path)) + " had it: " + prose.Clean(said) + "\n"
	entry := page.NewEntry(formerNowKey(now).Name(), date, note, nil, nil)
	_, _ = m.into.put(entry, origin{now.Note, op.log.CitesOf(now)}) // only a list refuses
}

// formerNowKey returns the key of the entry that a merge makes of a Now.
func formerNowKey(now *history.Write) page.Key {
	return page.Entry.Key(page.Checksum(strconv.FormatInt(now.Number, 10), now.Text)[:NoteIDLength])
}
