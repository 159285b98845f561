package article

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
)

// joinListings turns each table that set line numbers beside code into one code block.
func joinListings(root *html.Node) {
	for _, table := range outermost(root, isListing) {
		code := listedCode(table)
		class := ""
		if pre := find(table, hasLanguage); pre != nil {
			class = "language-" + languageOf(pre)
		}
		table.DataAtom = atom.Pre
		table.Data = atom.Pre.String()
		table.Attr = []html.Attribute{{Key: "class", Val: class}}
		setText(table, code)
	}
}

func hasLanguage(node *html.Node) bool {
	return node.DataAtom == atom.Pre && languageOf(node) != ""
}

// isListing reports whether node is a table whose first cell held line numbers and nothing else.
func isListing(node *html.Node) bool {
	if node.DataAtom != atom.Table {
		return false
	}
	first := find(node, is(atom.Td))
	if first == nil || contains(first, is(atom.Table)) {
		return false
	}
	return contains(first, heldLineNumbers) && strings.TrimSpace(textOf(first)) == ""
}

func heldLineNumbers(node *html.Node) bool {
	return slices.ContainsFunc(node.Attr, func(a html.Attribute) bool { return a.Key == prose.LineNumbersMark })
}

// listedCode returns the text of a listing, which has either a row for each line or one row for all.
func listedCode(table *html.Node) string {
	var lines []string
	for _, row := range outermost(table, is(atom.Tr)) {
		var line strings.Builder
		for _, cell := range outermost(row, is(atom.Td)) {
			if pre := find(cell, is(atom.Pre)); pre != nil {
				cell = pre // the white space around it only lays out the HTML
			}
			if text := textOf(cell); strings.TrimSpace(text) != "" {
				line.WriteString(text)
			}
		}
		lines = append(lines, strings.TrimRight(line.String(), "\n"))
	}
	return strings.Join(lines, "\n")
}

// plainCodeBlocks strips the highlighter's markup from each code block. Extraction
// would take a "comment" span in it for readers' comments, and score its parts as articles.
func plainCodeBlocks(root *html.Node) {
	for _, pre := range outermost(root, is(atom.Pre)) {
		pre.Attr = []html.Attribute{{Key: "class", Val: "language-" + languageOf(pre)}}
		setText(pre, textOf(pre))
		for isOnlyFrame(pre.Parent) {
			frame := pre.Parent
			frame.RemoveChild(pre)
			frame.Parent.InsertBefore(pre, frame)
			frame.Parent.RemoveChild(frame)
		}
	}
}

// isOnlyFrame reports whether the parent of a code block is a div or figure with nothing else to read in it.
func isOnlyFrame(parent *html.Node) bool {
	if parent.DataAtom != atom.Div && parent.DataAtom != atom.Figure {
		return false
	}
	parts := 0
	for child := range parent.ChildNodes() {
		isBlank := child.Type == html.TextNode && strings.TrimSpace(child.Data) == ""
		if !isBlank && child.DataAtom != atom.Button {
			parts++
		}
		if parts > 1 {
			return false
		}
	}
	return true
}
