package page

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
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

var templateStart = regexp.MustCompile(`(?i)(<|&lt;|&#\w+;)(\\?%|&percnt;|&#\w+;)`)

// withoutTemplates parts the signs that start a command of Templater. That plugin reads
// both the file and what is rendered, so neither an escape nor code hides them from it.
func withoutTemplates(text string) string {
	if !strings.ContainsAny(text, "<&") {
		return text
	}
	return templateStart.ReplaceAllString(text, "$1 $2")
}

// plainLanguages are those that a fence may name. Any plugin can claim another name, and run what is in the block.
var plainLanguages = strings.Fields(`text bash sh shell console c cpp css diff go html ini java javascript js json
	python ruby rust sql toml ts typescript xml yaml`)

// code is where a text has code. The maps are by offset.
type code struct {
	ends     map[int]int    // of what is to stay as it is
	rewrites map[int]splice // of what is to change
}

func findCode(markdown string) code {
	found := code{ends: map[int]int{}, rewrites: map[int]splice{}}
	source := []byte(markdown)
	_ = ast.Walk(codeParser().Parse(text.NewReader(source)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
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

// query matches the code that Dataview evaluates, and that from which other plugins make a control.
var query = regexp.MustCompile(`^\s*(\$?=|[A-Z]+\[|dice\S*:)`)

// addSpan passes over code that is a query, and code whose end another parser could see elsewhere:
// after a bracket or a bar, it may be in a link or a table. Its backticks are then escaped like any others.
func (c code) addSpan(markdown string, node ast.Node) {
	content, isText := node.FirstChild().(*ast.Text)
	if !isText || content.NextSibling() != nil {
		return
	}
	inside := markdown[content.Segment.Start:content.Segment.Stop]
	before := markdown[lineStart(markdown, content.Segment.Start):content.Segment.Start]
	mayBeSplit := strings.ContainsAny(before+inside, "|$") || strings.Contains(before, "[")
	if query.MatchString(inside) || (mayBeSplit && (strings.Contains(inside, "<") || strings.Contains(inside, "!["))) {
		return
	}
	start := len(strings.TrimRight(strings.TrimSuffix(markdown[:content.Segment.Start], " "), "`"))
	after := strings.TrimLeft(strings.TrimPrefix(markdown[content.Segment.Stop:], " "), "`")
	c.ends[start] = len(markdown) - len(after)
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
		if isStart && query.MatchString(content) {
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
		case rest[0] == '\\' && len(rest) > 1 && util.IsPunct(rest[1]):
			length = 2
		case strings.HasPrefix(rest, "![["):
			at++ // an embed becomes a link
			continue
		case rest[0] == '`' && isFence(markdown, at):
			length = len(rest) - len(strings.TrimLeft(rest, "`"))
		case rest[0] == '<' && autolink.MatchString(rest):
		case isLive(out.String(), rest) || (hasOpenMaths && rest[0] == '$'):
			out.WriteByte('\\')
		}
		out.WriteString(rest[:length])
		at += length
	}
	return out.String()
}

// isFence reports whether the backticks at an offset are alone on their line, or with the name of a language.
func isFence(markdown string, at int) bool {
	line := lineFrom(markdown, at)
	before := markdown[lineStart(markdown, at):at]
	return strings.HasPrefix(line, "```") && !strings.Contains(strings.TrimLeft(line, "`"), "`") &&
		strings.Trim(before, " \t>-+*.)0123456789") == ""
}

var (
	autolink    = regexp.MustCompile("^<https?://[^\\s<>`]*>")
	htmlStart   = regexp.MustCompile(`^<[A-Za-z/!?]`)
	plainTarget = regexp.MustCompile(`^\((https?://|mailto:|[^:&\\()<\n]*\))`)
	blockID     = regexp.MustCompile(`^\^[A-Za-z0-9-]+(\s|$)`)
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
		return htmlStart.MatchString(rest)
	case '[':
		return follows("!")
	case '(':
		return follows("]") && !plainTarget.MatchString(rest)
	case '%':
		return strings.HasSuffix(before, "%")
	case '^':
		return isBlank(before[max(0, len(before)-1):]) && blockID.MatchString(rest)
	case ':':
		line := strings.TrimLeft(before[lineStart(before, len(before)):], " \t>-+*.)0123456789")
		definesLink := follows("]") && !strings.HasSuffix(line, "]]") && !strings.HasPrefix(line, "[^") &&
			(strings.HasPrefix(line, "[") || !strings.Contains(line, "["))
		isField := strings.HasSuffix(before, ":") && strings.HasPrefix(rest, ": ")
		isWeb := strings.HasSuffix(before, "http") || strings.HasSuffix(before, "https")
		return definesLink || isField || (strings.HasPrefix(rest, "://") && !isWeb)
	}
	return false
}

func isUnescaped(text string, at int) bool {
	return (at-len(strings.TrimRight(text[:at], `\`)))%2 == 0
}
