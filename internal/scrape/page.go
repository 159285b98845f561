package scrape

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/rss-ingest/rss-ingest/internal/article"
	"github.com/rss-ingest/rss-ingest/internal/feed"
	"github.com/rss-ingest/rss-ingest/internal/link"
	"github.com/rss-ingest/rss-ingest/internal/prose"
)

// page is the visible tree of a document, measured once so that judging a list costs no walk through it.
type page struct {
	head    head
	address *url.URL // without password or fragment
	base    *url.URL
	key     string // see pageKey

	// These are all in reading order.
	nodes    []*node
	anchors  []*node
	headings []*node
	dates    []*node // the smallest nodes that show a date

	letters       int // counted so far, and in the end those of the whole page
	linkedLetters int
}

// node is an element or a run of text.
type node struct {
	source   *html.Node
	parent   *node
	children []*node
	depth    int
	span
	kind *kind

	anchor    *node // the link that this node is, or lies in
	heading   *node // likewise
	article   *node // likewise
	margin    margin
	hasBlocks bool
	hasBreaks bool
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
	count, _ := slices.BinarySearchFunc(nodes, index, func(n *node, index int) int { return cmp.Compare(n.from, index) })
	return count
}

func readPage(source, address string) (*page, error) {
	head, err := readHead(source)
	if err != nil {
		return nil, err
	}
	root, err := article.Parse(source)
	if err != nil {
		return nil, fmt.Errorf("reading the page: %w", err)
	}
	p := &page{head: head}
	p.address, err = url.Parse(address)
	if err != nil || !link.IsHTTP(address) {
		return nil, fmt.Errorf("%q is not the address of a page", link.Bare(address))
	}
	p.address.User = nil
	p.address.Fragment = ""
	p.key = pageKey(p.address.String())
	p.base = p.address
	declared, err := url.Parse(feed.Resolve(p.address, head.base))
	if err == nil && declared.IsAbs() {
		p.base = declared
	}
	p.add(root, &node{source: &html.Node{}, kind: &kind{}, depth: -1})
	slices.SortFunc(p.dates, func(a, b *node) int { return cmp.Compare(a.from, b.from) })
	markMargins(p.nodes)
	return p, nil
}

// add measures source and all that lies in it.
func (p *page) add(source *html.Node, parent *node) *node {
	n := &node{source: source, parent: parent, depth: parent.depth + 1}
	n.from = len(p.nodes)
	n.lettersBefore = p.letters
	p.nodes = append(p.nodes, n)
	p.noteRole(n)

	linkedBefore := p.linkedLetters
	datesBefore := len(p.dates)
	if n.isText() {
		count := countLetters(source.Data)
		p.letters += count
		if n.anchor != nil {
			p.linkedLetters += count
		}
	}
	for child := range source.ChildNodes() {
		if child.Type == html.ElementNode || child.Type == html.TextNode {
			added := p.add(child, n)
			n.children = append(n.children, added)
			n.hasBlocks = n.hasBlocks || added.hasBlocks || added.isBlock()
			n.hasBreaks = n.hasBreaks || added.hasBreaks || added.is(atom.Br)
		}
	}
	n.to = len(p.nodes)
	n.letters = p.letters - n.lettersBefore
	n.linkedLetters = p.linkedLetters - linkedBefore
	n.shortText = shortText(n)

	if n.statedDate() != "" {
		p.dates = append(p.dates[:datesBefore], n)
	} else if len(p.dates) == datesBefore && showsDate(n.shortText) {
		p.dates = append(p.dates, n)
	}
	return n
}

func (p *page) noteRole(n *node) {
	n.anchor = n.parent.anchor
	n.heading = n.parent.heading
	n.article = n.parent.article
	if n.isText() {
		return
	}
	n.kind = n.parent.kind.child(n.source.Data, strings.Fields(n.attribute("class")))
	switch {
	case n.is(atom.A) && n.attribute("href") != "":
		n.anchor = n
		p.anchors = append(p.anchors, n)
	case n.level() > 0:
		n.heading = n
		p.headings = append(p.headings, n)
	case n.isArticle():
		n.article = n
	}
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
func (n *node) attribute(key string) string { return attribute(n.source.Attr, key) }

// level returns 1 for h1 to 6 for h6, and 0 for a node that is no heading.
func (n *node) level() int {
	return slices.Index([]atom.Atom{atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6}, n.source.DataAtom) + 1
}

// isArticle reports whether the markup says that the node is one post: in HTML, microdata or microformats.
func (n *node) isArticle() bool {
	return n.is(atom.Article) || isPostType(n.attribute("itemtype")) || n.hasClass("hentry", "h-entry")
}

func (n *node) hasClass(names ...string) bool {
	for class := range strings.FieldsSeq(n.attribute("class")) {
		if slices.Contains(names, class) {
			return true
		}
	}
	return false
}

// ancestor returns the node above n at a depth, or n if it is no deeper.
func (n *node) ancestor(depth int) *node {
	for n.depth > depth {
		n = n.parent
	}
	return n
}

// sharedDepth returns the depth of the smallest node that holds both.
func sharedDepth(a, b *node) int {
	for !a.holds(b) {
		a = a.parent
	}
	return a.depth
}

// next returns the sibling after n, or nil.
func (p *page) next(n *node) *node {
	if n.to >= n.parent.to {
		return nil
	}
	return p.nodes[n.to]
}

func (n *node) html() string {
	var out strings.Builder
	_ = html.Render(&out, n.source) // a builder takes any write, and the tree came from the parser
	return out.String()
}

func (n *node) text() string { return prose.Text(n.html()) }

// needsJavaScript reports whether a page with no items is a shell for its scripts to fill.
func (p *page) needsJavaScript() bool {
	const shellLetters = 300
	letters := 0
	for _, n := range p.nodes {
		if n.isText() && n.margin == inContent {
			letters += n.letters
		}
	}
	return p.head.hasScripts && letters < shellLetters
}
