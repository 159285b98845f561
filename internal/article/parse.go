package article

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/rss-ingest/rss-ingest/internal/prose"
)

// maxUnclosed bounds the formatting tags left open, which the parser copies into every later paragraph.
const maxUnclosed = 16

// parse returns the tree of what a reader would see. It fails on nesting deeper than the parser allows.
func parse(source string) (*html.Node, error) {
	root, err := html.Parse(strings.NewReader(repair(source)))
	if err != nil {
		return nil, err
	}
	removeHidden(root)
	return root, nil
}

// repair rewrites the tags that an HTML parser would read against their author's intent.
func repair(source string) string {
	var out strings.Builder
	unclosed := 0
	for tokens := html.NewTokenizer(strings.NewReader(source)); ; {
		kind := tokens.Next()
		raw := string(tokens.Raw())
		name, _ := tokens.TagName()
		tag := atom.Lookup(name)
		switch {
		case kind == html.ErrorToken:
			return out.String() + html.EscapeString(prose.Text(raw)) // "a <b" is no tag
		case kind == html.SelfClosingTagToken && tag != atom.Br:
			tokens.NextIsNotRawText()
			raw += "</" + string(name) + ">" // XHTML's <iframe/> would swallow the rest
		case kind == html.StartTagToken && tag == 0 && prose.Text(raw) != "":
			raw = html.EscapeString(raw) // the <T> of "Vec<T>"
		case kind == html.EndTagToken && isFormatting(tag):
			unclosed = max(0, unclosed-1)
		case kind == html.StartTagToken && isFormatting(tag):
			if unclosed++; unclosed > maxUnclosed {
				raw = "<span" + raw[1+len(name):] // its attributes may still hide it
			}
		}
		out.WriteString(raw)
	}
}

func isFormatting(tag atom.Atom) bool {
	switch tag {
	case atom.B, atom.Big, atom.Code, atom.Em, atom.Font, atom.I, atom.S, atom.Small, atom.Strike, atom.Strong, atom.Tt, atom.U:
		return true
	}
	return false
}

func removeHidden(parent *html.Node) {
	for _, node := range slices.Collect(parent.ChildNodes()) {
		hides := func(a html.Attribute) bool { return prose.Hides(a.Key, a.Val) }
		// Some pages stay invisible as a whole until a script has run.
		isPage := node.DataAtom == atom.Html || node.DataAtom == atom.Body
		if node.Type == html.CommentNode || prose.NeverShown(node.DataAtom) || !isPage && slices.ContainsFunc(node.Attr, hides) {
			parent.RemoveChild(node)
		} else {
			removeHidden(node)
		}
	}
}

func attribute(node *html.Node, key string) string {
	for _, a := range node.Attr {
		if a.Key == key {
			return strings.TrimSpace(a.Val)
		}
	}
	return ""
}

func contains(root *html.Node, matches func(*html.Node) bool) bool {
	for node := range root.Descendants() {
		if matches(node) {
			return true
		}
	}
	return false
}

// textOf returns the text under root, with its line breaks.
func textOf(root *html.Node) string {
	var text strings.Builder
	for node := range root.Descendants() {
		switch {
		case node.Type == html.TextNode:
			text.WriteString(node.Data)
		case node.DataAtom == atom.Br, isBlock(node) && text.Len() > 0 && !strings.HasSuffix(text.String(), "\n"):
			text.WriteByte('\n')
		}
	}
	return text.String()
}

func isBlock(node *html.Node) bool {
	return prose.IsBlock(node.DataAtom) || node.DataAtom == atom.Textarea
}

func isHeading(node *html.Node) bool {
	switch node.DataAtom {
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		return true
	}
	return false
}

// Parse returns the tree of what a reader would see of a page.
func Parse(source string) (*html.Node, error) { return parse(source) }
