package vault

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/parallel"
	"github.com/rss-ingest/rss-ingest/vault/catalog"
	"github.com/rss-ingest/rss-ingest/vault/page"
)

// Finding is a problem that Check found. Line counts from 1, and is 0 for a whole file or folder.
type Finding struct {
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Problem string `json:"problem"`
	Twin    string `json:"twin,omitempty"` // the name of the page that this one likely doubles
}

const danglingLink = "dangling link"

// Check returns the problems of our pages: those under agent/, and those that we have written on. With all, it
// looks at every page. The most pressing come first. Changed says when cited items last changed, by their ids.
func (v Vault) Check(all bool, changed map[string]time.Time) ([]Finding, error) {
	var findings []Finding
	err := v.inspect(Run{}, func(op *operation) error {
		if err := op.requireVault(); err != nil {
			return err
		}
		c := newChecker(op, all)
		doubts := op.doubtFindings(changed, func(string) bool { return true })
		findings = slices.Concat(c.layoutProblems(), c.twinProblems(), doubts)
		files := op.ix.Pages
		if all {
			files = slices.Concat(files, op.ix.Canvases())
		}
		findings = append(findings, slices.Concat(parallel.Map(files, c.fileProblems)...)...)
		slices.SortFunc(findings, func(a, b Finding) int {
			return cmp.Or(c.urgency(b)-c.urgency(a),
				cmp.Compare(a.Path, b.Path), a.Line-b.Line, cmp.Compare(a.Problem, b.Problem))
		})
		return nil
	})
	return append([]Finding{}, slices.Compact(findings)...), err
}

// checker looks at the pages of a vault. It can look at several at once.
type checker struct {
	ix          *catalog.Index
	all         bool
	written     map[string]bool // the owner's pages that the log has writes on
	attachments map[string]bool // by the NameKey of their names
}

func newChecker(op *operation, all bool) checker {
	c := checker{ix: op.ix, all: all, written: map[string]bool{}, attachments: map[string]bool{}}
	for _, file := range op.ix.Pages {
		c.written[file] = !c.isAsked(file) && op.log.Knows(file)
	}
	for _, file := range op.ix.Attachments {
		c.attachments[catalog.NameKey(path.Base(file))] = true
	}
	op.ix.IsAlias("") // the index fills itself in now, and not while it is shared
	return c
}

func (c checker) isAsked(file string) bool { return c.all || c.ix.Folders.IsAgentPage(file) }

// urgency is lowest for what people leave on purpose: links to pages they have yet to write.
func (c checker) urgency(f Finding) int {
	urgency := 0
	if !strings.HasPrefix(f.Problem, danglingLink) {
		urgency += 2
	}
	if c.ix.Folders.IsAgentPage(f.Path) {
		urgency++
	}
	return urgency
}

func findingOf(file string, err error) Finding {
	if at, ok := errors.AsType[page.LineError](err); ok {
		return Finding{Path: file, Line: at.Line, Problem: at.Problem}
	}
	return Finding{Path: file, Problem: catalog.Cause(err).Error()}
}

func (c checker) fileProblems(file string) []Finding {
	content, err := c.ix.ReadFile(file)
	if !c.isAsked(file) && !c.written[file] && !strings.Contains(content, page.AddedBy) {
		return nil
	}
	if err != nil {
		return []Finding{findingOf(file, err)}
	}
	findings := c.danglingLinks(file, content)
	if catalog.TrimExtension(file) != file {
		for _, problem := range c.pageProblems(file, content) {
			findings = append(findings, findingOf(file, problem))
		}
	}
	return findings
}

func (c checker) pageProblems(file, content string) []error {
	p, err := page.Parse(content)
	if err != nil {
		return []error{err}
	}
	// A person's own Sources section owes the frontmatter nothing, and nor does a generated page's.
	isTopicOfOurs := c.ix.Folders.IsAgentPage(file) && !catalog.IsUnder(file, c.ix.Folders.Digests())
	if p.IsStub() || (!p.HasSourcesField() && !isTopicOfOurs) {
		return nil
	}
	problems := p.SourceProblems()
	for _, note := range p.Notes() {
		if note.Unverified() != "" && note.Status == "" {
			problem := fmt.Sprintf("note %s is unverified (%s); replace or retract it", note.ID, note.Unverified())
			problems = append(problems, page.LineError{Line: p.LineOf(page.Entry.Key(note.ID)), Problem: problem})
		}
	}
	return problems
}

// danglingLinks returns the links to no page, and those to a block that their page lacks.
func (c checker) danglingLinks(file, content string) []Finding {
	if !strings.Contains(content, "[[") && !strings.Contains(content, ".md") {
		return nil
	}
	var findings []Finding
	for _, found := range catalog.LinksIn(file, content) {
		target := found.Target
		pages := c.ix.Linked(file, target)
		advice := "create the page or mend the link"
		switch {
		case len(pages) == 1 && strings.HasPrefix(found.Anchor, "^") && !c.ix.Read(pages[0]).HasAnchor(found.Anchor):
			target += "#" + found.Anchor
			advice = "the page no longer has that block"
		case len(pages) > 0 || target == "" || strings.Contains(target, "{{") || strings.Contains(target, "<%"):
			continue
		case c.attachments[catalog.NameKey(path.Base(target))] || c.ix.IsAlias(target):
			continue
		}
		problem := danglingLink + " [[" + prose.Clean(strings.TrimPrefix(target, "/")) + "]]; " + advice
		findings = append(findings, Finding{Path: file, Line: found.Line, Problem: problem})
	}
	return findings
}

func (c checker) layoutProblems() []Finding {
	var findings []Finding
	flat := c.ix.Folders.NewPages()
	for _, file := range slices.Concat(c.ix.Pages, c.ix.Attachments) {
		if folder := path.Dir(file); catalog.IsUnder(folder, flat) {
			problem := "a subfolder of " + flat + "/, where pages lie flat; move its files up"
			findings = append(findings, Finding{Path: folder, Problem: problem})
		}
	}
	for _, symlink := range c.ix.Symlinks {
		if err := c.ix.CheckSymlink(symlink); err != nil {
			findings = append(findings, Finding{Path: symlink, Problem: strings.TrimPrefix(err.Error(), symlink+" ")})
		}
	}
	for folder, err := range c.ix.Unreadable {
		findings = append(findings, findingOf(folder, err))
	}
	return slices.DeleteFunc(findings, func(f Finding) bool { return !c.isAsked(f.Path + "/") })
}

func (c checker) twinProblems() []Finding {
	var findings []Finding
	for file, other := range c.ix.Twins(c.isAsked) {
		twin := c.ix.Name(other)
		findings = append(findings, Finding{Path: file, Problem: "likely a twin of [[" + twin + "]]", Twin: twin})
	}
	return findings
}
