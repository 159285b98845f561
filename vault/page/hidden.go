package page

import (
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

var commonMarkParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...))
})

// masked returns markdown, at the same length, with spaces inside the spans of
// several lines that a block parser cannot see: $$ maths, and %% comments that
// open in mid-line. A mark that nothing closes is text.
func masked(markdown string) []byte {
	source := []byte(markdown)
	if !strings.Contains(markdown, "%%") && !strings.Contains(markdown, "$$") {
		return source
	}
	outside := withoutCodeBlocks(markdown)
	inCode := false
	for at := 0; at+1 < len(outside); at++ {
		c, next := outside[at], outside[at+1]
		switch {
		case c == '\n':
			inCode = false
		case c == '`' && next != '`':
			inCode = !inCode
		case inCode:
		case c == '\\' && next != '\n':
			at++
		case c == next && (c == '%' || c == '$'):
			inside, _, closed := strings.Cut(markdown[at+2:], markdown[at:at+2])
			end := at + 2 + len(inside)
			opensLine := startsLine(markdown, at)
			isPrice := c == '$' && !opensLine && !startsLine(markdown, end) && hasBlankLine(inside)
			if !closed || isPrice {
				continue
			}
			if strings.Contains(inside, "\n") && (c == '$' || !opensLine) {
				blank(source[at+2 : end])
			}
			at = end + 1
		}
	}
	return source
}

// hasBlankLine leaves out the first line, which starts in the middle.
func hasBlankLine(text string) bool {
	return slices.ContainsFunc(slices.Collect(strings.Lines(text[lineEnd(text, 0):])), isBlank)
}

func withoutCodeBlocks(markdown string) []byte {
	source := []byte(markdown)
	blocks := commonMarkParser().Parse(text.NewReader(source))
	_ = ast.Walk(blocks, func(block ast.Node, entering bool) (ast.WalkStatus, error) {
		for i := 0; entering && block.IsRaw() && i < block.Lines().Len(); i++ {
			line := block.Lines().At(i)
			blank(source[line.Start:max(line.Start, line.Stop-1)]) // keeps the line break
		}
		return ast.WalkContinue, nil
	})
	return source
}

func startsLine(markdown string, at int) bool {
	return missingNewline(strings.TrimRight(markdown[:at], " \t")) == ""
}

func blank(span []byte) {
	for i := range span {
		span[i] = ' '
	}
}
