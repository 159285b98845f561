package vault

import (
	"cmp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"go.yaml.in/yaml/v3"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
)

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
func (d *document) sectionCitations() []citation {
	sources, ok := d.section(sourcesSection, withSubsections)
	if !ok {
		return nil
	}
	markdown := d.linesOf(sources.span)
	var found []citation
	line := lineAt(d.text, d.bodyStart+sources.start)
	counted := 0
	walkInline(markdown, func(node ast.Node, source []byte) {
		var url string
		switch node := node.(type) {
		case *ast.Paragraph, *ast.TextBlock, *ast.Heading:
			at := max(node.Pos(), counted)
			line += strings.Count(markdown[counted:at], "\n")
			counted = at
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

// frontCitations returns what the items of the sources list cite.
func frontCitations(items []*yaml.Node) []citation {
	found := make([]citation, len(items))
	for i, item := range items {
		c := citation{line: item.Line, text: item.Value}
		address := item.Value
		if item.Kind == yaml.MappingNode {
			c.text = textOf(valueOf(item, "date")) + dateSeparator + textOf(valueOf(item, "title"))
			address = strings.TrimSpace(cmp.Or(valueOf(item, "url"), valueOf(item, "link"), item).Value)
		}
		c.urls = []string{address}
		if strings.Contains(address, " ") || !link.IsHTTP(address) {
			c.urls = slices.Collect(urlsIn(address))
		}
		found[i] = c
	}
	return found
}

// missing returns the sources that are not among the citations, each once.
func missing(sources []source, citations []citation) []source {
	cited := keysOf(citations)
	var absent []source
	for _, s := range sources {
		if key := s.key(); !cited[key] {
			cited[key] = true
			absent = append(absent, s)
		}
	}
	return absent
}

// retitled remarks on the sources whose URL the page lists under another title. They may be different items.
func retitled(sources []source, listed []citation) []string {
	lines := map[string]string{}
	for _, c := range listed {
		for _, url := range c.urls {
			lines[urlKey(url)] += c.text
		}
	}
	var remarks []string
	for _, s := range sources {
		line := lines[s.key()]
		title := prose.Escape(s.title)
		hasTitle := strings.Contains(line, "["+title+"](") || strings.Contains(line, "["+s.title+"](")
		if strings.Contains(line, "](") && !link.IsHTTP(s.title) && !hasTitle {
			remarks = append(remarks, `"`+title+`" is not listed, as the page has its URL under another title`)
		}
	}
	return remarks
}
