package page

import (
	"bytes"
	"fmt"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
)

// blockParser finds the outline of a page and skips the work on inline text.
var blockParser = sync.OnceValue(func() parser.Parser { return parser.NewParser(blockSyntax()) })

var linkParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(blockSyntax(),
		parser.WithInlineParsers( // emphasis is left out: it hides no link, and can take quadratic time
			util.Prioritized(parser.NewCodeSpanParser(), 100),
			util.Prioritized(wikiLinkParser{}, 199),
			util.Prioritized(parser.NewLinkParser(), 200),
			util.Prioritized(parser.NewAutoLinkParser(), 300),
			util.Prioritized(parser.NewRawHTMLParser(), 400)),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...))
})

func blockSyntax() parser.Option {
	const beforeParagraphs = 950
	comments := util.Prioritized(commentParser{}, beforeParagraphs)
	return parser.WithBlockParsers(append(parser.DefaultBlockParsers(), comments)...)
}

// blockMarkers are what quotes and lists put before the text of a line.
const blockMarkers = ">-+*.) \t0123456789"

// checkComplexity refuses the lines on which goldmark takes quadratic time.
func checkComplexity(markdown string) error {
	const maxNesting, maxLinks = 200, 2000
	number := 0
	for line := range strings.Lines(markdown) {
		number++
		if len(line) < maxNesting {
			continue
		}
		markers := line[:len(line)-len(strings.TrimLeft(line, blockMarkers))]
		depth := 0
		for _, marker := range []string{">", "- ", "+ ", "* ", ". ", ") "} {
			depth += strings.Count(markers, marker)
		}
		if depth > maxNesting || strings.Count(line, "](") > maxLinks {
			problem := fmt.Sprintf("over %d levels of nesting or %d links on one line", maxNesting, maxLinks)
			return LineError{number, problem + "; break it up"}
		}
	}
	return nil
}

func outline(markdown string) ast.Node { return blockParser().Parse(text.NewReader(masked(markdown))) }

// walkInline visits the nodes of markdown in reading order.
func walkInline(markdown string, visit func(node ast.Node, source []byte)) {
	source := masked(markdown)
	root := linkParser().Parse(text.NewReader(source))
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering {
			visit(node, source)
		}
		return ast.WalkContinue, nil
	})
}

// PlainText returns a note as one line of what a reader sees of it.
func PlainText(markdown string) string {
	markdown = RewriteLinks(markdown, func(inside string) string { return "\x00" + linkLabel(inside) + "\x00" })
	markdown = strings.NewReplacer("[[\x00", "", "\x00]]", "").Replace(markdown)
	var html strings.Builder
	_ = goldmark.Convert([]byte(markdown), &html) // a strings.Builder takes every write
	return prose.Clean(prose.Text(html.String()))
}

// blockStart returns the offset of the first line of a block.
func blockStart(markdown string, block ast.Node) int {
	at := block.Pos()
	if heading, ok := block.(*ast.Heading); ok && heading.Lines().Len() > 0 {
		at = heading.Lines().At(0).Start // an underlined heading is placed at its underline
	}
	return lineStart(markdown, min(max(at, 0), len(markdown)))
}

// closer returns the line that ends a code fence, comment or raw HTML block left
// open at the end of markdown, which would swallow whatever came next.
func closer(markdown string) string {
	probe := markdown + "\n\n# end"
	last := outline(probe).LastChild()
	if last.Kind() == ast.KindHeading {
		return ""
	}
	opening := strings.ToLower(strings.TrimLeft(probe[blockStart(probe, last):], " \t"))
	for _, pair := range [][2]string{
		{"%%", "%%"}, {"<!--", "-->"}, {"<?", "?>"}, {"<![", "]]>"}, {"<!", "<!-->"},
		{"<script", "</script>"}, {"<style", "</style>"}, {"<pre", "</pre>"}, {"<textarea", "</textarea>"},
	} {
		if strings.HasPrefix(opening, pair[0]) {
			return pair[1] + "\n"
		}
	}
	return opening[:len(opening)-len(strings.TrimLeft(opening, opening[:1]))] + "\n"
}

// commentParser reads Obsidian's %% comments of several lines as code, so that nothing in them counts.
type commentParser struct{}

func (commentParser) Trigger() []byte                             { return []byte{'%'} }
func (commentParser) CanInterruptParagraph() bool                 { return true }
func (commentParser) CanAcceptIndentedLine() bool                 { return false }
func (commentParser) Close(ast.Node, text.Reader, parser.Context) {}

func (commentParser) Open(_ ast.Node, reader text.Reader, _ parser.Context) (ast.Node, parser.State) {
	line, _ := reader.PeekLine()
	if !bytes.HasPrefix(bytes.TrimSpace(line), []byte("%%")) || bytes.Count(line, []byte("%%")) > 1 {
		return nil, parser.NoChildren
	}
	reader.AdvanceToEOL()
	return ast.NewCodeBlock(), parser.NoChildren
}

func (commentParser) Continue(_ ast.Node, reader text.Reader, _ parser.Context) parser.State {
	line, _ := reader.PeekLine()
	reader.AdvanceToEOL()
	if bytes.Contains(line, []byte("%%")) {
		return parser.Close
	}
	return parser.Continue | parser.NoChildren
}

// wikiLink is a [[link]] or an ![[embed]]. It is a kind of string to goldmark, which never renders it.
type wikiLink struct {
	ast.String
	Link
}

type wikiLinkParser struct{}

func (wikiLinkParser) Trigger() []byte { return []byte{'[', '!'} }

func (wikiLinkParser) Parse(_ ast.Node, reader text.Reader, _ parser.Context) ast.Node {
	line, segment := reader.PeekLine()
	bracketed := bytes.TrimPrefix(line, []byte("!"))
	if !bytes.HasPrefix(bracketed, []byte("[[")) {
		return nil
	}
	found, length := wikiTarget(string(bracketed[:min(len(bracketed), maxLinkBytes)]))
	if length == 0 || bytes.HasPrefix(bracketed[length:], []byte("(")) { // [[1]](url) is a Markdown link
		return nil
	}
	reader.Advance(len(line) - len(bracketed) + length)
	found.offset = segment.Start
	return &wikiLink{Link: found}
}
