package page

import (
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/lazy"
)

// Inert returns Markdown in which nothing loads, runs or hides text: no image or embed, no raw HTML, no link to
// an application, and nothing that Dataview or Templater would evaluate. Wiki-links, web links, emphasis, lists
// and ordinary code stay. Text that is inert already, as from prose.Escape, is returned as it is.
func Inert(markdown string) string {
	// An escape can turn what was HTML or code into text, which then needs a look of its own.
	const mostRounds = 20
	for range mostRounds {
		escaped := escapeOnce(withoutTemplates(markdown))
		if escaped == markdown {
			return markdown
		}
		markdown = escaped
	}
	return prose.Escape(markdown) + "\n"
}

var templateStart = lazy.Regexp(`(?i)(<|&lt;|&#\w+;)(\\?%|&percnt;|&#\w+;)`)

// withoutTemplates parts the signs that start a command of Templater. That plugin reads
// both the file and what is rendered, so neither an escape nor code hides them from it.
func withoutTemplates(text string) string {
	if !strings.ContainsAny(text, "<&") {
		return text
	}
	return templateStart().ReplaceAllString(text, "$1 $2")
}

// plainLanguages are those that a fence may name. Any plugin can claim another name, and run what is in the block.
var plainLanguages = strings.Fields(`text bash sh shell console c cpp css diff go html ini java javascript js json
	python ruby rust sql toml ts typescript xml yaml`)

// code is where a text has code. The maps are by offset.
type code struct {
	ends       map[int]int    // of what is to stay as it is
	rewrites   map[int]splice // of what is to change
	mayBeTable bool
}

func findCode(markdown string) code {
	found := code{ends: map[int]int{}, rewrites: map[int]splice{}}
	found.mayBeTable = tableRule().MatchString(markdown)
	root := codeParser().Parse(text.NewReader([]byte(markdown)))
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering && node.Kind() == ast.KindCodeSpan {
			found.addSpan(markdown, node)
		}
		if entering && (node.Kind() == ast.KindFencedCodeBlock || node.Kind() == ast.KindCodeBlock) {
			found.addBlock(markdown, node)
		}
		return ast.WalkContinue, nil
	})
	return found
}

var codeParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...),
		parser.WithInlineParsers(util.Prioritized(parser.NewCodeSpanParser(), 100)))
})

var tableRule = lazy.Regexp(`(?m)^[\s>|:-]*-[\s|:-]*$`)

// query matches the code that Dataview evaluates, and that from which other plugins make a control.
var query = lazy.Regexp(`^\s*(\$?=|[A-Z]+\[|dice\S*:)`)

// addSpan passes over code that is a query, and code that another parser may not take for code, as it
// knows links, tables and maths. The backticks of such a span are then escaped like any others.
func (c code) addSpan(markdown string, node ast.Node) {
	content, isText := node.FirstChild().(*ast.Text)
	if !isText || content.NextSibling() != nil {
		return
	}
	inside := markdown[content.Segment.Start:content.Segment.Stop]
	start := len(strings.TrimRight(strings.TrimSuffix(markdown[:content.Segment.Start], " "), "`"))
	end := len(markdown) - len(strings.TrimLeft(strings.TrimPrefix(markdown[content.Segment.Stop:], " "), "`"))
	before := recent(markdown[:start])
	isOpen := func(opener, closer string) bool {
		return strings.LastIndex(before, opener) > strings.LastIndex(before, closer)
	}
	isInLink := prose.EndsInAddress(before) || isOpen("[[", "]]") || isOpen("](", ")")
	endsCell := c.mayBeTable && strings.Contains(inside, "|")
	endsMaths := strings.Contains(inside, "$") && strings.Contains(before, "$")
	isOneLine := markdown[start] == '`' && markdown[end-1] == '`' && !strings.Contains(inside, "\n")
	if isOneLine && !query().MatchString(inside) && !isInLink && !endsCell && !endsMaths {
		c.ends[start] = end
	}
}

func (c code) addBlock(markdown string, node ast.Node) {
	if fenced, isFenced := node.(*ast.FencedCodeBlock); isFenced && fenced.Info != nil {
		info := fenced.Info.Segment
		if !slices.Contains(plainLanguages, markdown[info.Start:info.Stop]) {
			c.rewrites[info.Start] = replacement(info.Start, info.Stop, "text")
		}
	}
	isStart := true
	for _, line := range node.Lines().Sliced(0, node.Lines().Len()) {
		content := markdown[line.Start:line.Stop]
		if isStart && query().MatchString(content) {
			// Dataview evaluates a whole block that starts as a query does.
			at := line.Stop - len(strings.TrimLeft(content, whiteSpace))
			c.rewrites[at] = insertion(at, `\`)
			line.Stop = at
		}
		isStart = isStart && isBlank(content)
		if line.Stop > line.Start {
			c.ends[line.Start] = line.Stop
		}
	}
}

func escapeOnce(markdown string) string {
	found := findCode(markdown)
	hasOpenMaths := strings.Count(markdown, "$$")%2 == 1
	var out strings.Builder
	for at := 0; at < len(markdown); {
		rest := markdown[at:]
		rewrite, isRewritten := found.rewrites[at]
		length := 1
		switch {
		case isRewritten:
			delete(found.rewrites, at)
			out.WriteString(rewrite.text)
			at = rewrite.at
			continue
		case found.ends[at] > at:
			length = found.ends[at] - at
		case opensMarkup(rest) && prose.EndsInAddress(out.String()):
			out.WriteByte(' ')
			continue
		case rest[0] == '\\' && len(rest) > 1 && util.IsPunct(rest[1]):
			length = 2
		case strings.HasPrefix(rest, "![["):
			at++ // an embed becomes a link
			continue
		case strings.HasPrefix(rest, "```") && isFence(markdown, at):
			length = len(rest) - len(strings.TrimLeft(rest, "`"))
		case rest[0] == '<' && autolink().MatchString(rest):
		case isLive(recent(out.String()), rest) || (hasOpenMaths && rest[0] == '$'):
			out.WriteByte('\\')
		}
		out.WriteString(rest[:length])
		at += length
	}
	return out.String()
}

func opensMarkup(rest string) bool {
	rest = strings.TrimPrefix(rest, `\`)
	return strings.HasPrefix(rest, "<") || strings.HasPrefix(rest, "`")
}

// recent returns the end of a text, so that looking back takes the same time however long a note is.
func recent(text string) string { return text[max(0, len(text)-2*maxLinkBytes):] }

// isFence reports whether the backticks at an offset are alone on their line, or with the name of a language.
func isFence(markdown string, at int) bool {
	return missingNewline(strings.TrimRight(markdown[:at], blockMarkers)) == "" &&
		!strings.Contains(strings.TrimLeft(lineFrom(markdown, at), "`"), "`")
}

var (
	autolink    = lazy.Regexp("^<https?://[^\\s<>`]*>")
	htmlStart   = lazy.Regexp(`^<[A-Za-z/!?]`)
	plainTarget = lazy.Regexp(`^\((https?://|mailto:|[^:&\\()<\n]*\))`)
	blockID     = lazy.Regexp(`^\^[A-Za-z0-9-]+(\s|$)`)
)

// isLive reports whether the first character of rest, outside code, would load, run or hide something.
func isLive(before, rest string) bool {
	follows := func(end string) bool {
		return strings.HasSuffix(before, end) && isUnescaped(before, len(before)-len(end))
	}
	switch rest[0] {
	case '`':
		return true
	case '<':
		return htmlStart().MatchString(rest)
	case '[':
		return strings.HasSuffix(before, "!")
	case '(':
		return follows("]") && !plainTarget().MatchString(rest)
	case '%':
		return strings.HasSuffix(before, "%")
	case '^':
		return isBlank(before[max(0, len(before)-1):]) && blockID().MatchString(rest)
	case ':':
		line := strings.TrimLeft(before[lineStart(before, len(before)):], blockMarkers)
		definesLink := follows("]") && strings.Count(line, "]")-strings.Count(line, `\]`) <= 1 &&
			!strings.HasPrefix(line, "[^") && (strings.HasPrefix(line, "[") || !strings.Contains(line, "["))
		isField := strings.HasSuffix(before, ":") && strings.HasPrefix(rest, ": ")
		isWeb := strings.HasSuffix(before, "http") || strings.HasSuffix(before, "https")
		return definesLink || isField || (strings.HasPrefix(rest, "://") && !isWeb)
	}
	return false
}

func isUnescaped(text string, at int) bool {
	return (at-len(strings.TrimRight(text[:at], `\`)))%2 == 0
}
