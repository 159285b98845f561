package article

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	readability "codeberg.org/readeck/go-readability/v2"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/rss-ingest/rss-ingest/internal/prose"
)

const (
	minMainBytes = 200 // less is a login wall, a consent notice or an app's empty shell
	maxMainDepth = 64  // scoring reads the text of each element once for every ancestor
)

// ErrNoArticle is returned by Main for a page with too little text of its own.
var ErrNoArticle = errors.New("the page has no article text")

// Main returns the main content of a decoded page, as HTML for Markdown to convert.
func Main(pageHTML, pageURL string) (string, error) {
	page, err := parse(pageHTML)
	if err != nil {
		return "", fmt.Errorf("reading the page: %w", err)
	}
	flattenBelow(page, maxMainDepth)
	base, _ := url.Parse(pageURL) // nil leaves links relative
	parser := readability.NewParser()
	parser.KeepClasses = true // they name the language of a code block
	found, err := parser.ParseAndMutate(page, base)
	if err != nil || found.Node == nil || unlinkedBytes(found.Node) < minMainBytes {
		return "", ErrNoArticle
	}
	var content strings.Builder
	if err := found.RenderHTML(&content); err != nil {
		return "", fmt.Errorf("reading the page: %w", err)
	}
	return content.String(), nil
}

// flattenBelow replaces what lies deeper than depth with its text.
func flattenBelow(node *html.Node, depth int) {
	if depth == 0 && node.FirstChild != nil {
		text := textOf(node)
		node.FirstChild, node.LastChild = nil, nil
		appendText(node, text)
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
