package article

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
)

// Parse returns the tree of what a reader would see. It fails on nesting deeper than the parser allows.
func Parse(source string) (*html.Node, error) {
	return html.Parse(strings.NewReader(prose.VisibleHTML(source)))
}

// Render returns the markup of a node that Parse has made.
func Render(node *html.Node) string {
	var markup strings.Builder
	_ = html.Render(&markup, node) // a builder takes any write, and the tree came from the parser
	return markup.String()
}

func attribute(node *html.Node, key string) string { return prose.Attribute(node.Attr, key) }

func is(tags ...atom.Atom) func(*html.Node) bool {
	return func(node *html.Node) bool { return slices.Contains(tags, node.DataAtom) }
}

// find returns the first node under root that matches, or nil.
func find(root *html.Node, matches func(*html.Node) bool) *html.Node {
	for node := range root.Descendants() {
		if matches(node) {
			return node
		}
	}
	return nil
}

func contains(root *html.Node, matches func(*html.Node) bool) bool {
	return find(root, matches) != nil
}

// outermost returns the nodes under root that match and are not inside another that does.
func outermost(root *html.Node, matches func(*html.Node) bool) []*html.Node {
	var found []*html.Node
	for child := range root.ChildNodes() {
		if matches(child) {
			found = append(found, child)
		} else {
			found = append(found, outermost(child, matches)...)
		}
	}
	return found
}

func removeAll(root *html.Node, matches func(*html.Node) bool) {
	for _, node := range outermost(root, matches) {
		node.Parent.RemoveChild(node)
	}
}

// setText replaces the content of a node with text.
func setText(node *html.Node, text string) {
	for node.FirstChild != nil {
		node.RemoveChild(node.FirstChild)
	}
	appendText(node, text)
}

// textOf returns the text under root, with its line breaks and without what is struck out.
func textOf(root *html.Node) string {
	var text strings.Builder
	for node := range root.Descendants() {
		atLineStart := text.Len() == 0 || strings.HasSuffix(text.String(), "\n")
		switch {
		case node.Type == html.TextNode && (node.Parent == root || node.Parent.DataAtom != atom.Del):
			text.WriteString(node.Data)
		case isLineBreak(node), isBlock(node) && !atLineStart:
			text.WriteByte('\n')
		}
	}
	return text.String()
}

func isBlock(node *html.Node) bool {
	return prose.IsBlock(node.DataAtom) || node.DataAtom == atom.Textarea
}

func isLineBreak(node *html.Node) bool {
	return node.DataAtom == atom.Br
}

// isNamed reports whether the id or a class of a node holds one of some words.
func isNamed(node *html.Node, words ...string) bool {
	names := strings.ToLower(attribute(node, "id") + " " + attribute(node, "class"))
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(names, word) })
}
