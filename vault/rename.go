package vault

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/vault/history"
)

// Rename gives a page another name in its folder, and keeps the old one as an alias.
// It mends the links to the page, and leaves a stub for those that it may not mend.
func (v Vault) Rename(ctx context.Context, from, to string, dryRun bool) (Report, error) {
	report, err := v.update(ctx, NewRun("rename"), dryRun, func(p *plan) error { return p.rename(from, bareName(to)) })
	return withoutUntouched(report), err
}

func (p *plan) rename(from, to string) error {
	old, err := p.openNamed(from)
	if err != nil {
		return err
	}
	topic, err := p.ix.topicOf(strings.TrimPrefix(to, path.Dir(old.page)+"/"))
	if err != nil {
		return err
	}
	safe, err := fileStem(topic)
	if err != nil || safe == stem(old.page) {
		return err
	}
	for _, other := range slices.Concat(p.ix.lookupLoosely(topic), p.ix.lookup(safe)) {
		if page, _ := p.ix.settle(to, []string{other}); page != old.page {
			return fmt.Errorf("%q is the name of %s; choose another, or join the two with vault merge", to, other)
		}
	}
	if err := p.loadAll(); err != nil {
		return err
	}

	renamed, err := p.open(path.Join(path.Dir(old.page), safe+".md"))
	if err != nil {
		return err
	}
	// Only a stub can be there, or the page itself on a file system that ignores case.
	if renamed.exists() && !isStub(renamed.text) {
		return fmt.Errorf("%s exists; rename the page to a third name first", renamed.page)
	}
	if err := p.moveText(old, renamed); err != nil {
		return err
	}
	rename := history.Step{Action: history.Rename, To: renamed.page, Displaced: p.displace(renamed.page)}
	rename.Linked = p.ix.linkingTo(renamed.page, nil)
	rename.OverStub = renamed.exists()
	old.log(rename)
	move := len(p.steps) - 1
	renamed.addAlias(stem(old.page))
	renamed.addAlias(topic)
	stub := p.leaveStub(old, renamed, "", history.Step{})
	p.steps[move].Text = stub
	return nil
}

// displace moves aside what the log has on an earlier page of this name, and returns
// where to. Its notes may come back by an undo, and do not belong on the page that takes the name.
func (p *plan) displace(page string) string {
	if !slices.ContainsFunc(p.past, func(step history.Step) bool { return step.Page == page || step.To == page }) {
		return ""
	}
	aside := history.Step{Number: p.nextNumber()}.Aside()
	p.addStep(history.Step{Action: history.Rename, Page: page, To: aside})
	return aside
}

func (p *plan) openNamed(name string) (*draft, error) {
	page, err := p.ix.find(name)
	if err != nil {
		return nil, err
	}
	return p.open(page)
}

func (p *plan) moveText(from, to *draft) error {
	p.ix.register(to.page, "")
	to.like = from.like
	from.last = true
	from.deleted = true
	return to.setText(from.text)
}

// addAlias lets a page be found by a name that its file does not have.
func (d *draft) addAlias(name string) {
	if nameKey(name) != nameKey(stem(d.page)) {
		d.remarkOn("alias not added", d.put(textItem(aliasesKey, name), origin{}))
	}
}

// leaveStub mends the links to a page that has moved. If any must stay as it is, or some frontmatter
// is left over, a stub stays in the page's place: Obsidian follows no link to an alias.
// If the page moves back, undone is the rename that had moved it, and what was before that stays as it was.
func (p *plan) leaveStub(from, to *draft, leftover string, undone history.Step) (stub string) {
	linksRemain := false
	if nameKey(stem(from.page)) != nameKey(stem(to.page)) || path.Dir(from.page) != path.Dir(to.page) {
		linksRemain = p.relink(from.page, to.page, undone.Linked) || undone.OverStub
	}
	from.deleted = !linksRemain && isBlank(leftover)
	if from.deleted {
		return ""
	}
	link := "[[" + p.ix.name(to.page) + "]]"
	stub = "---\n" + movedToKey + ": " + renderInline(textNode(link), false) + "\n" + leftover +
		"---\n\nMoved to " + link + ".\n"
	from.parts = parts{text: stub}
	if linksRemain {
		from.remark("a stub stays, for links that are not ours to change")
	} else {
		from.remark("a stub stays, with the frontmatter that is not ours to move")
	}
	return stub
}

// isStub reports whether a page is a stub with nothing else on it.
func isStub(text string) bool {
	content, _ := split(text)
	_, rest := cutFields(content.front(), movedToKey)
	return rest == "" && strings.TrimSpace(content.body()) == "Moved to "+textOf(&readMeta(text).MovedTo)+"."
}

// vacate opens the place that a page has moved from, and returns what was added below its stub since.
func (p *plan) vacate(move history.Step) (d *draft, added string, err error) {
	d, err = p.open(move.Page)
	if err != nil || !d.exists() {
		return d, "", err
	}
	added, hasStub := strings.CutPrefix(d.text, move.Text)
	switch {
	case move.Text != "" && hasStub:
		return d, added, nil
	case isStub(d.text) || d.text == move.Old:
		return d, "", nil
	}
	return nil, "", fmt.Errorf("%s has other text by now; rename that page first", move.Page)
}

func withAdded(text, added string) string {
	if isBlank(added) {
		return text
	}
	return text + missingNewline(text) + added
}

// renameBack moves a page to where it was, with all its later edits. The function that
// it returns mends the links that were made to the new name since.
func (p *plan) renameBack(rename history.Step) (finish func(), err error) {
	page := rename.To
	for _, move := range slices.Concat(stepsAfter(p.moves, rename.Number), p.steps) {
		if move.Page == page && move.Change != "" && !p.undone[move.Change] {
			return nil, fmt.Errorf("the page has moved again; undo %s first", move.Change)
		}
		page = history.Follow(page, []history.Step{move}, p.undone)
	}
	if !p.ix.has(page) || !p.ix.isWritable(page) || page == rename.Page {
		return nil, nil
	}
	renamed, err := p.open(page)
	if err != nil {
		return nil, err
	}
	old, added, err := p.vacate(rename)
	if err != nil {
		return nil, err
	}
	if err := p.moveText(renamed, old); err != nil {
		return nil, err
	}
	renamed.log(history.Step{Action: history.Rename, To: old.page})
	finish = func() { p.leaveStub(renamed, old, "", rename) }
	return finish, old.setText(withAdded(old.text, added))
}
