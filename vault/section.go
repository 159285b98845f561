package vault

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/rss-ingest/rss-ingest/internal/link"
)

const sourcesHeading = "## Sources"

// section is the Sources section of a Markdown body.
type section struct {
	start, end int      // from its heading to its last line that is not blank
	last       ast.Node // its last block, which may be the heading
}

// findSources returns the first Sources section outside code, quotes and comments.
func findSources(body string) (section, bool) { return findSourcesUpTo(body, 2) }

// findSourcesUpTo ends the section at the next heading of this level or a higher rank.
func findSourcesUpTo(body string, level int) (found section, ok bool) {
	heading := outline(body).FirstChild()
	for heading != nil && !isSourcesHeading(body, heading) {
		heading = heading.NextSibling()
	}
	if heading == nil {
		return section{}, false
	}
	found = section{start: blockStart(body, heading), end: len(body), last: heading}
	for block := heading.NextSibling(); block != nil; block = block.NextSibling() {
		if next, isHeading := block.(*ast.Heading); isHeading && next.Level <= level {
			break
		}
		if block.Kind() != ast.KindThematicBreak { // a closing rule belongs between the sections
			found.last = block
		}
	}
	if next := found.last.NextSibling(); next != nil {
		found.end = blockStart(body, next)
	}
	found.end = lineEnd(body, len(trimEnd(body[:found.end])))
	return found, true
}

func isSourcesHeading(markdown string, block ast.Node) bool {
	heading, ok := block.(*ast.Heading)
	if !ok || heading.Level != 2 || heading.Lines().Len() != 1 {
		return false
	}
	line := heading.Lines().At(0)
	return strings.EqualFold(strings.Trim(markdown[line.Start:line.Stop], "*_: \t\r\n"), "sources")
}

// citation is one item of the sources list, or one paragraph or item of the Sources section.
type citation struct {
	line int
	text string   // what identifies a source that has no URL
	urls []string // as written
}

func (c citation) keys() []string {
	keys := []string{c.text}
	for _, url := range c.urls {
		keys = append(keys, urlKey(url))
	}
	return keys
}

func keysOf(citations []citation) map[string]bool {
	keys := map[string]bool{}
	for _, c := range citations {
		for _, key := range c.keys() {
			keys[key] = true
		}
	}
	delete(keys, "")
	return keys
}

// sectionCitations returns what the Sources section cites.
func (p parts) sectionCitations() []citation {
	sources, ok := findSources(p.body())
	if !ok {
		return nil
	}
	markdown := p.body()[sources.start:sources.end]
	var found []citation
	line, counted := lineAt(p.text, p.bodyStart+sources.start), 0
	walkInline(markdown, func(node ast.Node, source []byte) {
		var url string
		switch node := node.(type) {
		case *ast.Paragraph, *ast.TextBlock, *ast.Heading:
			at := max(node.Pos(), counted)
			line, counted = line+strings.Count(markdown[counted:at], "\n"), at
			found = append(found, citation{line: line, text: trimEnd(string(node.Lines().Value(source)))})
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
		}
	}
	return found
}

// listSources adds a line for each source at the end of the Sources section, which it creates if need be.
func (d *document) listSources(sources []source) error {
	if len(sources) == 0 {
		return nil
	}
	body := d.body()
	existing, found := findSourcesUpTo(body, 6) // a list under a subheading is about something else
	list, _ := existing.last.(*ast.List)
	continues := list != nil && !list.IsOrdered()
	bullet := "- "
	if continues {
		bullet = string(list.Marker) + " "
	}
	var lines strings.Builder
	for _, s := range sources {
		lines.WriteString(bullet + s.line() + "\n")
	}
	edit := d.newBlock(len(body), sourcesHeading+"\n\n"+lines.String())
	if continues {
		at := d.bodyStart + existing.end
		edit = insertion(at, missingNewline(d.text[:at])+lines.String())
	} else if found {
		edit = d.newBlock(existing.end, lines.String())
	}
	if d.apply(func(edited document) bool { return len(missing(sources, edited.sectionCitations())) == 0 }, edit) {
		return nil
	}
	return lineError{lineAt(d.text, edit.at), "a source added here would not read as a line of " + sourcesHeading + "; close the code or HTML above"}
}

// newBlock inserts lines at an offset in the body, with blank lines around them and outside any open block.
func (d *document) newBlock(offset int, lines string) splice {
	at := d.bodyStart + offset
	before := strings.TrimPrefix(d.text[:at], byteOrderMark)
	lead := missingNewline(before) + closer(d.body()[:offset])
	if before += lead; before != "" && trimEnd(before[lineStart(before, len(before)-1):]) != "" {
		lead += "\n"
	}
	if trimEnd(d.text[at:lineEnd(d.text, at)]) != "" {
		lines += "\n"
	}
	return insertion(at, lead+lines)
}

func missingNewline(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return ""
	}
	return "\n"
}
