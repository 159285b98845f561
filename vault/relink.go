package vault

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/vault/catalog"
	"github.com/rss-ingest/rss-ingest/vault/history"
	"github.com/rss-ingest/rss-ingest/vault/page"
)

// leaveStub mends the links to a page that has moved, but for those on the ignored pages. If any must stay
// as it is, or the stub has text that could not move, it takes the page's place. Its text is returned, or "".
func (op *operation) leaveStub(from, to *editor, stub page.Stub, ignored []string) (string, error) {
	var remaining []page.Link
	if !strings.EqualFold(from.path, to.path) {
		var err error
		remaining, err = op.relink(from, to, ignored)
		if err != nil {
			return "", err
		}
	}
	hasText := strings.TrimSpace(stub.Front+stub.Body) != ""
	if len(remaining) == 0 && !hasText {
		from.delete()
		return "", nil
	}

	stub.Target = op.ix.Name(to.path)
	for _, found := range remaining {
		hasMoved := found.Anchor != "" && to.HasAnchor(found.Anchor) && !page.Read(stub.Body).HasAnchor(found.Anchor)
		if hasMoved && !slices.Contains(stub.Anchors, found.Anchor) {
			stub.Anchors = append(stub.Anchors, found.Anchor)
		}
	}
	if hasText {
		from.remark("a stub stays, with what could not be moved whole")
	} else {
		from.remark("a stub stays, for links that are not ours to change")
	}
	err := from.setText(stub.String())
	return from.Text(), from.explain(err)
}

// relink points the links that lead to one page at another, in the text that we wrote. It returns those that are left.
func (op *operation) relink(from, to *editor, ignored []string) (remaining []page.Link, err error) {
	// The other page may have got such links just now.
	files := append(op.ix.LinkingTo(from.path, nil), to.path)
	slices.Sort(files)
	for _, file := range slices.Compact(files) {
		if slices.Contains(ignored, file) {
			continue
		}
		content := op.ix.Read(file).Text()
		if op.ix.Has(file) && op.ix.IsWritable(file) {
			e := op.editor(file)
			if err := e.mendLinks(from.path, to.path); err != nil {
				return nil, err
			}
			content = e.Text()
		}
		for _, found := range catalog.LinksIn(file, content) {
			if slices.Contains(op.ix.Linked(file, found.Target), from.path) {
				remaining = append(remaining, found)
			}
		}
	}
	return remaining, nil
}

func (e *editor) mendLinks(from, to string) error {
	if !e.canBeWritten() || e.IsStub() {
		return nil
	}
	ix := e.op.ix
	mend := func(inside string) string {
		target := page.ReadLink(inside).Target
		if target == "" || !slices.Equal(ix.Linked(e.path, target), []string{from}) {
			return inside
		}
		return strings.Replace(inside, target, ix.Name(to), 1)
	}
	for _, w := range e.allWrites() {
		if !isPart(w.Key) || w.Key.Kind().InFront() || !strings.Contains(w.Text, "[[") || !e.Holds(w.Part) {
			continue
		}
		old := e.Get(w.Key)
		if mended := page.RewriteLinks(old, mend); mended != old {
			_ = e.Set(page.Part{Key: w.Key, Text: mended}) // only a list refuses
			e.log(page.Part{Key: history.Line.Key(""), Text: mended}, origin{}).Old = old
		}
	}
	return e.flush()
}

// unmendLinks takes back the links that a move mended, on the lines that are still as it left them.
func (op *operation) unmendLinks(made []*history.Write) error {
	swaps := map[*editor]map[string]string{}
	for _, w := range made {
		if w.Key.Kind() != history.Line {
			continue
		}
		e := op.editor(w.Page)
		if swaps[e] == nil {
			swaps[e] = map[string]string{}
		}
		old := strings.Split(w.Old, "\n")
		for i, line := range strings.Split(w.Text, "\n") {
			if i < len(old) && line != old[i] {
				swaps[e][strings.TrimRight(line, " \t")] = strings.TrimRight(old[i], " \t")
			}
		}
	}
	for e, lines := range swaps {
		if !e.canBeWritten() {
			continue
		}
		if err := cmp.Or(e.flush(), e.explain(e.SwapLines(lines))); err != nil {
			return err
		}
	}
	return nil
}
