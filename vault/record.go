package vault

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Record adds the entries to their pages and returns one result a page, in the
// order they are first named. It checks every entry before it writes, and
// returns all problems joined. Repeating a call changes nothing. A dry run
// returns diffs and creates nothing.
func (v Vault) Record(ctx context.Context, entries []Entry, dryRun bool) ([]Result, error) {
	if _, err := os.Stat(v.Dir); dryRun || err != nil {
		// The lock needs the folder, which only a call that will write may create.
		p, err := v.plan(entries)
		if err != nil {
			return nil, err
		}
		if dryRun || len(entries) == 0 {
			return p.results(dryRun), nil
		}
		if err := os.MkdirAll(v.Dir, 0o777); err != nil {
			return nil, fmt.Errorf("cannot create the vault %s: %w; name another folder with --vault", v.Dir, cause(err))
		}
	}
	unlock, err := lock(ctx, v.Dir)
	if err != nil {
		return nil, err
	}
	defer unlock()
	p, err := v.plan(entries)
	if err == nil {
		err = p.commit(ctx)
	}
	if err != nil {
		return nil, err
	}
	return p.results(false), nil
}

// plan is the changes of one call, worked out in memory.
type plan struct {
	ix      *index
	changes []*change
	respelt map[string]string // the new pages, by the key of the name that became their alias
}

// change is all that one call does to one page.
type change struct {
	page      string
	additions []addition
	before    snapshot
	after     outcome
	temp      string // holds after.text until it takes the page's place
}

// snapshot is a page as it was read. The info is nil when there was none.
type snapshot struct {
	text string
	info fs.FileInfo
}

func (v Vault) plan(entries []Entry) (*plan, error) {
	ix, err := v.list()
	if err != nil {
		return nil, err
	}
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = bareName(entry.Page)
	}
	p, known := &plan{ix: ix, respelt: map[string]string{}}, ix.lookup(names...)
	var problems []error
	for i, entry := range entries {
		a, faults := newAddition(entry)
		if err := p.assign(a, names[i], known[names[i]]); err != nil {
			faults = append(faults, err)
		}
		for _, fault := range faults {
			if len(entries) > 1 {
				fault = fmt.Errorf("entry %d: %w", i+1, fault)
			}
			problems = append(problems, fault)
		}
	}
	for _, c := range p.changes {
		err := v.checkWritable(ix, c.page)
		if err == nil {
			err = c.prepare(ix)
		}
		problems = append(problems, err)
	}
	return p, errors.Join(problems...)
}

// assign gives an addition to the page that name means, or to a new one.
func (p *plan) assign(a addition, name string, candidates []string) (err error) {
	if len(candidates) == 0 {
		if candidates, err = p.placeNew(name, &a); err != nil {
			return err
		}
	}
	page, err := p.ix.choose(name, candidates)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(p.changes, func(c *change) bool { return c.page == page })
	if i < 0 {
		i, p.changes = len(p.changes), append(p.changes, &change{page: page})
	}
	p.changes[i].additions = append(p.changes[i].additions, a)
	return nil
}

func (v Vault) checkWritable(ix *index, page string) error {
	for _, folder := range append([]string{agentFolder}, v.Writable...) {
		if inside, err := filepath.Rel(v.Dir, folder); err == nil && filepath.IsAbs(folder) {
			folder = inside
		}
		if folder = strings.Trim(filepath.ToSlash(folder), "/"); !filepath.IsLocal(folder) {
			continue
		}
		if folder, err := ix.follow(path.Clean(folder)); err == nil && ix.holds(folder, page) {
			return nil
		}
	}
	return fmt.Errorf("%s is outside %s/; record on a new page such as %q with [[%s]] in its note, or add %q to vault_writable in the config",
		page, agentFolder, stem(page)+" news", ix.name(page), path.Dir(page))
}

// prepare reads the page and works out its new text.
func (c *change) prepare(ix *index) (err error) {
	if c.before, err = ix.snapshot(c.page); err == nil {
		c.after, err = edit(c.before.text, c.additions)
	}
	if err == nil && c.action() == Updated && c.before.info.Mode()&0o200 == 0 {
		err = errors.New("the page is read-only; make it writable or use another page")
	}
	if err != nil {
		return fmt.Errorf("%s: %w", c.page, cause(err))
	}
	return nil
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
	text, err := new(pageReader).read(ix.abs(page), wholePage)
	return snapshot{text, info}, err
}

func (c *change) action() string {
	switch {
	case c.before.info == nil:
		return Created
	case c.before.text == c.after.text:
		return Unchanged
	}
	return Updated
}

func (p *plan) results(withDiffs bool) []Result {
	results := make([]Result, len(p.changes))
	for i, c := range p.changes {
		results[i] = Result{
			Page: p.ix.name(c.page), Path: c.page, Action: c.action(),
			Added: c.after.added, Remark: strings.Join(c.after.remarks, ". "),
		}
		if withDiffs {
			results[i].Diff = udiff.Unified("a/"+c.page, "b/"+c.page, c.before.text, c.after.text)
		}
	}
	return results
}
