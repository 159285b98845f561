package vault

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/rss-ingest/rss-ingest/vault/history"
)

// draft is a page that a plan has opened, with the edits made to it so far.
type draft struct {
	document
	plan   *plan
	page   string
	before snapshot

	like    fs.FileInfo // the file whose mode and owner the page gets
	deleted bool
	// last is set on a page that gives up its text to another, which must be written before it.
	last bool

	result  Result
	remarks []string
}

// snapshot is a page as it was read. The info is nil when there was none.
type snapshot struct {
	text string
	info fs.FileInfo
}

func (ix *index) snapshot(page string) (snapshot, error) {
	info, err := os.Lstat(ix.abs(page))
	switch {
	case ix.dir == "" || errors.Is(err, fs.ErrNotExist):
		return snapshot{}, nil
	case err != nil:
		return snapshot{}, err
	case !info.Mode().IsRegular():
		return snapshot{}, errors.New("not a regular file; use another page name")
	}
	text, err := readPage(ix.abs(page))
	return snapshot{text, info}, err
}

// checksum is "" for a page that does not exist.
func (s snapshot) checksum() string {
	if s.info == nil {
		return ""
	}
	return checksum(s.text)
}

func (d *draft) exists() bool { return d.before.info != nil }

func (d *draft) action() string {
	switch {
	case d.exists() && d.deleted:
		return Removed
	case !d.exists() && !d.deleted && d.text != "":
		return Created
	case d.exists() && d.text != d.before.text:
		return Updated
	}
	return Unchanged
}

// setText gives the draft the whole text of a page that moves here.
func (d *draft) setText(text string) error {
	parsed, err := parse(text)
	if err != nil {
		return d.explain(err)
	}
	d.document = parsed
	d.deleted = false
	return nil
}

func (d *draft) explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", d.page, cause(err))
}

func (d *draft) remark(remark string) {
	if !slices.Contains(d.remarks, remark) {
		d.remarks = append(d.remarks, remark)
	}
}

// ours returns the pieces of the page that the log accounts for.
func (d *draft) ours() history.Pieces { return d.plan.state.Of(d.page) }

// log adds a step about this page to the plan's change. The frames that were made for it come first.
func (d *draft) log(step history.Step) {
	d.logFrames()
	step.Page = d.page
	step.Change = d.plan.change.ID
	d.plan.addStep(step)
}

func (d *draft) logFrames() {
	for _, frame := range d.newFrames {
		d.plan.addStep(history.Step{
			Action: history.Put, Page: d.page, Key: frame.Key, Old: frame.Old, Spacing: frame.Spacing, Fresh: true,
		})
	}
	d.newFrames = nil
}

// forget gives up a piece for good, whatever is undone later.
func (d *draft) forget(key string) {
	d.plan.addStep(history.Step{Action: history.Forget, Page: d.page, Key: key})
}

// origin is the note and the items that a piece comes with.
type origin struct {
	note  string
	cites []history.Cite
}

// logPut says that we wrote a piece. It is fresh if the page had none in its place.
func (d *draft) logPut(piece history.Piece, from origin, fresh bool) {
	if fresh {
		d.forgetDeleted(piece)
	}
	d.log(history.Step{
		Action: history.Put, Key: piece.Key, Text: piece.Text, Old: piece.Old, Spacing: piece.Spacing,
		Fresh: fresh, Carried: piece.Carried, Note: from.note, Cites: from.cites,
	})
}

// forgetDeleted is called for a piece that the page lacks. If the log counts an older one as ours, a person
// has deleted that, and it must not come back when this one goes. A source that older notes cite may.
func (d *draft) forgetDeleted(piece history.Piece) {
	if _, isOurs := d.ours()[piece.Key]; !isOurs {
		return
	}
	cited := map[string]bool{}
	for url := range urlsIn(d.before.text) {
		cited[urlKey(url)] = true
	}
	if !isSourceOf(cited, piece) {
		d.forget(piece.Key)
	}
}

// put writes a piece whose place is free. If its place is taken, it relies on what is there.
func (d *draft) put(piece history.Piece, from origin) error {
	if d.isTaken(piece) {
		d.relyOn(piece.Key, from)
		return nil
	}
	spacing, err := d.insert(piece, nil)
	if err != nil {
		return err
	}
	piece.Spacing = spacing
	d.logPut(piece, from, true)
	return nil
}

// relyOn logs that one more note needs a piece, which then stays until the last of them goes.
func (d *draft) relyOn(key string, from origin) {
	if piece, isOurs := d.ours()[key]; isOurs {
		d.logPut(piece, from, false)
	}
}

// putOrReplace is put for a piece that takes the place of the one that we wrote before.
// It reports false, and changes nothing, when that place has somebody else's text.
func (d *draft) putOrReplace(piece history.Piece, from origin) (bool, error) {
	if !d.isTaken(piece) || d.has(piece) && d.ours()[piece.Key].Text == piece.Text {
		return true, d.put(piece, from)
	}
	old, isOurs := d.ours()[piece.Key]
	if !isOurs || old.Carried || !d.replace(old, piece.Text, nil) {
		return d.has(piece), nil
	}
	d.logPut(piece, from, false)
	return true, nil
}
