package vault

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/parallel"
	"github.com/rss-ingest/rss-ingest/vault/history"
)

// Finding is a problem that Check found. Line counts from 1, and is 0 for a whole file or folder.
type Finding struct {
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Problem string `json:"problem"`
	Twin    string `json:"twin,omitempty"` // the name of the page that this one likely doubles
}

const danglingLink = "dangling link"

// Check returns the problems of our pages: those under agent/, and those that we
// have written on. With all, it looks at every page. The most pressing come first.
func (v Vault) Check(all bool) ([]Finding, error) {
	ix, err := v.list()
	if err != nil {
		return nil, err
	}
	if ix.dir == "" {
		return nil, v.notFound()
	}
	written, err := withLog(v, (*history.Log).Pages)
	if err != nil {
		return nil, err
	}
	attachments := map[string]bool{}
	for _, file := range ix.attachments {
		attachments[nameKey(path.Base(file))] = true
	}
	names := ix.nameIndex()
	leadsElsewhere := func(target string) bool {
		return attachments[nameKey(path.Base(target))] || names.withAlias(target) != nil
	}

	findings := slices.Concat(ix.layoutProblems(), ix.unreadable)
	findings = slices.DeleteFunc(findings, func(f Finding) bool { return !all && !ix.vault.IsAgentPage(f.Path+"/") })
	findings = append(findings, ix.twinProblems(all)...)
	byPage := parallel.Map(ix.pages, func(page string) []Finding {
		text, err := readPage(ix.abs(page))
		isOurs := v.IsAgentPage(page) || written[page] || strings.Contains(text, "added_by: "+addedBy)
		if !all && !isOurs {
			return nil
		}
		if err != nil {
			return []Finding{findingOf(page, err)}
		}
		problems := append(ix.pageProblems(page, text), ix.danglingLinks(page, text, leadsElsewhere)...)
		var found []Finding
		for _, problem := range problems {
			found = append(found, findingOf(page, problem))
		}
		return found
	})
	findings = append(findings, slices.Concat(byPage...)...)
	slices.SortFunc(findings, func(a, b Finding) int {
		return cmp.Or(ix.urgency(b)-ix.urgency(a),
			cmp.Compare(a.Path, b.Path), a.Line-b.Line, cmp.Compare(a.Problem, b.Problem))
	})
	return append([]Finding{}, slices.Compact(findings)...), nil
}

// urgency is lowest for what people leave on purpose: links to pages they have yet to write.
func (ix *index) urgency(f Finding) int {
	urgency := 0
	if !strings.HasPrefix(f.Problem, danglingLink) {
		urgency += 2
	}
	if ix.vault.IsAgentPage(f.Path) {
		urgency++
	}
	return urgency
}

func (ix *index) pageProblems(page, text string) []error {
	d, err := parse(text)
	if err != nil {
		return []error{err}
	}
	items, err := d.list(sourcesKey)
	if err != nil {
		return []error{err}
	}
	isFiled := isUnder(page, ix.vault.digestFolder())
	if valueOf(d.root, sourcesKey) == nil && (!ix.vault.IsAgentPage(page) || isFiled) {
		return nil // a person's own Sources section owes the frontmatter nothing
	}
	stamped := frontCitations(items)
	listed := d.sectionCitations()
	return slices.Concat(
		unmatched(stamped, listed, "is in sources: but not under "+sourcesHeading),
		unmatched(listed, stamped, "is under "+sourcesHeading+" but not in sources:"),
		d.unverifiedEntries())
}

func unmatched(citations, others []citation, problem string) []error {
	known := keysOf(others)
	var problems []error
	for _, c := range citations {
		if len(c.urls) > 0 && !slices.ContainsFunc(c.keys(), func(key string) bool { return known[key] }) {
			const advice = "; vault add with --url adds the missing half"
			problems = append(problems, lineError{c.line, prose.Clean(c.urls[0]) + " " + problem + advice})
		}
	}
	return problems
}

func (d *document) unverifiedEntries() []error {
	var problems []error
	for _, entry := range d.entries() {
		if !strings.Contains(d.linesOf(entry), unverifiedMark) {
			continue
		}
		note := readNote(lineFrom(d.body(), entry.start))
		_, claims, _ := strings.Cut(note.Text, unverifiedMark)
		problem := fmt.Sprintf("note %s is unverified (%s; replace or retract it", note.ID, claims)
		problems = append(problems, lineError{lineAt(d.text, d.bodyStart+entry.start), problem})
	}
	return problems
}

// danglingLinks is told which targets that are no page's name are an attachment's or an alias.
func (ix *index) danglingLinks(page, text string, leadsElsewhere func(target string) bool) []error {
	if !strings.Contains(text, "[[") && !strings.Contains(text, ".md") {
		return nil
	}
	content, _ := split(text)
	var problems []error
	line := 1
	counted := 0
	for _, l := range content.links() {
		isPlaceholder := strings.Contains(l.target, "{{") || strings.Contains(l.target, "<%")
		if isPlaceholder || len(ix.linked(page, l.target)) > 0 || leadsElsewhere(l.target) {
			continue
		}
		at := max(l.offset, counted)
		line += strings.Count(text[counted:at], "\n")
		counted = at
		problem := danglingLink + " [[" + prose.Clean(l.target) + "]]; create the page or mend the link"
		problems = append(problems, lineError{line, problem})
	}
	return problems
}

func (ix *index) layoutProblems() []Finding {
	var findings []Finding
	for _, file := range slices.Concat(ix.pages, ix.attachments) {
		if folder := path.Dir(file); isUnder(folder, ix.vault.newPageFolder()) {
			problem := "a subfolder of " + ix.vault.newPageFolder() + "/, where pages lie flat; move its files up"
			findings = append(findings, Finding{Path: folder, Problem: problem})
		}
	}
	for _, symlink := range ix.symlinks {
		if _, err := ix.choose(symlink, []string{symlink}); err != nil {
			findings = append(findings, Finding{Path: symlink, Problem: strings.TrimPrefix(err.Error(), symlink+" ")})
		}
	}
	return findings
}

// citedTitles returns the lines of a page's Sources section as plain text.
func (ix *index) citedTitles(page string) []string {
	d, err := parse(ix.readLeniently(page).text)
	if err != nil {
		return nil
	}
	var titles []string
	for _, cited := range d.sectionCitations() {
		titles = append(titles, plainText(cited.text))
	}
	return titles
}

// twinProblems names each pair of likely twins once.
func (ix *index) twinProblems(all bool) []Finding {
	topics := ix.topicIndex(func(string) bool { return true })
	var findings []Finding
	for _, d := range ix.describeAll() {
		page := d.Path
		if !d.isTopic || !d.isWritable || !all && !ix.vault.IsAgentPage(page) {
			continue
		}
		twins := append(topics.twins(page, d.Topics[0]), ix.nameIndex().variants(stem(page))...)
		twins = append(twins, topics.extended(stem(page), func() []string { return ix.citedTitles(page) })...)
		twins = slices.DeleteFunc(twins, func(twin string) bool {
			isNamedThere := twin > page && len(stem(twin)) == len(stem(page)) || len(stem(twin)) > len(stem(page))
			other := descriptionOf(ix.described, twin)
			return twin == page || isNamedThere || !other.isWritable || !other.isTopic
		})
		if len(twins) > 0 {
			twin := ix.name(slices.Min(twins))
			findings = append(findings, Finding{Path: page, Problem: "likely a twin of [[" + twin + "]]", Twin: twin})
		}
	}
	return findings
}
