package vault

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"github.com/rss-ingest/rss-ingest/vault/catalog"
	"github.com/rss-ingest/rss-ingest/vault/history"
	"github.com/rss-ingest/rss-ingest/vault/page"
)

// editor is a page that an operation has opened, with the edits made to it so far and what the log has on it.
type editor struct {
	*page.Page
	op      *operation
	path    string
	before  snapshot
	refusal error // why the page cannot be written

	like      string // the page whose mode, owner and attributes the file gets
	isDeleted bool
	isLast    bool // it gives up its text to another page, which must be written first
	isNamed   bool // the caller named it, so it is reported even if it stays as it is

	isRecognised bool // it has been given the writes that the log had under its former paths
	isTraced     bool // the writes that it no longer has have been looked for
	isFollowed   bool // so has the page that its name leads to
	settlement   *settlement

	result  Result
	remarks []string
}

// snapshot is a page as it was read.
type snapshot struct {
	text   string
	exists bool
}

// checksum is "" for a page that does not exist.
func (s snapshot) checksum() string {
	if !s.exists {
		return ""
	}
	return page.Checksum(s.text)
}

func readSnapshot(ix *catalog.Index, file string) (found snapshot, isReadOnly bool, err error) {
	if err := ix.CheckPath(file); err != nil {
		return snapshot{}, false, err
	}
	info, err := os.Lstat(ix.Abs(file))
	switch {
	case ix.Root == "" || errors.Is(err, fs.ErrNotExist):
		return snapshot{}, false, nil
	case err != nil:
		return snapshot{}, false, err
	case !info.Mode().IsRegular():
		return snapshot{}, false, errors.New("not a regular file; use another page name")
	}
	content, err := ix.ReadFile(file)
	return snapshot{content, true}, info.Mode()&0o200 == 0, err
}

// editor returns the editor of a page, which need not exist or be one that we may write.
func (op *operation) editor(file string) *editor {
	if e := op.byPath[file]; e != nil {
		return e
	}
	e := &editor{op: op, path: file}
	op.byPath[file] = e
	op.editors = append(op.editors, e)

	before, isReadOnly, err := readSnapshot(op.ix, file)
	e.before = before
	if before.exists {
		e.like = file
	}
	err = cmp.Or(err, e.setText(before.text))
	if isReadOnly && err == nil {
		err = errReadOnly
	}
	e.refusal = cmp.Or(op.ix.CheckWritable(file), e.explain(err))
	return e
}

var errReadOnly = errors.New("the page is read-only; make it writable or use another page")

// open is editor for a page that the caller means to change. One that is read-only is refused only if it does change.
func (op *operation) open(file string) (*editor, error) {
	e := op.editor(file)
	if errors.Is(e.refusal, errReadOnly) {
		return e, nil
	}
	return e, e.refusal
}

func (op *operation) openNamed(name string) (*editor, error) {
	file, err := op.ix.Find(name)
	if err != nil {
		return nil, err
	}
	return op.openPage(file)
}

// openPage is open for the file that a name has led to. If that is a stub, the page that it
// points to has been deleted, and it becomes a page again: what is written on a stub is not found.
func (op *operation) openPage(file string) (*editor, error) {
	e, err := op.open(file)
	if err != nil {
		return e, err
	}
	e.recognise()
	if e.IsStub() {
		err = e.explain(e.setText(e.ReadStub().WithoutPointers()))
	}
	return e, err
}

// setText gives the page a whole new text. If that cannot be edited safely, it can still be read.
func (e *editor) setText(content string) (err error) {
	e.isDeleted = false
	e.Page, err = page.Parse(content)
	if err != nil {
		e.Page = page.Read(content)
	}
	return err
}

func (e *editor) canBeWritten() bool { return e.refusal == nil }

func (e *editor) delete() {
	_ = e.setText("")
	e.isDeleted = true
}

func (e *editor) current() snapshot {
	return snapshot{e.Text(), !e.isDeleted && (e.before.exists || e.Text() != "")}
}

func (e *editor) action() string {
	switch now := e.current(); {
	case now == e.before:
		return Unchanged
	case !now.exists:
		return Removed
	case !e.before.exists:
		return Created
	}
	return Updated
}

func (e *editor) diff() string {
	if e.action() == Removed {
		return udiff.Unified("a/"+e.path, "/dev/null", e.before.text, "")
	}
	return udiff.Unified("a/"+e.path, "b/"+e.path, e.before.text, e.Text())
}

func (e *editor) explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", e.path, catalog.Cause(err))
}

func (e *editor) remark(remark string) {
	// A page may have thousands of notes of which the same is to be said.
	const most = 5
	switch {
	case slices.Contains(e.remarks, remark):
	case len(e.remarks) < most:
		e.remarks = append(e.remarks, remark)
	case len(e.remarks) == most:
		e.remarks = append(e.remarks, "…")
	}
}

// leaveUnresolved tells of something that was to be taken back, and may still show as true.
func (e *editor) leaveUnresolved(remark string) {
	e.result.Unresolved = true
	e.remark(remark)
}

// flush makes the edits that wait, and logs what had to be added to hold them.
func (e *editor) flush() error {
	wasThere := e.current().exists
	remarks, err := e.Flush()
	for _, remark := range remarks {
		e.remark(remark)
	}
	if !wasThere && e.Text() != "" {
		e.isDeleted = false
		e.Scaffolds = append(e.Scaffolds, history.FileScaffold)
	}
	for _, scaffold := range e.Scaffolds {
		e.log(page.Part{Key: history.ScaffoldKey, Text: scaffold}, origin{})
	}
	e.Scaffolds = nil
	return e.explain(err)
}

// tidy takes out the headings, fields and file that we made, and that hold nothing any more.
func (e *editor) tidy() error {
	var scaffolds []string
	for _, w := range e.writesOf(history.ScaffoldKey) {
		scaffolds = append(scaffolds, w.Text)
	}
	if err := e.Tidy(scaffolds); err != nil {
		return e.explain(err)
	}
	if slices.Contains(scaffolds, history.FileScaffold) && e.IsEmpty(e.trueName()) {
		e.delete()
	}
	return nil
}

// trueName returns the alias that we gave the page because its file cannot have its name, or "".
// That is no note's, and lasts as the page does.
func (e *editor) trueName() string {
	for _, w := range e.op.log.AllOn(e.path) {
		if w.Key.Kind() == page.Aliases && catalog.IsTrueName(e.path, page.ItemValue(w.Part)) {
			return page.ItemValue(w.Part)
		}
	}
	return ""
}
