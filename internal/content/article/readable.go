package article

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	readability "codeberg.org/readeck/go-readability/v2"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
)

const (
	minMainBytes = 200 // less is a login wall, a consent notice or an app's empty shell
	maxMainDepth = 64  // scoring reads the text of each element once for every ancestor
)

// ErrNoArticle is returned by Read for a page with too little text of its own.
var ErrNoArticle = errors.New("the page has no article text")

// Page is the article of a web page. What the page does not say is left empty.
type Page struct {
	HTML      string // the main content, for Markdown to convert
	Title     string
	Author    string
	Site      string
	Published time.Time
}

// Read finds the article in a decoded page.
func Read(pageHTML, pageURL string) (Page, error) {
	page, err := Parse(pageHTML)
	if err != nil {
		return Page{}, fmt.Errorf("reading the page: %w", err)
	}
	flattenBelow(page, maxMainDepth)
	askedConsent := removeDialogs(page)
	joinListings(page)
	plainCodeBlocks(page)

	base := BaseOf(page, pageURL)
	found := describe(pageHTML, page, base)
	content, byline := extract(page, base)
	found.Author = cmp.Or(found.Author, prose.Clean(byline))
	isEmpty := content == nil || unlinkedBytes(content) < minMainBytes
	switch {
	case isEmpty && askedConsent:
		return Page{}, ErrConsent
	case isEmpty:
		return Page{}, ErrNoArticle
	case isConsentNotice(textOf(content), page, found):
		return Page{}, ErrConsent
	}
	var rendered strings.Builder
	rendered.WriteString(`<base href="` + html.EscapeString(base.String()) + `">`)
	if err := html.Render(&rendered, content); err != nil {
		return Page{}, fmt.Errorf("reading the page: %w", err)
	}
	found.HTML = rendered.String()
	return found, nil
}

// ReadText takes a file of plain text for an article, and its first line for the title.
func ReadText(text string) (Page, error) {
	text = strings.TrimSpace(text)
	if len(text) < minMainBytes {
		return Page{}, ErrNoArticle
	}
	firstLine, _, _ := strings.Cut(text, "\n")
	return Page{HTML: prose.TextToHTML(text), Title: prose.Clean(strings.TrimLeft(firstLine, "# "))}, nil
}

// extract returns the part of a page that is its article, or nil, and the line there that names its author.
func extract(page *html.Node, base *url.URL) (content *html.Node, byline string) {
	parser := readability.NewParser()
	parser.KeepClasses = true // they name the language of a code block
	found, err := parser.ParseDocument(page, base)
	if err != nil {
		return nil, ""
	}
	if found.Node == nil {
		return nil, ""
	}
	// Readability looks for prose. In a post that is mostly code it can settle on one section.
	post := postAround(found.Node, page)
	if post != nil && len(outermost(post, is(atom.Pre))) > len(outermost(found.Node, is(atom.Pre))) {
		return post, found.Byline()
	}
	return found.Node, found.Byline()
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
	isNamedSo := isBlock(node) && isNamed(node, "comment", "sidebar", "related")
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
