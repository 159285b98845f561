package vault

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/rss-ingest/rss-ingest/internal/link"
	"github.com/rss-ingest/rss-ingest/internal/prose"
)

const (
	sourcesKey    = "sources"
	dateSeparator = " — "
	maxTitleRunes = 300
)

// source is a Source that is safe to write. Its url is http(s) or empty.
type source struct{ url, title, date string }

func newSource(given Source) (source, error) {
	s := source{url: prose.URL(strings.TrimSpace(given.URL)), date: given.Date}
	if !link.IsHTTP(s.url) || !link.IsHTTP(encodeParentheses(s.url)) {
		s.url = "" // a host with characters that had to be encoded is no host
	}
	s.title = prose.Truncate(cmp.Or(prose.Clean(given.Title), prose.Clean(given.URL)), maxTitleRunes)
	if s.title == "" {
		return s, errors.New("a source has neither a URL nor a title; give one")
	}
	if _, err := time.Parse(time.DateOnly, s.date); err != nil {
		return s, fmt.Errorf("the date %q of the source %q is not a day; write it as YYYY-MM-DD", s.date, s.title)
	}
	return s, nil
}

// line is the source as the Sources section shows it.
func (s source) line() string { return s.date + dateSeparator + prose.Link(s.title, s.url) }

// key identifies a source by its URL, else by its date and title.
func (s source) key() string {
	if s.url == "" {
		return s.line()
	}
	return urlKey(s.url)
}

// node is the source as an item of the frontmatter list.
func (s source) node(asString bool) *yaml.Node {
	if asString {
		return textNode(cmp.Or(s.url, s.line()))
	}
	key, value := "url", s.url
	if s.url == "" {
		key, value = "title", prose.Escape(s.title) // note apps follow wiki-links in frontmatter too
	}
	return &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{
		textNode(key), textNode(value),
		textNode("date"), {Kind: yaml.ScalarNode, Tag: "!!timestamp", Value: s.date},
		textNode("added_by"), textNode("rss-ingest"),
	}}
}

// frontCitations returns what the items of the sources list cite.
func frontCitations(items []*yaml.Node) []citation {
	found := make([]citation, len(items))
	for i, item := range items {
		c := citation{line: item.Line, text: item.Value}
		address := item.Value
		if item.Kind == yaml.MappingNode {
			c.text = textOf(valueOf(item, "date")) + dateSeparator + textOf(valueOf(item, "title"))
			address = cmp.Or(textOf(valueOf(item, "url")), textOf(valueOf(item, "link")))
		}
		if c.urls = []string{address}; strings.Contains(address, " ") || !link.IsHTTP(address) {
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

// addSources writes whichever half of each source the page lacks, and counts the sources that lacked one.
func (d *document) addSources(sources []source) (int, error) {
	if len(sources) == 0 {
		return 0, nil
	}
	old, err := d.list(sourcesKey)
	if err != nil {
		return 0, err
	}
	asStrings := len(old) > 0 && !slices.ContainsFunc(old, func(item *yaml.Node) bool { return item.Kind == yaml.MappingNode })
	unstamped, unlisted := missing(sources, frontCitations(old)), missing(sources, d.sectionCitations())
	items := make([]*yaml.Node, len(unstamped))
	for i, s := range unstamped {
		items[i] = s.node(asStrings)
	}
	if err := d.appendItems(sourcesKey, 0, items); err != nil {
		return 0, err
	}
	return len(missing(slices.Concat(unstamped, unlisted), nil)), d.listSources(unlisted)
}

// retitled remarks on the sources whose URL the page lists under another title. They may be different items.
func (d *document) retitled(sources []source) (remarks []string) {
	lines := map[string]string{}
	for _, c := range d.sectionCitations() {
		for _, url := range c.urls {
			lines[urlKey(url)] += c.text
		}
	}
	for _, s := range sources {
		if line := lines[s.key()]; strings.Contains(line, "](") && !link.IsHTTP(s.title) &&
			!strings.Contains(line, "["+prose.Escape(s.title)+"](") && !strings.Contains(line, "["+s.title+"](") {
			remarks = append(remarks, `"`+prose.Escape(s.title)+`" is not listed, as the page has its URL under another title`)
		}
	}
	return slices.Compact(remarks)
}
