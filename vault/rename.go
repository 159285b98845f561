package vault

import (
	"context"
	"fmt"
	"path"
	"strings"

	"github.com/rss-ingest/rss-ingest/vault/catalog"
	"github.com/rss-ingest/rss-ingest/vault/history"
	"github.com/rss-ingest/rss-ingest/vault/page"
)

// Rename gives a page another name in its folder, and keeps the old one as an alias.
// It mends the links to the page, and leaves a stub for those that it may not mend.
func (v Vault) Rename(ctx context.Context, from, to string, dryRun bool) (Report, error) {
	return v.change(ctx, NewRun("rename"), dryRun, func(op *operation) error {
		return op.rename(from, catalog.BareName(to))
	})
}

func (op *operation) rename(from, to string) error {
	old, err := op.openNamed(from)
	if err != nil {
		return err
	}
	topic, safe, err := op.ix.Spell(strings.TrimPrefix(to, path.Dir(old.path)+"/"))
	if err != nil {
		return err
	}
	if safe == catalog.Stem(old.path) {
		return nil
	}
	if other := op.ix.Namesake([]string{topic, safe}, old.path); other != "" {
		return fmt.Errorf("%q is the name of %s; choose another, or join the two with vault merge", to, other)
	}
	// A stub with the name gives up its place, in whatever folder: two files with one name could not be told apart.
	file := path.Join(path.Dir(old.path), safe+".md")
	if stubs := op.ix.Linked(old.path, safe); len(stubs) > 0 && stubs[0] != old.path {
		file = stubs[0]
	}
	if path.Dir(file) != path.Dir(old.path) && page.HasRelativeLinks(old.Text()) {
		return fmt.Errorf("%s has that name, in a folder from which the page's links would lead astray", file)
	}
	renamed, err := op.open(file)
	if err != nil {
		return err
	}
	// Only a stub can be there, or the page itself on a file system that ignores case.
	if stub := renamed.ReadStub(); renamed.before.exists && (!renamed.IsStub() || stub.Front+stub.Body != "") {
		return fmt.Errorf("%s exists; rename the page to a third name first", renamed.path)
	}

	move := op.newMove(old, renamed)
	move.OverStub = renamed.before.exists
	op.ix.Register(renamed.path, "")
	move.Linked = op.ix.LinkingTo(renamed.path, nil)
	renamed.like = old.like
	_ = renamed.setText(old.Text()) // it has been parsed
	op.moveWrites(move, old, renamed)
	renamed.addAlias(catalog.Stem(old.path))
	renamed.addAlias(topic)
	if err := renamed.flush(); err != nil {
		return err
	}
	move.Stub, err = op.leaveStub(old, renamed, page.Stub{}, nil)
	return err
}

func (op *operation) newMove(from, to *editor) *history.Move {
	from.isLast = true
	// The log may still have an earlier page's writes under either path.
	from.trace()
	to.trace()
	op.update.Change.Move = &history.Move{From: from.path, To: to.path, LastWrite: op.log.NextNumber()}
	return op.update.Change.Move
}

// moveWrites hands a page's writes to the one that takes its text.
func (op *operation) moveWrites(move *history.Move, from, to *editor) {
	for _, w := range from.allWrites() {
		op.move(w, to)
		move.Writes = append(move.Writes, w.Number)
	}
}

// addAlias lets a page be found by a name that its file does not have.
func (e *editor) addAlias(name string) {
	if catalog.NameKey(name) != catalog.NameKey(catalog.Stem(e.path)) {
		e.addItem(page.Aliases, name, origin{})
	}
}
