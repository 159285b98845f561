package scrape

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/rss-ingest/rss-ingest/internal/content/article"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
)

// node is an element or a run of text.
type node struct {
	source   *html.Node
	parent   *node
	children []*node
	depth    int
	span
	kind *kind

	anchor    *node   // the link that this node is, or lies in
	heading   *node   // likewise
	article   *node   // likewise
	target    *target // of a link to another page
	margin    margin
	hasBlocks bool
	hasBreaks bool
	hasDate   bool
	shortText string // the node's text, if it is short enough to be a date line
}

// span is a stretch of the page, which may cover several siblings.
type span struct {
	from, to      int // indexes in page.nodes; to is the first that lies outside
	lettersBefore int
	letters       int
	linkedLetters int
}

func (s span) holds(n *node) bool { return s.from <= n.from && n.to <= s.to }

// join returns the span with the one that directly follows it.
func (s span) join(next span) span {
	s.to = next.to
	s.letters += next.letters
	s.linkedLetters += next.linkedLetters
	return s
}

// within returns the part of nodes, which are in reading order, that begins inside the span.
func (s span) within(nodes []*node) []*node {
	return nodes[countBefore(nodes, s.from):countBefore(nodes, s.to)]
}

func countBefore(nodes []*node, index int) int {
	compare := func(n *node, index int) int { return cmp.Compare(n.from, index) }
	count, _ := slices.BinarySearchFunc(nodes, index, compare)
	return count
}

// countLetters counts letters and digits. One Chinese or Japanese character says about as much as three letters.
func countLetters(text string) int {
	count := 0
	for _, r := range text {
		switch {
		case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul):
			count += 3
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			count++
		}
	}
	return count
}

func shortText(n *node) string {
	if n.letters > maxDateLine {
		return ""
	}
	if n.isText() {
		return prose.Truncate(prose.Clean(n.source.Data), 2*maxDateLine)
	}
	var parts []string
	for _, child := range n.children {
		if child.letters > 0 {
			parts = append(parts, child.shortText)
		}
	}
	return strings.Join(parts, " ")
}

func (n *node) isText() bool                { return n.source.Type == html.TextNode }
func (n *node) isBlock() bool               { return prose.IsBlock(n.source.DataAtom) }
func (n *node) is(tags ...atom.Atom) bool   { return slices.Contains(tags, n.source.DataAtom) }
func (n *node) attribute(key string) string { return prose.Attribute(n.source.Attr, key) }

// level returns 1 for h1 to 6 for h6, and 0 for a node that is no heading.
func (n *node) level() int {
	return slices.Index([]atom.Atom{atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6}, n.source.DataAtom) + 1
}

// isArticle reports whether the markup says that the node is one post: in HTML, microdata or microformats.
func (n *node) isArticle() bool {
	return n.is(atom.Article) || isPostType(n.attribute("itemtype")) || n.hasClass("hentry") || n.hasClass("h-entry")
}

// isNamed reports whether one of some words is part of the node's classes, or of its name in microdata.
func (n *node) isNamed(wanted ...string) bool {
	names := words(n.attribute("class") + " " + n.attribute("itemprop"))
	return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(wanted, name) })
}

func (n *node) hasClass(name string) bool {
	return slices.Contains(strings.Fields(n.attribute("class")), name)
}

// hasWords reports whether a node says more than a date or a number, and so could be a title.
func (n *node) hasWords() bool { return n.letters > 0 && !n.isOnlyDate() }

// words splits names such as "site-nav" and "postTitle" into lower-case words.
func words(names string) []string {
	var spaced strings.Builder
	var previous rune
	for _, r := range names {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}

func (n *node) html() string { return article.Render(n.source) }
