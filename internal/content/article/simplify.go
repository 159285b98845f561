package article

import (
	"net/url"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
)

const (
	maxIndents   = 8   // of lists and quotes
	maxCardBytes = 300 // a link around more blocks than this was left open by mistake
)

// scope is where a node stands. Its methods copy a tree into one that has only
// the few elements, attributes and nestings that Markdown can express, so that
// nothing the converter would pass through unchecked ever reaches it.
type scope struct {
	base                  *url.URL // empty when unknown
	indents               int
	oneLine               bool // in a heading, link or cell
	bold, italic, linking bool
}

func (s scope) copyChildren(into, from *html.Node) {
	for child := range from.ChildNodes() {
		s.copyNode(into, child)
	}
}

func (s scope) copyNode(into, node *html.Node) {
	switch tag := node.DataAtom; {
	case node.Type == html.TextNode:
		appendText(into, visible(node.Data))
	case tag == atom.Img:
		appendText(into, pictureText(node))
	case tag == atom.Iframe:
		s.copyPlayer(into, node)
	case tag == atom.Code && !s.oneLine && (contains(node, isLineBreak) || contains(node, isBlock)):
		appendCodeBlock(into, node)
	case tag == atom.Button || tag == atom.Select:
	case is(atom.Code, atom.Kbd, atom.Samp, atom.Tt)(node), tag == atom.Pre && s.oneLine:
		appendInlineCode(into, node)
	case s.oneLine && (tag == atom.Br || isBlock(node)):
		appendText(into, " ")
		s.copyChildren(into, node)
		appendText(into, " ")
	case tag == atom.Br || tag == atom.Hr:
		appendElement(into, tag)
	case isBlock(node):
		s.copyBlock(into, node)
	default:
		s.copyInline(into, node)
	}
}

func (s scope) copyBlock(into, node *html.Node) {
	switch tag := node.DataAtom; {
	case tag == atom.Pre:
		appendCodeBlock(into, node)
	case prose.IsHeading(tag):
		s.oneLine = true
		s.bold = true
		s.wrap(appendElement(into, atom.P), atom.Strong, node)
	case tag == atom.Table && holdsData(node):
		s.copyTable(into, node)
	case (tag == atom.Ul || tag == atom.Ol || tag == atom.Blockquote) && s.indents < maxIndents:
		s.indents++
		frame := appendElement(into, atom.Div) // an empty list alone would not part its neighbours
		copied := appendElement(frame, tag)
		copyNumber(copied, node, "start", 1e6)
		s.copyChildren(copied, node)
	case tag == atom.Li && (into.DataAtom == atom.Ul || into.DataAtom == atom.Ol):
		s.copyChildren(appendElement(into, tag), node)
	default:
		s.copyChildren(appendElement(into, atom.Div), node)
	}
}

func (s scope) copyInline(into, node *html.Node) {
	switch tag := node.DataAtom; {
	case tag == atom.A && !s.linking:
		s.copyLink(into, node)
	case (tag == atom.B || tag == atom.Strong) && !s.bold && !contains(node, isBlock):
		s.bold = true
		s.wrap(into, atom.Strong, node)
	case (tag == atom.I || tag == atom.Em) && !s.italic && !contains(node, isBlock):
		s.italic = true
		s.wrap(into, atom.Em, node)
	case tag == atom.Del: // prose.VisibleHTML puts one around each struck text, and none elsewhere
		s.wrap(into, atom.Del, node)
	default:
		s.copyChildren(into, node)
	}
}

func (s scope) copyLink(into, node *html.Node) {
	s.linking = true
	target := s.resolve(attribute(node, "href"))
	isLeftOpen := contains(node, isBlock) && len(textOf(node)) > maxCardBytes
	if target == "" || isLeftOpen {
		s.copyChildren(into, node)
		return
	}
	s.oneLine = true
	copied := s.wrap(into, atom.A, node)
	copied.Attr = []html.Attribute{{Key: "href", Val: target}}
}

// copyPlayer writes the address of an embedded film, sound or page.
func (s scope) copyPlayer(into, node *html.Node) {
	target := s.resolve(attribute(node, "src"))
	if target == "" || s.linking {
		return
	}
	appendText(into, " ")
	copied := appendElement(into, atom.A)
	copied.Attr = []html.Attribute{{Key: "href", Val: target}}
	appendText(copied, "embedded media")
	appendText(into, " ")
}

// resolve returns "" for anything but an http(s) link to another page.
func (s scope) resolve(href string) string {
	if href == "" || href[0] == '#' {
		return ""
	}
	target, err := link.Parse(href)
	if err != nil {
		return ""
	}
	target = s.base.ResolveReference(target)
	target.User = nil // private feeds repeat the subscriber's password in their links
	return prose.URL(target.String())
}

// wrap copies the children of node into a new element, which is kept only if it has text.
func (s scope) wrap(into *html.Node, tag atom.Atom, node *html.Node) *html.Node {
	wrapper := appendElement(into, tag)
	s.copyChildren(wrapper, node)
	if text := textOf(wrapper); strings.TrimSpace(text) == "" && !contains(wrapper, is(atom.Del)) {
		into.RemoveChild(wrapper)
		appendText(into, text)
	}
	return wrapper
}

func appendElement(parent *html.Node, tag atom.Atom) *html.Node {
	element := &html.Node{Type: html.ElementNode, DataAtom: tag, Data: tag.String()}
	parent.AppendChild(element)
	return element
}

func appendText(parent *html.Node, text string) {
	if text != "" {
		parent.AppendChild(&html.Node{Type: html.TextNode, Data: text})
	}
}
