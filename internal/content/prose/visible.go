package prose

import (
	"html"
	"strings"

	"golang.org/x/net/html/atom"
)

// LineNumbersMark is the attribute that VisibleHTML puts on the empty element where line numbers stood.
const LineNumbersMark = "data-line-numbers-removed"

// maxUnclosed bounds the formatting tags left open, which an HTML parser copies into every later paragraph.
const maxUnclosed = 16

// VisibleHTML rewrites a fragment or page by the rules that Text follows, and
// keeps its structure. Struck text, which Text leaves out, stands in del elements.
func VisibleHTML(source string) string {
	var out strings.Builder
	out.Grow(len(source))
	unclosed := 0
	walk(source, func(p piece) bool {
		switch {
		case p.kind == textPiece && p.struck:
			out.WriteString("<del>" + html.EscapeString(p.text) + "</del>")
		case p.kind == textPiece:
			out.WriteString(html.EscapeString(p.text))
		case !isFormatting(p.tag):
			out.WriteString(p.markup)
		case strings.HasPrefix(p.markup, "</"):
			unclosed = max(0, unclosed-1)
			out.WriteString(p.markup)
		case unclosed < maxUnclosed:
			unclosed++
			out.WriteString(p.markup)
		}
		return true
	})
	return out.String()
}

func isFormatting(tag atom.Atom) bool {
	switch tag {
	case atom.B, atom.Big, atom.Code, atom.Em, atom.Font, atom.I, atom.Nobr, atom.Small, atom.Strong, atom.Tt, atom.U:
		return true
	}
	return false
}

// WithLineBreaks writes out the line breaks of plain text, such as a podcast's
// show notes. A fragment counts as plain when no tag in it breaks a line.
func WithLineBreaks(fragment string) string {
	if !strings.Contains(fragment, "\n") || hasLayout(fragment) {
		return fragment
	}
	return `<div style="white-space:pre-line">` + fragment + "</div>"
}

// hasLayout reports whether any tag in a fragment breaks a line.
func hasLayout(fragment string) bool {
	for {
		_, rest, found := strings.Cut(fragment, "<")
		if !found {
			return false
		}
		name := strings.TrimPrefix(rest[:min(len(rest), 20)], "xhtml:")
		name = name[:max(0, strings.IndexAny(name, "/> \t\r\n"))]
		if breaksLine(atom.Lookup([]byte(strings.ToLower(name)))) {
			return true
		}
		fragment = rest
	}
}
