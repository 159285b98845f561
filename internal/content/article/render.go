package article

import (
	"bytes"
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/marker"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
)

// Marks for tidy, which alone sees what ends up next to a link or a code span.
// Being invisible characters, they cannot come from the input.
const (
	linkStart = "\x01"
	codeEdge  = "\x02"
)

// codeNewline stands in for a newline in code, as the library squeezes runs of real ones.
const codeNewline = string(marker.MarkerCodeBlockNewline)

// tidy keeps a "!" from making an image of a link, and two code spans from fusing their backticks.
func tidy(markdown string) string {
	marks := strings.NewReplacer("!"+linkStart, "! ", codeEdge+codeEdge, " ", linkStart, "", codeEdge, "")
	return marks.Replace(markdown)
}

// protectAmpersands lets escapeText undo exactly the entities that the library writes in between.
func protectAmpersands(_ converter.Context, text string) string {
	return strings.ReplaceAll(text, "&", "&amp;")
}

func escapeText(_ converter.Context, text string) string {
	return betweenSpaces(html.UnescapeString(text), func(text string) string {
		if strings.HasPrefix(text, ":-") {
			return `\` + prose.Escape(text) // a table's rule, and a table cuts code spans open at "|"
		}
		return prose.Escape(text)
	})
}

// betweenSpaces rewrites text but for the spaces around it.
func betweenSpaces(text string, rewrite func(string) string) string {
	core := strings.TrimSpace(text)
	if core == "" {
		return text
	}
	return strings.Replace(text, core, rewrite(core), 1)
}

// render writes the elements that the library would leave open to misreading.
func render(ctx converter.Context, w converter.Writer, node *html.Node) converter.RenderStatus {
	children := func() string {
		var out bytes.Buffer
		ctx.RenderChildNodes(ctx, &out, node)
		return out.String()
	}
	var markdown string
	switch node.DataAtom {
	case atom.A:
		target := strings.TrimPrefix(prose.Link("", attribute(node, "href")), "[]")
		markdown = betweenSpaces(children(), func(text string) string {
			return linkStart + "[" + text + "]" + target
		})
	case atom.Code:
		markdown = codeSpan(textOf(node))
	case atom.Pre:
		markdown = codeBlock(textOf(node), strings.TrimPrefix(attribute(node, "class"), "language-"))
	case atom.Blockquote:
		markdown = quote(children())
	case atom.Td:
		markdown = strings.ReplaceAll(strings.ReplaceAll(children(), `\|`, "|"), "|", `\|`)
	default:
		return converter.RenderTryNext
	}
	_, _ = w.WriteString(markdown) // a buffer
	return converter.RenderSuccess
}

// quote also marks the lines of code blocks, which the library lets fall out of the quote.
func quote(markdown string) string {
	var paragraphs []string
	for paragraph := range strings.SplitSeq(markdown, "\n\n") {
		if strings.TrimSpace(paragraph) != "" {
			paragraphs = append(paragraphs, strings.Trim(paragraph, "\n"))
		}
	}
	if len(paragraphs) == 0 {
		return "\n\n"
	}
	marked := strings.NewReplacer("\n", "\n> ", codeNewline, codeNewline+"> ")
	return "\n\n> " + marked.Replace(strings.Join(paragraphs, "\n\n")) + "\n\n"
}

func codeSpan(code string) string {
	if strings.Contains(code, "`") {
		code = " " + code + " "
	}
	fence := fenceFor(code, 1)
	return codeEdge + fence + code + fence + codeEdge
}

func codeBlock(code, language string) string {
	fence := fenceFor(code, 3)
	return "\n\n" + fence + language + "\n" + strings.ReplaceAll(code, "\n", codeNewline) + "\n" + fence + "\n\n"
}

// fenceFor returns a run of backticks longer than any in code.
func fenceFor(code string, length int) string {
	for run := range strings.FieldsFuncSeq(code, func(r rune) bool { return r != '`' }) {
		length = max(length, len(run)+1)
	}
	return strings.Repeat("`", length)
}
