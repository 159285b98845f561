package page

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"go.yaml.in/yaml/v3"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/source/secret"
)

// listing is one item of the sources list, or one paragraph or item of the Sources section.
type listing struct {
	line   int
	start  int      // where its first line starts in the body
	text   string   // what identifies a source that has no URL
	urls   []string // as written
	isBare bool     // it has no link, and any URL may be part of a title
}

// keys returns the SourceKey of each source that is listed.
func (l listing) keys() []string {
	var keys []string
	if l.isBare {
		keys = append(keys, l.text)
	}
	for _, url := range l.urls {
		keys = append(keys, URLKey(url))
	}
	return keys
}

// sectionCitations returns what the Sources section cites.
func (d *document) sectionCitations() []listing {
	sources, ok := d.section(sourcesSection, withSubsections)
	if !ok {
		return nil
	}
	markdown := d.linesOf(sources.span)
	var found []listing
	line := lineAt(d.text, d.bodyStart+sources.start)
	counted := 0
	walkInline(markdown, func(node ast.Node, source []byte) {
		var url string
		switch node := node.(type) {
		case *ast.Paragraph, *ast.TextBlock, *ast.Heading:
			at := max(node.Pos(), counted)
			line += strings.Count(markdown[counted:at], "\n")
			counted = at
			start := sources.start + lineStart(markdown, at)
			found = append(found, listing{line: line, start: start, text: trimEnd(string(node.Lines().Value(source)))})
		case *ast.Link:
			url = string(node.Destination)
		case *ast.AutoLink:
			url = string(node.URL(source))
		}
		if url != "" && link.IsHTTP(url) {
			found[len(found)-1].urls = append(found[len(found)-1].urls, url)
		}
	})
	for i, c := range found {
		if c.urls == nil { // beside a link, a bare URL is more likely part of a title
			found[i].urls = slices.Collect(urlsIn(c.text))
			found[i].isBare = true
		}
	}
	return found
}

// frontCitation returns what an item of the sources list cites.
func frontCitation(item *yaml.Node) listing {
	cited := listing{line: item.Line, text: item.Value}
	address := item.Value
	if item.Kind == yaml.MappingNode {
		cited.text = textOf(valueOf(item, "date")) + dateSeparator + textOf(valueOf(item, "title"))
		address = strings.TrimSpace(cmp.Or(valueOf(item, "url"), valueOf(item, "link"), item).Value)
	}
	cited.urls = []string{address}
	if strings.Contains(address, " ") || !link.IsHTTP(address) {
		cited.urls = slices.Collect(urlsIn(address))
		cited.isBare = true
	}
	return cited
}

// Cited returns the SourceKey of each URL anywhere on the page, and of each listed source that has none.
func (p *Page) Cited() []string {
	var keys []string
	for _, url := range slices.Compact(slices.Sorted(urlsIn(p.text))) {
		keys = append(keys, URLKey(url))
	}
	_, listed, _ := strings.Cut(p.Body(), sourcesHeading)
	for line := range strings.Lines(listed) {
		if entryDate(line) != "" && !strings.Contains(line, "](") {
			keys = append(keys, withoutBullet(line))
		}
	}
	return keys
}

// Withdrawn returns the keys of the URLs that retracted entries link to, and no other text but the lists of sources.
func (p *Page) Withdrawn() []string {
	if !strings.Contains(p.text, RetractedMark) {
		return nil
	}
	standing := p.Body()
	for _, entry := range p.entryLines() {
		if ReadNote(p.entryAt(entry)).Status == Retracted {
			standing = strings.Replace(standing, p.linesOf(entry), "", 1)
		}
	}
	withdrawn := p.Relied()
	for key := range Read(standing).Relied() {
		delete(withdrawn, key)
	}
	return slices.Collect(maps.Keys(withdrawn))
}

// Relied returns the keys of the URLs that the body has outside the lines that list sources.
func (p *Page) Relied() map[string]bool {
	keys := map[string]bool{}
	sources, _ := p.section(sourcesSection, withSubsections)
	for url := range urlsIn(p.Body()[:sources.start] + p.Body()[sources.end:]) {
		keys[URLKey(url)] = true
	}
	return keys
}

// HasSourcesField reports whether the frontmatter has that field.
func (p *Page) HasSourcesField() bool { return valueOf(p.root, string(Sources)) != nil }

// SourceProblems returns the URLs that are in only one of the two lists of sources.
func (p *Page) SourceProblems() []error {
	items, err := p.list(string(Sources))
	if err != nil {
		return []error{err}
	}
	var problems []error
	check := func(cited listing, other Kind, problem string) {
		isThere := func(key string) bool { return p.Get(other.Key(key)) != "" }
		if len(cited.urls) > 0 && !slices.ContainsFunc(cited.keys(), isThere) {
			const advice = "; vault add with --url adds the missing half"
			problems = append(problems, LineError{cited.line, prose.Clean(cited.urls[0]) + " " + problem + advice})
		}
	}
	for _, item := range items {
		check(frontCitation(item), Listed, "is in sources: but not under "+sourcesHeading)
	}
	for _, cited := range p.sectionCitations() {
		check(cited, Sources, "is under "+sourcesHeading+" but not in sources:")
	}
	return problems
}

// Headline is the Status of a note that is only the title of a source.
const Headline = "headline"

// Headlines returns a note for each listed source that is older than all of these, newest first. They stand
// for the notes that are prose: those of the first release, and those of a Timeline that was rewritten.
func (p *Page) Headlines(notes []Note) []Note {
	isCited := map[string]bool{}
	oldest := ""
	for _, note := range notes {
		oldest = cmp.Or(note.Date, oldest)
		for _, citation := range note.Citations {
			isCited[URLKey(citation.URL)] = true
		}
	}
	var headlines []Note
	_, listed, _ := strings.Cut(p.Body(), sourcesHeading)
	for _, line := range NewestFirst(slices.Collect(strings.Lines(listed))) {
		note := ReadNote(line)
		source := citedLink().FindStringSubmatch(line)
		isEarlier := oldest == "" || note.Date < oldest
		if note.Date != "" && isEarlier && source != nil && !isCited[URLKey(source[2])] {
			note.Text = source[1]
			note.Status = Headline
			note.Citations = []Citation{{Label: "source", URL: link.WithoutTracking(secret.HideByName(source[2]))}}
			headlines = append(headlines, note)
		}
	}
	return headlines
}

// SourceTitles returns the lines of the Sources section as plain text.
func (p *Page) SourceTitles() []string {
	var titles []string
	for _, cited := range p.sectionCitations() {
		titles = append(titles, PlainText(cited.text))
	}
	return titles
}
