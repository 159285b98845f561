// Package article turns third-party HTML into Markdown that is safe to quote,
// and finds the main text of a page. It never uses the network.
package article

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/strikethrough"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/rss-ingest/rss-ingest/internal/content/link"
	"github.com/rss-ingest/rss-ingest/internal/content/prose"
)

// Markdown converts an HTML fragment. The result has no headings, images or raw
// HTML, only http(s) links, and outside code nothing that a note app acts on.
func Markdown(fragment, baseURL string) (string, error) {
	fragment, _ = prose.Shorten(fragment)
	source, err := Parse(fragment)
	if err != nil {
		return paragraphs(fragment), nil //nolint:nilerr // the text is still worth having without its structure
	}
	joinListings(source)
	top := scope{base: BaseOf(source, baseURL)}
	simple := &html.Node{Type: html.DocumentNode}
	top.copyChildren(simple, source)
	joinText(simple)
	markdown, err := newConverter().ConvertNode(simple)
	if err != nil {
		return "", fmt.Errorf("converting to Markdown: %w", err)
	}
	return tidy(string(markdown)), nil
}

// BaseOf returns the base of a document's relative links: its base element, or else its address.
func BaseOf(document *html.Node, address string) *url.URL {
	base, err := url.Parse(link.Bare(address)) // a relative link must not inherit a password or token
	if err != nil {
		base = &url.URL{}
	}
	declared := find(document, is(atom.Base))
	if declared == nil {
		return base
	}
	resolved, err := base.Parse(attribute(declared, "href"))
	if err != nil {
		return base
	}
	return resolved
}

// paragraphs keeps the text of a fragment that is nested too deeply to parse.
func paragraphs(fragment string) string {
	var lines []string
	for block := range prose.Blocks(fragment) {
		lines = append(lines, prose.Escape(block.Text))
	}
	return strings.Join(lines, "\n\n")
}

// newConverter escapes with prose.Escape, as the library knows nothing of tags, wiki-links and templates.
func newConverter() *converter.Converter {
	c := converter.NewConverter(
		converter.WithEscapeMode(converter.EscapeModeDisabled),
		converter.WithPlugins(
			base.NewBasePlugin(),
			commonmark.NewCommonmarkPlugin(commonmark.WithListEndComment(false)),
			strikethrough.NewStrikethroughPlugin(),
			table.NewTablePlugin(
				table.WithHeaderPromotion(true),
				table.WithSkipEmptyRows(true),
				table.WithCellPaddingBehavior(table.CellPaddingBehaviorMinimal),
			),
		),
	)
	c.Register.PreRenderer(func(_ converter.Context, root *html.Node) { joinText(root) }, converter.PriorityLate+1)
	c.Register.TextTransformer(protectAmpersands, converter.PriorityEarly)
	c.Register.TextTransformer(escapeText, converter.PriorityLate+1)
	c.Register.Renderer(render, converter.PriorityEarly)
	return c
}

// joinText merges neighbouring text nodes, so that syntax split between them is seen whole.
func joinText(parent *html.Node) {
	for node := range parent.ChildNodes() {
		joinText(node)
		if node.Type != html.TextNode {
			continue
		}
		run := []string{node.Data}
		for next := node.NextSibling; next != nil && next.Type == html.TextNode; next = node.NextSibling {
			run = append(run, next.Data)
			parent.RemoveChild(next)
		}
		node.Data = strings.Join(run, "")
	}
}
