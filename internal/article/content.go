package article

import (
	"slices"
	"strings"
	"unicode"

	"github.com/JohannesKaufmann/html-to-markdown/v2/marker"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/rss-ingest/rss-ingest/internal/prose"
)

const maxAltChars = 300

// Only these may label a code block: note apps run blocks with labels such as "dataviewjs".
const languages = " bash c clojure console cpp csharp css diff dockerfile elixir erlang go haskell html ini java javascript js" +
	" json jsx kotlin lisp lua makefile markdown nix ocaml perl php powershell py python r ruby rust scala sh shell sql" +
	" swift toml ts tsx typescript xml yaml zig zsh "

// visible drops invisible characters and leaves no line break but "\n".
func visible(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return r
		case r == marker.MarkerCodeBlockNewline || r == '\r':
			return -1
		case unicode.IsSpace(r):
			return ' '
		case prose.IsInvisible(r):
			return -1
		}
		return r
	}, text)
}

// altText returns what an image says: an emoji or a description, but no file name or bare label.
func altText(image *html.Node) string {
	alt := prose.Clean(visible(attribute(image, "alt")))
	switch {
	case attribute(image, "width") == "1" || attribute(image, "height") == "1":
		return ""
	case !strings.ContainsFunc(alt, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }):
		return alt
	case !strings.Contains(alt, " ") && !strings.ContainsFunc(alt, prose.IsCJK):
		return ""
	case slices.Contains([]string{"png", "jpg", "jpeg", "gif", "webp", "svg"}, strings.ToLower(alt[strings.LastIndexByte(alt, '.')+1:])):
		return ""
	}
	return " (image: " + prose.Truncate(alt, maxAltChars) + ") "
}

func appendInlineCode(into, node *html.Node) {
	text := strings.ReplaceAll(visible(textOf(node)), "\n", " ")
	code := strings.TrimSpace(text)
	if code == "" {
		appendText(into, text)
		return
	}
	before, after, _ := strings.Cut(text, code)
	appendText(into, before)
	appendText(appendElement(into, atom.Code), code)
	appendText(into, after)
}

func appendCodeBlock(into, pre *html.Node) {
	code := strings.TrimRight(strings.TrimLeft(visible(textOf(pre)), "\n"), " \t\n")
	if code == "" {
		return
	}
	block := appendElement(into, atom.Pre)
	appendText(block, code)
	classes := attribute(pre, "class")
	for child := range pre.ChildNodes() {
		classes += " " + attribute(child, "class")
		if child.Type == html.ElementNode {
			break
		}
	}
	for class := range strings.FieldsSeq(strings.ToLower(classes)) {
		if prefix, name, _ := strings.Cut(class, "-"); strings.HasPrefix(prefix, "lang") && strings.Contains(languages, " "+name+" ") {
			block.Attr = []html.Attribute{{Key: "class", Val: "language-" + name}}
		}
	}
}
