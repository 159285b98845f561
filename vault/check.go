package vault

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/prose"
)

// suspect is a finding, unless it is about a link whose target turns out to be an alias.
type suspect struct {
	Finding
	target string
}

const danglingLink = "dangling link"

// Check returns the problems of the vault, the most pressing first: pages that
// Record would refuse, sources lists that disagree, subfolders where pages
// should lie flat, and dangling links.
func (v Vault) Check() ([]Finding, error) {
	ix, err := v.list()
	if err != nil {
		return nil, err
	}
	if ix.dir == "" {
		return nil, fmt.Errorf("the vault %s does not exist; name its folder with --vault", v.Dir)
	}
	attachments := map[string]bool{}
	for _, file := range ix.attachments {
		attachments[nameKey(path.Base(file))] = true
	}
	suspects := eachFile(ix, wholePage, func(page, text string, err error) (found []suspect) {
		if err != nil {
			return []suspect{{Finding: findingOf(page, err)}}
		}
		for _, problem := range pageProblems(page, text) {
			found = append(found, suspect{Finding: findingOf(page, problem)})
		}
		return append(found, ix.danglingLinks(page, text, attachments)...)
	})
	findings := append([]Finding{}, slices.Concat(ix.confirm(suspects), ix.layoutProblems(), ix.unreadable)...)
	slices.SortFunc(findings, func(a, b Finding) int {
		return cmp.Or(a.rank()-b.rank(), strings.Compare(a.Path, b.Path), a.Line-b.Line, strings.Compare(a.Problem, b.Problem))
	})
	return slices.Compact(findings), nil
}

// rank puts last what people leave on purpose: links to pages they have yet to write.
func (f Finding) rank() (rank int) {
	if strings.HasPrefix(f.Problem, danglingLink) {
		rank += 2
	}
	if !isUnder(f.Path, agentFolder) {
		rank++
	}
	return rank
}

func pageProblems(page, text string) []error {
	d, err := parse(text)
	if err != nil {
		return []error{err}
	}
	items, err := d.list(sourcesKey)
	if err != nil {
		return []error{err}
	}
	if valueOf(d.root, sourcesKey) == nil && !isUnder(page, agentFolder) {
		return nil // a person's own Sources section owes the frontmatter nothing
	}
	stamped, listed := frontCitations(items), d.sectionCitations()
	return append(
		unmatched(stamped, listed, "is in sources: but not under "+sourcesHeading),
		unmatched(listed, stamped, "is under "+sourcesHeading+" but not in sources:")...)
}

func unmatched(citations, others []citation, problem string) []error {
	known := keysOf(others)
	var problems []error
	for _, c := range citations {
		if len(c.urls) > 0 && !slices.ContainsFunc(c.keys(), func(key string) bool { return known[key] }) {
			problems = append(problems, lineError{c.line, prose.Clean(c.urls[0]) + " " + problem + "; vault add with --url adds the missing half"})
		}
	}
	return problems
}

func (ix *index) danglingLinks(page, text string, attachments map[string]bool) []suspect {
	if !strings.Contains(text, "[[") && !strings.Contains(text, ".md") {
		return nil
	}
	content, _ := split(text)
	var found []suspect
	line, counted := 1, 0
	for _, l := range content.links() {
		isPlaceholder := strings.Contains(l.target, "{{") || strings.Contains(l.target, "<%")
		if isPlaceholder || len(ix.linked(page, l.target)) > 0 || attachments[nameKey(path.Base(l.target))] {
			continue
		}
		at := max(l.offset, counted)
		line, counted = line+strings.Count(text[counted:at], "\n"), at
		target := strings.Clone(prose.Clean(l.target))
		found = append(found, suspect{Finding{page, line, danglingLink + " [[" + target + "]]; create the page or mend the link"}, target})
	}
	return found
}

// confirm drops the suspects whose link leads to a page by its alias.
func (ix *index) confirm(suspects []suspect) []Finding {
	var targets []string
	for _, s := range suspects {
		if s.target != "" {
			targets = append(targets, s.target)
		}
	}
	var owners map[string][]string
	if targets != nil {
		owners = ix.aliasOwners(targets)
	}
	var findings []Finding
	for _, s := range suspects {
		if s.target == "" || owners[nameKey(s.target)] == nil {
			findings = append(findings, s.Finding)
		}
	}
	return findings
}

func (ix *index) layoutProblems() []Finding {
	var findings []Finding
	for _, file := range slices.Concat(ix.pages, ix.attachments) {
		if folder := path.Dir(file); isUnder(folder, newPageFolder) {
			findings = append(findings, Finding{folder, 0, "a subfolder of " + newPageFolder + "/, where pages lie flat; move its files up"})
		}
	}
	for _, symlink := range ix.symlinks {
		if _, err := ix.choose(symlink, []string{symlink}); err != nil {
			findings = append(findings, Finding{symlink, 0, strings.TrimPrefix(err.Error(), symlink+" ")})
		}
	}
	return findings
}
