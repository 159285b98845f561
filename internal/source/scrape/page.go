package scrape

import (
	"fmt"
	"net/url"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/rss-ingest/rss-ingest/internal/content/article"
	"github.com/rss-ingest/rss-ingest/internal/content/date"
	"github.com/rss-ingest/rss-ingest/internal/content/link"
)

// maxExamined is the most links, headings or possible dates that are looked at. It bounds the time that a page takes.
const maxExamined = 8 * MaxItems

// page is the visible tree of a document, measured once so that judging a list costs no walk through it.
type page struct {
	head     article.Head
	address  *url.URL // without password or fragment
	base     *url.URL
	dayOrder date.Order

	// These are all in reading order.
	nodes    []*node
	anchors  []*node
	headings []*node
	dates    []*node // the smallest nodes that show a date

	letters        int // counted so far, and in the end those of the whole page
	linkedLetters  int
	dateLinesTried int
}

func readPage(source, address string) (*page, error) {
	p := &page{head: article.ReadHead(source)}
	if p.head.Tags > MaxTags {
		return nil, fmt.Errorf("the page has more than the limit of %d tags", MaxTags)
	}
	root, err := article.Parse(source)
	if err != nil {
		return nil, fmt.Errorf("reading the page: %w", err)
	}
	if !link.IsHTTP(address) {
		return nil, fmt.Errorf("%q is not the address of a page", link.Bare(address))
	}
	p.address, err = url.Parse(link.WithoutSession(link.WithoutUser(address)))
	if err != nil {
		return nil, link.ErrInvalid
	}
	p.address.Fragment = ""
	p.base = article.BaseOf(root, address)
	p.dayOrder = dayOrderOf(root)
	p.add(root, &node{source: &html.Node{}, kind: &kind{}, depth: -1})
	p.markMargins()
	p.resolveLinks()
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
	n.shortText = p.withPlainDates(source, shortText(n))
	p.noteDate(n, datesBefore)
	n.hasDate = len(p.dates) > datesBefore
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
	n.kind.count++
	switch {
	case n.is(atom.A) && n.attribute("href") != "" && len(p.anchors) < maxExamined:
		n.anchor = n
		p.anchors = append(p.anchors, n)
	case n.level() > 0 && len(p.headings) < maxExamined:
		n.heading = n
		p.headings = append(p.headings, n)
	case n.isArticle():
		n.article = n
	}
}

// needsJavaScript reports whether a page with no items is a shell for its scripts to fill.
func (p *page) needsJavaScript() bool {
	const shellLetters = 300
	letters := 0
	for _, n := range p.nodes {
		if n.isText() && n.margin == inContent {
			letters += n.letters
		}
	}
	return p.head.HasScripts && letters < shellLetters
}
