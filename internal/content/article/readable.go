package article

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	readability "codeberg.org/readeck/go-readability/v2"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
)

const (
	minMainBytes = 200 // less is a login wall, a consent notice or an app's empty shell
	maxMainDepth = 64  // scoring reads the text of each element once for every ancestor
)

// ErrNoArticle is returned by Main for a page with too little text of its own.
var ErrNoArticle = errors.New("the page has no article text")

// Main returns the main content of a decoded page, as HTML for Markdown to convert.
func Main(pageHTML, pageURL string) (string, error) {
	page, err := Parse(pageHTML)
	if err != nil {
		return "", fmt.Errorf("reading the page: %w", err)
	}
	flattenBelow(page, maxMainDepth)
	askedConsent := removeDialogs(page)
	joinListings(page)
	plainCodeBlocks(page)

	base := baseOf(page, pageURL)
	hasAgreeButton := contains(page, isAgreeButton)
	content := extract(page, base)
	isEmpty := content == nil || unlinkedBytes(content) < minMainBytes
	switch {
	case isEmpty && askedConsent, content != nil && isConsentNotice(textOf(content), hasAgreeButton, base):
		return "", ErrConsent
	case isEmpty:
		return "", ErrNoArticle
	}
	var rendered strings.Builder
	rendered.WriteString(`<base href="` + html.EscapeString(base.String()) + `">`)
	err = html.Render(&rendered, content)
	if err != nil {
		return "", fmt.Errorf("reading the page: %w", err)
	}
	return rendered.String(), nil
}

// extract returns the part of a page that is its article, or nil.
func extract(page *html.Node, base *url.URL) *html.Node {
	parser := readability.NewParser()
	parser.KeepClasses = true // they name the language of a code block
	found, err := parser.ParseDocument(page, base)
	if err != nil || found.Node == nil {
		return nil
	}
	// Readability looks for prose. In a post that is mostly code it can settle on one section.
	post := postAround(found.Node, page)
	if post != nil && len(outermost(post, is(atom.Pre))) > len(outermost(found.Node, is(atom.Pre))) {
		return post
	}
	return found.Node
}

// postAround returns, without its furniture, the smallest part of page that holds
// content and is an article or has the headline. It is nil when there is none.
func postAround(content, page *html.Node) *html.Node {
	// content is a copy, so its place in the page is found by its longest text.
	longest := ""
	for node := range content.Descendants() {
		if node.Type == html.TextNode && len(node.Data) > len(longest) {
			longest = node.Data
		}
	}
	original := find(page, func(node *html.Node) bool { return node.Type == html.TextNode && node.Data == longest })
	if original == nil {
		return nil
	}
	for post := range original.Ancestors() {
		if is(atom.Article, atom.Main)(post) || contains(post, is(atom.H1)) {
			removeAll(post, isFurniture)
			return post
		}
	}
	return nil
}

func isFurniture(node *html.Node) bool {
	name := strings.ToLower(attribute(node, "id") + " " + attribute(node, "class"))
	isNamedSo := isBlock(node) && countPhrases(name, "comment|sidebar|related") > 0
	return isNamedSo || is(atom.Nav, atom.Aside, atom.Footer, atom.Form)(node)
}

// flattenBelow replaces what lies deeper than depth with its text.
func flattenBelow(node *html.Node, depth int) {
	if depth == 0 && node.FirstChild != nil {
		setText(node, textOf(node))
		return
	}
	for child := range node.ChildNodes() {
		flattenBelow(child, depth-1)
	}
}

// unlinkedBytes leaves out links, of which a menu or an index page is made.
func unlinkedBytes(node *html.Node) int {
	if node.Type == html.TextNode {
		return len(prose.Clean(node.Data))
	}
	count := 0
	for child := range node.ChildNodes() {
		if child.DataAtom != atom.A {
			count += unlinkedBytes(child)
		}
	}
	return count
}
