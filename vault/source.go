package vault

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/yuin/goldmark/ast"
	"go.yaml.in/yaml/v3"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/vault/history"
)

const (
	addedBy       = "rss-ingest"
	dateSeparator = " — "
	maxTitleRunes = 300
)

// source is a Source that is safe to write. Its url is http(s) or empty.
type source struct{ url, title, date, outlet string }

func newSource(given Source) (source, error) {
	s := source{url: prose.URL(strings.TrimSpace(given.URL)), date: given.Date, outlet: given.Outlet}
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
		key = "title"
		value = prose.Escape(s.title) // note apps follow wiki-links in frontmatter too
	}
	return &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{
		textNode(key), textNode(value),
		textNode("date"), {Kind: yaml.ScalarNode, Tag: "!!timestamp", Value: s.date},
		textNode("added_by"), textNode(addedBy),
	}}
}

// listsStrings reports whether a list of sources is one of plain strings, which a new source then is too.
func listsStrings(items []*yaml.Node) bool {
	isMapping := func(item *yaml.Node) bool { return item.Kind == yaml.MappingNode }
	return len(items) > 0 && !slices.ContainsFunc(items, isMapping)
}

// addSourceLines lists sources, given without their bullets. They go at the end of the
// Sources section, or above the first line that isNewer. A list under a subheading is about something else.
func (d *document) addSourceLines(lines []string, isNewer func(line string) bool) (history.Spacing, error) {
	found, err := d.ensureSection(sourcesSection)
	if err != nil {
		return history.Spacing{}, err
	}
	offset := -1
	bullet := "- "
	if list, isList := found.last.(*ast.List); isList && !list.IsOrdered() {
		offset = found.end
		bullet = string(list.Marker) + " "
	}
	for _, item := range found.bullets(d.body()) {
		if isNewer != nil && isNewer(withoutBullet(d.linesOf(item))) {
			offset = item.start
			bullet = d.linesOf(item)[:len(bullet)]
			break
		}
	}
	return d.addToList(sourcesSection, offset, bullet+strings.Join(lines, "\n"+bullet)+"\n")
}

func withoutBullet(item string) string {
	item = strings.TrimLeft(withLF(item), " ")
	return strings.TrimSpace(item[min(1, len(item)):])
}

// findListItem returns where an item stands, unless somebody has indented more below it.
// The item is given with the bullet "- ". Formatters change that, so it may have any.
func (d *document) findListItem(item string) (span, bool) {
	for _, bullet := range []string{"-", "*", "+"} {
		found, _, ok := findLines(d.body(), d.wholeBody(), withBullet(bullet, item))
		below := lineFrom(d.body(), found.end)
		if ok && (isBlank(below) || !isIndented(below)) {
			return found, true
		}
	}
	return span{}, false
}

// withBullet gives an item the bullet that another starts with. A change of bullet would start a new list.
func withBullet(other, item string) string { return other[:1] + item[1:] }
